#pragma once

#include "samples/bench/job.hpp"

namespace samples::bench {

using Allocator = std::shared_ptr<void> (*)(std::size_t bytes);

/// Where a std::vector's elements would be, without its slow zeroing on one core.
std::shared_ptr<void> allocate_ordinary(std::size_t bytes);
/// Whole pages, so that locking them locks nothing else.
std::shared_ptr<void> allocate_pages(std::size_t bytes);

/// A job's arrays in host memory, with their first contents.
class HostArrays {
 public:
  explicit HostArrays(const Job& job, Allocator allocate = allocate_ordinary);

  const Data& data() const { return data_; }
  Bytes operator[](std::size_t array) const { return data_.arrays[array]; }

  /// Gives the arrays that the job writes their first contents again.
  void reset() const;

 private:
  const Job& job_;
  std::vector<std::shared_ptr<void>> owners_;
  Data data_;
};

}  // namespace samples::bench
