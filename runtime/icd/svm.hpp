// Coarse-grained shared virtual memory: an allocation that is known by its host address.
#pragma once

#include "runtime/execution/copies.hpp"

namespace yoke::icd {

struct SvmPlace {
  /// The allocation and offset, or for a pointer that is not into SVM, the plain host memory.
  core::Block block;
  bool read_only = false;
};

SvmPlace find_svm(const void* pointer);

}  // namespace yoke::icd
