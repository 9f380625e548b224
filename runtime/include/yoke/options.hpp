#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace yoke {

/// A runtime's settings. A field left empty is read from the environment: `devices` from
/// YOKE_DEVICES, and so on.
struct Options {
  /// "all", or a comma list of "cpu", "gpu", indices and name parts.
  std::string devices{};
  /// "adaptive", "even", "shares:1,3", "chunks:N" or "guided".
  std::string policy{};
  /// "auto", or "always" to give every device private memory.
  std::string staging{};
  /// The most cores that kernels may use on the CPU.
  std::optional<unsigned> cpu_cores{};
  /// The most bytes of private memory that Yoke takes on each device.
  std::optional<std::uint64_t> device_memory{};
  /// Runs every split launch whole as well, and fails it on a difference.
  std::optional<bool> check{};
  /// A file that gets one JSON line per launch.
  std::string report{};
  /// A file that gets a timeline for Perfetto.
  std::string trace{};
  std::string cache_dir{};
  /// A spdlog level, such as "debug".
  std::string log{};
  /// The seconds that a remote device's server may take to answer before it is given up.
  std::optional<unsigned> remote_timeout{};
};

}  // namespace yoke
