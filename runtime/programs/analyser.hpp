// Gets a program's summary from the disk cache, or from the helper process.
#pragma once

#include <map>
#include <memory>

#include "kernels/protocol.hpp"
#include "runtime/programs/disk_cache.hpp"

namespace yoke::core {

class Device;

/// Devices that see a source alike share one summary.
class Analyser {
 public:
  using Summary = std::shared_ptr<const kernels::ProgramSummary>;

  explicit Analyser(const DiskCache& cache) : cache_(cache) {}

  /// If the helper cannot run or gives no answer, the summary's `failure` says so.
  kernels::ProgramSummary analyse(const kernels::Request& request) const;
  /// As analyse(), with the macros that the device predefines.
  Summary analyse_for(const Device& device, kernels::Request request);

 private:
  const DiskCache& cache_;
  std::map<std::string, Summary> answers_;
};

/// Its contents, unless it has changed or gone since the analysis.
std::optional<std::string> read_included(const kernels::IncludedFile& include);

}  // namespace yoke::core
