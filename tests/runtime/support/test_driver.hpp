// Wraps PoCL's entry points, to poison fresh device memory and to inject delays and failures.
// Devices are numbered as PoCL lists them.
#pragma once

#include <chrono>
#include <string>

namespace test_driver {

/// This device denies that it shares the host's memory.
inline constexpr unsigned kDiscrete = 4;
inline constexpr int kAnyDevice = -1;

/// The rigs call this.
void install();

/// What the driver does wrong while this object lives. There is one at a time.
class Fault {
 public:
  struct Plan {
    /// An entry point such as "clEnqueueNDRangeKernel"; empty for all that are wrapped, but for
    /// "clGetDeviceInfo".
    std::string call{};
    int device = kAnyDevice;
    /// Matching calls count from 0; `count` of them fail from `first` on.
    long first = 0;
    long count = 0;
    /// Kernels and copies seem to be enqueued, and fail later, having done nothing.
    bool terminate = false;
    /// With `terminate`, they fail only after having done all their work.
    bool late = false;
    /// They are enqueued, and do not start until the fault is over.
    bool stall = false;
    /// Every matching call first sleeps this long.
    std::chrono::milliseconds delay{0};
  };

  explicit Fault(Plan plan);
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault();

  /// How many calls have matched, and the name of the last that failed.
  static long calls();
  static std::string failed();
};

/// The most private memory that a device has had at one time since the last call.
std::size_t peak_bytes(unsigned device);

}  // namespace test_driver
