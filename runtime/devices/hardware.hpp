// Finds every device of every platform, and what each says about itself.
#pragma once

#include <array>
#include <span>
#include <vector>
#include <yoke/device.hpp>

#include "runtime/devices/opencl.hpp"

namespace yoke::core {

/// The platform name of Yoke's own ICD, which is never taken for hardware.
inline constexpr std::string_view kOwnPlatform = "Yoke";

struct Hardware {
  cl_device_id id = nullptr;
  DeviceInfo info;
  /// Changes with the device, its driver or the driver's version; part of cache keys.
  std::string identity;
  /// Equal for two listings of one piece of hardware; empty if that cannot be told.
  std::string location;
  /// Why it is not used unless asked for; empty if it is.
  std::string left_out;
  bool usable = true;

  bool simulator = false;
  /// Whether it is on another machine, behind PoCL-Remote.
  bool remote = false;
  /// Whether its kernels run on the host's own cores, and whether on the host's own memory.
  bool host_cores = false;
  bool zero_copy = false;
  /// Whether it and the host may write neighbouring bytes of host memory at the same time.
  bool coherent = false;
  bool fine_grained_svm = false;
  /// Whether the driver compiles a kernel again for each new shape of launch.
  bool compiles_at_launch = false;
  /// How many devices like it may run one build of a kernel at once; 0 if there is no limit.
  unsigned devices_per_build = 0;
  bool images = false;
  /// Operations per second, as far as its properties tell.
  double peak = 1;
  std::size_t max_group = 1;
  std::array<std::size_t, 3> max_items{1, 1, 1};
  std::uint64_t local_bytes = 0;
  std::uint64_t constant_bytes = 0;
  std::uint64_t max_allocation = 0;
};

struct Inventory {
  std::vector<Hardware> devices;
  /// Platforms that gave no device, and why.
  std::vector<std::string> skipped;
};

Inventory discover(std::span<const cl_platform_id> platforms);

cl::Context make_context(cl_device_id device);

}  // namespace yoke::core
