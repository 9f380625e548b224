#pragma once

#include <cstdint>
#include <string>

namespace yoke {

enum class DeviceType { cpu, gpu, other };

struct DeviceInfo {
  /// The device's place among all devices of all platforms; selects it in Options::devices.
  unsigned index = 0;
  std::string name;
  std::string platform;
  DeviceType type = DeviceType::other;
  unsigned compute_units = 0;
  std::uint64_t memory_bytes = 0;
  /// Whether kernels work directly on host memory, with no copies.
  bool in_place = false;
};

}  // namespace yoke
