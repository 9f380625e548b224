#include "samples/bench/host_arrays.hpp"

#include <unistd.h>

#include <new>

namespace samples::bench {

std::shared_ptr<void> allocate_ordinary(std::size_t bytes) {
  return {operator new(bytes), [](void* memory) { operator delete(memory); }};
}

std::shared_ptr<void> allocate_pages(std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return {operator new(round_up(bytes, page), std::align_val_t(page)),
          [page](void* memory) { operator delete(memory, std::align_val_t(page)); }};
}

HostArrays::HostArrays(const Job& job, Allocator allocate) : job_(job) {
  for (const Array& array : job.arrays) {
    void* memory = owners_.emplace_back(allocate(array.bytes())).get();
    array.fill(data_.arrays.emplace_back(static_cast<std::byte*>(memory), array.bytes()));
  }
}

void HostArrays::reset() const {
  for (std::size_t i = 0; i < job_.arrays.size(); ++i) {
    if (job_.arrays[i].is_written()) job_.arrays[i].fill(data_.arrays[i]);
  }
}

}  // namespace samples::bench
