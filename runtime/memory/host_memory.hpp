#pragma once

#include <cstddef>

#include "scheduler/region.hpp"

namespace yoke::core {

using scheduler::Bytes;
using scheduler::Rect;
using scheduler::Region;

/// Zeroed host memory, aligned for any OpenCL type. Large blocks cost nothing until touched.
class HostMemory {
 public:
  /// Blocks of this size and more are whole pages, with a spare one after the end.
  static constexpr Bytes kPaged = 64 << 10;

  HostMemory() = default;
  /// Throws yoke::Error if there is not that much.
  explicit HostMemory(Bytes size);
  HostMemory(HostMemory&& other) noexcept { swap(other); }
  HostMemory& operator=(HostMemory other) noexcept {
    swap(other);
    return *this;
  }
  ~HostMemory();

  std::byte* data() const { return data_; }

 private:
  void swap(HostMemory& other) noexcept;

  std::byte* data_ = nullptr;
  void* mapping_ = nullptr;
  std::size_t mapped_ = 0;
};

}  // namespace yoke::core
