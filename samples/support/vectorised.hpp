#pragma once

/// Marks a function whose loops should use the widest vectors of the CPU that runs it.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define SAMPLES_VECTORISED \
  __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define SAMPLES_VECTORISED
#endif
