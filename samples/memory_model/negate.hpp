// The kernel of the memory and start-up benchmarks, which costs next to nothing itself.
#pragma once

namespace samples {

inline constexpr const char* kNegate = R"(
kernel void negate(global const int* in, global int* out) {
  out[get_global_id(0)] = -in[get_global_id(0)];
})";

/// The size of the start-up benchmark's launch.
inline constexpr int kFew = 1024;

}  // namespace samples
