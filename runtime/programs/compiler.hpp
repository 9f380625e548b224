// Builds source for one device, through the cache of binaries.
#pragma once

#include "kernels/protocol.hpp"
#include "runtime/devices/device.hpp"
#include "runtime/programs/disk_cache.hpp"

namespace yoke::core {

class Compiler {
 public:
  Compiler(const Device& device, const DiskCache& cache) : device_(device), cache_(cache) {}

  /// Throws BuildError, whose log is never empty.
  cl::Program build(const std::string& source, const std::string& options) const;
  /// As build(), for source that includes nothing and holds `kernels` kernels.
  /// Builds of one `occasion`, as on two like devices, count as one sight of the source.
  cl::Program build_cached(const std::string& source, const std::string& options,
                           std::size_t kernels, std::uint64_t occasion) const;

  /// What the device's compiler predefines for `names` under `options`.
  kernels::Macros predefined(const std::vector<std::string>& names,
                             const std::string& options) const;

 private:
  cl::Program load(const std::string& binary, const std::string& options) const;
  void finish_build(const cl::Program& program, const std::string& options) const;
  std::string run_probe(const std::string& source, const std::string& options) const;

  const Device& device_;
  const DiskCache& cache_;
};

}  // namespace yoke::core
