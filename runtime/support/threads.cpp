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
                              host_cores() + task_threads()};
  tbb::task_arena copies{static_cast<int>(std::max(host_cores(), 3U)), 2,
                         tbb::task_arena::priority::high};
  tbb::task_arena kernels;
  tbb::task_arena tasks{task_threads(), 0, tbb::task_arena::priority::high};

  void run_next() {
    std::unique_lock lock(mutex);
    std::function<void()> task = std::move(waiting.front());
    waiting.pop_front();
    lock.unlock();
    const bool was = std::exchange(on_runtime_thread, true);
    std::exchange(task, nullptr)();
    on_runtime_thread = was;
    lock.lock();
    if (--unfinished == 0) all_finished.notify_all();
  }

  /// Guards all below. Tasks wait here so that they start in the order in which they came.
  std::mutex mutex;
  std::deque<std::function<void()>> waiting;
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
    arenas_->waiting.push_back(std::move(task));
    ++arenas_->unfinished;
  }
  arenas_->tasks.enqueue([arenas = arenas_.get()] { arenas->run_next(); });
}

void Threads::wait_for_tasks() {
  std::unique_lock lock(arenas_->mutex);
  arenas_->all_finished.wait(lock, [&] { return arenas_->unfinished == 0; });
}

}  // namespace yoke::core
