#include "runtime/memory/host_memory.hpp"

#include <sys/mman.h>

#include <atomic>
#include <cstring>
#include <new>
#include <utility>
#include <yoke/error.hpp>

namespace yoke::core {
namespace {

constexpr std::align_val_t kAlignment{128};
constexpr std::size_t kHugePage = 2 << 20;

}  // namespace

HostMemory::HostMemory(Bytes size) {
  if (size < kPaged) {
    data_ = static_cast<std::byte*>(std::memset(operator new(size, kAlignment), 0, size));
    return;
  }
  const bool huge = std::cmp_greater_equal(size, kHugePage);
  // Arrays that start alike within huge pages compete for the same places in the caches.
  static std::atomic<unsigned> turn;
  const std::size_t stagger = huge ? turn++ % 16 * 5 * 4096 : 0;
  mapped_ = size + kPaged + (huge ? kHugePage + stagger : 0);
  mapping_ = mmap(nullptr, mapped_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping_ == MAP_FAILED) {
    throw Error("the host has no memory for another " + std::to_string(size) + " bytes");
  }
  void* start = mapping_;
  if (huge) {
    // Huge pages are quicker to touch for the first time, to lock and to copy.
    std::size_t room = mapped_;
    std::align(kHugePage, size, start, room);
    madvise(start, stagger + size, MADV_HUGEPAGE);
  }
  data_ = static_cast<std::byte*>(start) + stagger;
}

HostMemory::~HostMemory() {
  if (mapping_) {
    munmap(mapping_, mapped_);
  } else {
    operator delete(data_, kAlignment);
  }
}

void HostMemory::swap(HostMemory& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(mapping_, other.mapping_);
  std::swap(mapped_, other.mapped_);
}

}  // namespace yoke::core
