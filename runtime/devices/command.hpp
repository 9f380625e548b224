#pragma once

#include "runtime/devices/opencl.hpp"
#include "runtime/support/clock.hpp"

namespace yoke::core {

/// An enqueued command that has an event.
struct Command {
  struct Times {
    Seconds queued, submitted, start, end;
  };

  cl::Event event;
  Seconds enqueued = 0;
  std::int64_t bytes = 0;

  /// These are for a finished command on a queue that keeps time.
  Seconds duration() const {
    return 1e-9 *
           static_cast<double>(stamp(CL_PROFILING_COMMAND_END) - stamp(CL_PROFILING_COMMAND_START));
  }

  /// The device's clock is tied to the host's at the moment of queueing.
  Times times() const {
    const cl_long queued = stamp(CL_PROFILING_COMMAND_QUEUED);
    const auto host = [&](cl_profiling_info which) {
      return enqueued + 1e-9 * static_cast<double>(stamp(which) - queued);
    };
    return {enqueued, host(CL_PROFILING_COMMAND_SUBMIT), host(CL_PROFILING_COMMAND_START),
            host(CL_PROFILING_COMMAND_END)};
  }

  cl_long stamp(cl_profiling_info which) const {
    return YOKE_CL_INFO(cl_long, clGetEventProfilingInfo, event.get(), which);
  }
};

}  // namespace yoke::core
