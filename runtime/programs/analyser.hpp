// Gets a program's summary from the disk cache, or from the helper process.
#pragma once

#include "kernels/protocol.hpp"
#include "runtime/programs/disk_cache.hpp"

namespace yoke::core {

class Analyser {
 public:
  explicit Analyser(const DiskCache& cache) : cache_(cache) {}

  /// If the helper cannot run or gives no answer, the summary's `failure` says so.
  kernels::ProgramSummary analyse(const kernels::Request& request) const;

 private:
  const DiskCache& cache_;
};

}  // namespace yoke::core
