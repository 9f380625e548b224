// Notices when the server behind a remote device has died or stalled.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "runtime/devices/opencl.hpp"
#include "runtime/support/clock.hpp"

namespace yoke::core::cl {

/// PoCL-Remote waits for its server for ever. So nothing blocks on a watched context: waits poll,
/// and calls that need the server's answer are made on threads that can be left behind.
class Watch {
 public:
  /// Watches `context` for as long as the result lives.
  static std::shared_ptr<Watch> begin(cl_context context, cl_device_id device,
                                      std::chrono::seconds patience);
  /// Whether any context is watched, which is quicker to tell than which.
  static bool any() { return count.load(std::memory_order_relaxed) > 0; }
  /// Null if the context is not watched.
  static std::shared_ptr<Watch> of(cl_context context);

  Watch(cl_context context, cl_device_id device, std::chrono::seconds patience);
  ~Watch();

  /// Throws Failure unless the server has answered lately or answers now. It does so in the middle
  /// of a kernel too, so a long one is not taken for a stall.
  void check();
  /// Makes a call that owns all that it uses, unless the server has been given up.
  void run(std::function<bool()> call);

 private:
  enum class State { answering, refused, silent };
  static inline std::atomic<unsigned> count = 0;

  cl_context context_;
  cl_device_id device_;
  std::chrono::seconds patience_;
  std::atomic<Seconds> answered_ = now();
  std::atomic<State> state_ = State::answering;
};

}  // namespace yoke::core::cl
