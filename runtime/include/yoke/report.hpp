#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>
#include <yoke/range.hpp>

namespace yoke {

/// One device's part in a launch.
struct DeviceReport {
  std::string name;
  std::uint64_t groups = 0;
  /// Bytes that this launch copied to and from the device's private memory.
  std::uint64_t bytes_in = 0;
  std::uint64_t bytes_out = 0;
  /// Time in pieces for which the driver may have compiled the kernel.
  double compile_seconds = 0;
  std::vector<Piece> pieces;
};

/// Who did what in a launch, and why.
struct Report {
  std::string kernel;
  /// Why the launch was split as it was, or why it was not.
  std::string reason;
  /// Every device of the runtime, in the order of Runtime::devices(), idle ones included.
  std::vector<DeviceReport> devices;

  /// Whether more than one device ran a piece.
  YOKE_API bool split() const;
};

/// Prints the kernel, the reason, and a line for each device.
YOKE_API std::ostream& operator<<(std::ostream& out, const Report& report);

}  // namespace yoke
