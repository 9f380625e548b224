#include "runtime/support/threads.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <utility>

namespace yoke::core {
namespace {

/// Host tasks may block on files or on each other, so a small machine gets more than its cores.
int task_threads() { return static_cast<int>(std::max(host_cores(), 4U)); }
constexpr int kChoreThreads = 4;

void loop(tbb::task_arena& arena, std::int64_t count, std::int64_t grain,
          const Threads::RangeBody& body) {
  if (count <= grain) return body(0, count);
  // oneTBB orders the parts after the start and before the end, but not so that ThreadSanitizer
  // can see it. This counter says it again.
  std::atomic<std::int64_t> done;
  const auto part = [&](const tbb::blocked_range<std::int64_t>& range) {
    done.load(std::memory_order_acquire);
    body(range.begin(), range.end());
    done.fetch_add(1, std::memory_order_release);
  };
  const auto all = [&] {
    tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, count, grain), std::cref(part));
  };
  const auto isolated = [&] { tbb::this_task_arena::isolate(all); };
  done.store(0, std::memory_order_release);
  arena.execute(isolated);
  done.load(std::memory_order_acquire);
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
                              host_cores() + task_threads() + kChoreThreads};
  tbb::task_arena copies{static_cast<int>(std::max(host_cores(), 3U)), 2,
                         tbb::task_arena::priority::high};
  tbb::task_arena kernels;

  /// Tasks wait here, under `mutex`, so that they start in the order in which they came.
  struct Line {
    tbb::task_arena arena;
    std::deque<std::function<void()>> waiting{};
  };
  Line tasks{{task_threads(), 0, tbb::task_arena::priority::high}};
  Line chores{{kChoreThreads, 0, tbb::task_arena::priority::high}};

  void spawn(Line& line, std::function<void()> task) {
    {
      const std::lock_guard lock(mutex);
      line.waiting.push_back(std::move(task));
      ++unfinished;
    }
    line.arena.enqueue([this, &line] { run_next(line); });
  }

  void run_next(Line& line) {
    std::unique_lock lock(mutex);
    std::function<void()> task = std::move(line.waiting.front());
    line.waiting.pop_front();
    lock.unlock();
    const bool was = std::exchange(on_runtime_thread, true);
    std::exchange(task, nullptr)();
    on_runtime_thread = was;
    lock.lock();
    if (--unfinished == 0) all_finished.notify_all();
  }

  /// Guards the lines and `unfinished`.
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

void Threads::spawn(std::function<void()> task) { arenas_->spawn(arenas_->tasks, std::move(task)); }

void Threads::spawn_chore(std::function<void()> task) {
  arenas_->spawn(arenas_->chores, std::move(task));
}

void Threads::wait_for_tasks() {
  std::unique_lock lock(arenas_->mutex);
  arenas_->all_finished.wait(lock, [&] { return arenas_->unfinished == 0; });
}

}  // namespace yoke::core
