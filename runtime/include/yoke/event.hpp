#pragma once

#include <functional>
#include <yoke/detail/handle.hpp>
#include <yoke/report.hpp>

namespace yoke {

/// The completion of a launch or host task. Dropping an event neither waits nor cancels.
class YOKE_API Event {
 public:
  /// An event that is already complete.
  Event() = default;
  explicit Event(detail::Handle<core::Node> node) : node_(std::move(node)) {}

  /// Blocks until the work is over, and throws its error if it failed.
  void wait() const;
  /// Whether the work is over, without blocking.
  bool done() const;
  /// Runs `continuation` as a host task afterwards. If this work fails, so does the returned
  /// event, and the continuation does not run.
  Event then(std::function<void()> continuation) const;
  /// Stops the work as soon as possible, without waiting. Unless it completes anyway, it fails
  /// with CancelledError, and so does whatever reads the bytes that it would have written.
  void cancel() const;
  /// Waits, then tells who did what. Empty for anything but a launch.
  Report report() const;

 private:
  friend class Launch;
  detail::Handle<core::Node> node_;
};

/// A launch on the caller's memory. It waits when destroyed, so that memory which was declared
/// before it outlives the work; an error that it swallows surfaces at Runtime::finish().
class [[nodiscard]] Launch {
 public:
  Launch() = default;
  explicit Launch(Event event) : event_(std::move(event)) {}
  Launch(Launch&&) noexcept = default;
  /// Waits for the launch that this guard held before.
  Launch& operator=(Launch&& other) noexcept {
    const Launch previous(std::exchange(event_, std::move(other.event_)));
    return *this;
  }
  YOKE_API ~Launch();

  void wait() const { event_.wait(); }
  bool done() const { return event_.done(); }
  Event then(std::function<void()> continuation) const {
    return event_.then(std::move(continuation));
  }
  void cancel() const { event_.cancel(); }
  Report report() const { return event_.report(); }
  const Event& event() const { return event_; }

 private:
  Event event_;
};

}  // namespace yoke
