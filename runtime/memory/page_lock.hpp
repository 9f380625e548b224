#pragma once

#include "runtime/devices/device.hpp"
#include "runtime/memory/host_memory.hpp"

namespace yoke::core {

/// Keeps host memory page-locked for some devices, so that they copy it directly.
class PageLock {
 public:
  PageLock(const std::byte* data, Bytes size) : data_(data), size_(size) {}
  PageLock(const PageLock&) = delete;
  PageLock& operator=(const PageLock&) = delete;
  ~PageLock();

  /// A device that refuses goes on without.
  void add(const Device& device);

  Bytes size() const { return size_; }
  scheduler::Team devices() const { return devices_; }
  bool covers(const std::byte* data, Bytes size) const {
    return std::less_equal()(data_, data) && std::less_equal()(data + size, data_ + size_);
  }

 private:
  struct Mapping {
    cl::Queue queue;
    cl::Memory memory;
    void* pointer;
  };

  const std::byte* data_;
  Bytes size_;
  scheduler::Team devices_ = 0;
  std::vector<Mapping> mappings_;
};

}  // namespace yoke::core
