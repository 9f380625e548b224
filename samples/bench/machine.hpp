#pragma once

#include <optional>
#include <set>
#include <yoke/yoke.hpp>

#include "samples/bench/settings.hpp"
#include "samples/support/plain.hpp"

namespace samples::bench {

/// What all workloads share. The runtime is made on first use, so a run of the plain contenders
/// alone is an ordinary OpenCL program.
class Machine {
 public:
  struct Device {
    /// "cpu", "gpu", "gpu2", ...
    std::string label;
    yoke::DeviceInfo info;
    PlainQueue queue;
  };

  explicit Machine(const Settings& settings);

  const Settings& settings() const { return settings_; }
  /// Adaptive, with a cache that starts empty.
  yoke::Options options() const;
  yoke::Runtime& runtime();
  /// The loader's devices, GPUs first.
  const std::vector<Device>& plain();
  /// A queue on Yoke's ICD, which has a runtime of its own.
  const PlainQueue& icd();

  /// Whether this is the first time that `source` is asked about.
  bool first_sight(const std::string& source) { return seen_.insert(source).second; }

 private:
  const Settings& settings_;
  std::optional<yoke::Runtime> runtime_;
  std::vector<Device> plain_;
  std::optional<PlainQueue> icd_;
  std::set<std::string> seen_;
};

/// A short name for each device, from its type.
std::vector<std::string> labels(const std::vector<yoke::DeviceInfo>& devices);

}  // namespace samples::bench
