// The host's cores, shared out between copies, native bodies and host tasks.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace yoke::core {

/// The cores that this process may run on.
unsigned host_cores();

/// Whether threads may stay awake for a moment while they wait.
inline bool cores_to_spare() { return host_cores() >= 8; }

/// Whether this thread works for a runtime, and so must never wait for that runtime as a whole.
inline thread_local bool on_runtime_thread = false;

/// Whether this thread is ending a launch, and so must not wait for any work.
inline thread_local bool ending_launch = false;

class Threads {
 public:
  using RangeBody = std::function<void(std::int64_t begin, std::int64_t end)>;

  explicit Threads(unsigned kernel_cores);
  ~Threads();

  /// Parallel loops over [0, count) in parts of about `grain`. The caller takes part, so a loop
  /// makes progress however busy the workers are.
  void copy_loop(std::int64_t count, std::int64_t grain, const RangeBody& body);
  void kernel_loop(std::int64_t count, std::int64_t grain, const RangeBody& body);

  /// A copy loop is about to come. Workers that are woken only then often miss all of it.
  void expect_copy();

  /// These run `task`, which does not throw, on a worker. The runtime's own chores have workers of
  /// their own, since the user's tasks may wait for them.
  void spawn(std::function<void()> task);
  void spawn_chore(std::function<void()> task);
  void wait_for_tasks();

 private:
  struct Arenas;
  std::unique_ptr<Arenas> arenas_;
};

}  // namespace yoke::core
