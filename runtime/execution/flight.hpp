#pragma once

#include "runtime/memory/link.hpp"

namespace yoke::core {

class Trace;

/// One piece on its way through a device.
class Flight {
 public:
  virtual ~Flight() = default;
  /// Called in the order of the lane, once none of the flight's commands is running.
  virtual void landed() = 0;

  /// Lets go of the commands, so that the flight can be kept, or tried again.
  void clear_flight() {
    uploads = downloads = {};
    kernels.clear();
    kernel_enqueued = compiled = false;
    error = nullptr;
  }

  /// These are for a flight that has landed. The time that its kernels took by the device's clock,
  /// or 0 if that does not tell.
  Seconds kernel_time() const;
  /// The time from `ready` until its kernel started, if the driver may have spent it compiling.
  Seconds compile_time(Seconds ready) const;
  void trace(Trace& trace, std::size_t device, const std::string& name) const;

  Transfers uploads;
  Transfers downloads;
  /// The kernel's commands that have events, and whether there was any, with or without.
  boost::container::small_vector<Command, 1> kernels;
  bool kernel_enqueued = false;
  /// Whether the driver may have compiled the kernel for it.
  bool compiled = false;
  std::exception_ptr error;
  /// When somebody began to wait for it.
  Seconds awaited = 0;

  /// Whether every command has an event. If not, all are in the kernel's queue, and `fence`, if
  /// there is one, marks their end.
  bool has_events = true;
  /// Whether it is too short to be worth a fence.
  bool brief = false;
  cl::Event fence;
};

}  // namespace yoke::core
