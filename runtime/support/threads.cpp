#include "runtime/support/threads.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <condition_variable>
#include <utility>

namespace yoke::core {
namespace {

/// Host tasks may block on files or on each other, so a small machine gets more than its cores.
int task_threads() { return static_cast<int>(std::max(host_cores(), 4U)); }

void loop(tbb::task_arena& arena, std::int64_t count, std::int64_t grain,
          const Threads::RangeBody& body) {
  if (count <= grain) return body(0, count);
  arena.execute([&] {
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, count, grain),
                        [&](const auto& range) { body(range.begin(), range.end()); });
    });
  });
}

}  // namespace

unsigned host_cores() {
  static const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
  return cores;
}

struct Threads::Arenas {
  explicit Arenas(unsigned kernel_cores) : kernels(static_cast<int>(kernel_cores)) {}

  /// Room for every host task beside a full loop. It does not widen the user's own arenas.
  tbb::global_control workers{tbb::global_control::max_allowed_parallelism,
                              host_cores() + task_threads()};
  tbb::task_arena copies{static_cast<int>(std::max(host_cores(), 3U)), 2,
                         tbb::task_arena::priority::high};
  tbb::task_arena kernels;
  tbb::task_arena tasks{task_threads(), 0, tbb::task_arena::priority::high};

  /// Guards `unfinished`, the number of spawned tasks.
  std::mutex mutex;
  std::condition_variable all_finished;
  std::size_t unfinished = 0;
};

Threads::Threads(unsigned kernel_cores) : arenas_(std::make_unique<Arenas>(kernel_cores)) {}
Threads::~Threads() = default;

void Threads::copy_loop(std::int64_t count, std::int64_t grain, const RangeBody& body) {
  loop(arenas_->copies, count, grain, body);
}

void Threads::kernel_loop(std::int64_t count, std::int64_t grain, const RangeBody& body) {
  loop(arenas_->kernels, count, grain, body);
}

void Threads::spawn(std::function<void()> task) {
  {
    const std::lock_guard lock(arenas_->mutex);
    ++arenas_->unfinished;
  }
  arenas_->tasks.enqueue(
      [arenas = arenas_.get(), held = std::make_shared<std::function<void()>>(std::move(task))] {
        const bool was = std::exchange(on_runtime_thread, true);
        std::exchange(*held, nullptr)();
        on_runtime_thread = was;
        const std::lock_guard lock(arenas->mutex);
        if (--arenas->unfinished == 0) arenas->all_finished.notify_all();
      });
}

void Threads::wait_for_tasks() {
  std::unique_lock lock(arenas_->mutex);
  arenas_->all_finished.wait(lock, [&] { return arenas_->unfinished == 0; });
}

}  // namespace yoke::core
