// How a core ends: with its last user, or with the process.
#include <map>

#include "runtime/core.hpp"

namespace yoke::core {
namespace {

/// Never destroyed, since runtimes may be in static variables.
struct OpenCores {
  std::mutex mutex;  // guards `cores` and `closing`
  std::map<Core*, std::weak_ptr<Core>> cores;
  unsigned closing = 0;
  std::condition_variable closed;
  pid_t process = getpid();
};

OpenCores& open_cores() {
  static auto* const open = new OpenCores;
  return *open;
}

}  // namespace

std::shared_ptr<Core> Core::open(const Options& options,
                                 std::span<const cl_platform_id> platforms) {
  const auto close = [](Core* core) {
    if (core->inherited()) return;
    {
      const std::lock_guard lock(open_cores().mutex);
      open_cores().cores.erase(core);
      ++open_cores().closing;
    }
    const auto destroy = [core] {
      delete core;
      const std::lock_guard lock(open_cores().mutex);
      --open_cores().closing;
      open_cores().closed.notify_all();
    };
    on_runtime_thread || ending_launch ? std::thread(destroy).detach() : destroy();
  };
  std::shared_ptr<Core> core(new Core(options, platforms), close);
  const std::lock_guard lock(open_cores().mutex);
  open_cores().cores.emplace(core.get(), core);

  // Drivers' threads crash if they outlive the static objects of their compilers. Those are made
  // late and so go early, before any atexit handler, but after the exiting thread's own objects.
  // Only in the main thread do those end with the process and no sooner.
  struct AtExit {
    ~AtExit() { leave_process(); }
  };
  if (gettid() == getpid()) {
    [[maybe_unused]] static thread_local const AtExit main_thread;
  }
  static const AtExit any_thread;
  return core;
}

void Core::leave_process() {
  if (open_cores().process != getpid() || on_runtime_thread) return;
  std::unique_lock lock(open_cores().mutex);
  const auto cores = open_cores().cores;
  lock.unlock();
  for (const auto& entry : cores) {
    if (const std::shared_ptr<Core> core = entry.second.lock()) {
      core->settle();
      core->wait_for_builds();
    }
  }
  lock.lock();
  open_cores().closed.wait(lock, [] {
    const auto is_closing = [](const auto& entry) { return entry.second.expired(); };
    return open_cores().closing == 0 && std::ranges::none_of(open_cores().cores, is_closing);
  });
}

}  // namespace yoke::core
