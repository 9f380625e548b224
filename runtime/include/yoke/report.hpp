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
  /// The wait, outside the kernel, in pieces for which the driver may have compiled it.
  double compile_seconds = 0;
  std::vector<Piece> pieces;
  /// Time in the kernel, by the device's clock, and time in which it had no piece to work on.
  double kernel_seconds = 0;
  double idle_seconds = 0;
  /// Why the device could not run this launch, or how it failed; empty otherwise.
  std::string note;
};

/// Who did what in a launch, and why.
struct Report {
  std::string kernel;
  /// Why the launch was split as it was, or why it was not.
  std::string reason;
  /// Every device of the runtime, in the order of Runtime::devices(), idle ones included.
  std::vector<DeviceReport> devices;

  /// From the start of the launch to its end. Very short launches are timed only now and then,
  /// unless there is a report file or a trace; the times of the others are 0.
  double seconds = 0;
  /// When the first of the working devices was done, as a part of when the last was.
  double balance = 1;
  /// "transfers", "compute", "compilation" or "launch overhead", and what would make the launch
  /// faster.
  std::string bound;
  std::string advice;

  /// Whether more than one device ran a piece.
  YOKE_API bool split() const;
};

/// Prints the kernel, the reason, and a line for each device.
YOKE_API std::ostream& operator<<(std::ostream& out, const Report& report);

}  // namespace yoke
