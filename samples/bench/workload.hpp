// The list of workloads. A file in workloads/ adds itself by defining a Registration.
#pragma once

#include <map>

#include "samples/bench/job.hpp"

namespace samples::bench {

inline constexpr std::size_t kKi = 1 << 10, kMi = 1 << 20;

struct Workload {
  Job (*make)(std::size_t size);
  /// The size that "large" stands for. No named size is above it.
  std::size_t large = 256 * kMi;
};

inline std::map<std::string, Workload>& workloads() {
  static std::map<std::string, Workload> registered;
  return registered;
}

struct Registration {
  Registration(const std::string& name, Workload workload) { workloads().emplace(name, workload); }
};

}  // namespace samples::bench
