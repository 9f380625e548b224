#include "runtime/support/threads.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <condition_variable>
#include <optional>
#include <thread>
#include <utility>

#include "runtime/support/clock.hpp"
#include "runtime/support/errors.hpp"

extern "C" [[gnu::weak]] void __tsan_acquire(void*);
extern "C" [[gnu::weak]] void __tsan_release(void*);

namespace yoke::core {
namespace {

/// ThreadSanitizer cannot see how oneTBB hands work over. So this file is built without it, and
/// tells it of the order, if it is there.
struct Handover {
  void give() {
    if (__tsan_release) __tsan_release(this);
  }
  void take() {
    if (__tsan_acquire) __tsan_acquire(this);
  }
};

/// Workers that stay awake until the next copy loop begins, or until it is overdue.
struct Vigil {
  std::atomic<unsigned> loops = 0;
  std::atomic<unsigned> awake = 0;
  std::atomic<Seconds> until = 0;
};

/// Host tasks may block on files or on each other, so a small machine gets more than its cores.
unsigned task_threads() { return std::max(host_cores(), 4U); }
constexpr unsigned kChoreThreads = 4;

void loop(tbb::task_arena& arena, std::int64_t count, std::int64_t grain,
          const Threads::RangeBody& body) {
  if (count <= grain) return body(0, count);
  Handover start, end;
  const auto part = [&](const tbb::blocked_range<std::int64_t>& range) {
    start.take();
    const std::exception_ptr error = attempt([&] { body(range.begin(), range.end()); });
    end.give();
    if (error) std::rethrow_exception(error);
  };
  start.give();
  const std::exception_ptr error = attempt([&] {
    arena.execute([&] {
      tbb::this_task_arena::isolate(
          [&] { tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, count, grain), part); });
    });
  });
  end.take();
  if (error) std::rethrow_exception(error);
}

}  // namespace

unsigned host_cores() {
  static const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
  return cores;
}

struct Threads::Arenas {
  explicit Arenas(unsigned kernel_cores) : kernels(static_cast<int>(kernel_cores)) {}

  /// Room for every chore beside a full loop. It does not widen the user's own arenas.
  tbb::global_control workers{tbb::global_control::max_allowed_parallelism,
                              host_cores() + kChoreThreads};
  tbb::task_arena copies{static_cast<int>(std::max(host_cores(), 3U)), 2,
                         tbb::task_arena::priority::high};
  std::shared_ptr<Vigil> vigil = std::make_shared<Vigil>();
  tbb::task_arena kernels;

  tbb::task_arena chores{kChoreThreads, 0, tbb::task_arena::priority::high};

  /// `task`, counted among the unfinished until it has run and is gone.
  auto counted(std::function<void()> task) {
    const auto own = std::make_shared<std::function<void()>>(std::move(task));
    const std::lock_guard lock(mutex);
    ++unfinished;
    spawned.give();
    return [this, own] {
      spawned.take();
      const bool was = std::exchange(on_runtime_thread, true);
      std::exchange(*own, nullptr)();
      on_runtime_thread = was;
      const std::lock_guard ending(mutex);
      if (--unfinished == 0) all_finished.notify_all();
    };
  }

  Handover spawned;
  /// Guards `unfinished`.
  std::mutex mutex;
  std::condition_variable all_finished;
  std::size_t unfinished = 0;

  /// Host tasks start in the order in which they came, and may call exit(), which crashes on a
  /// thread of oneTBB's.
  std::once_flag first_task;
  std::optional<boost::asio::thread_pool> tasks;
};

Threads::Threads(unsigned kernel_cores) : arenas_(std::make_unique<Arenas>(kernel_cores)) {}
Threads::~Threads() = default;

void Threads::copy_loop(std::int64_t count, std::int64_t grain, const RangeBody& body) {
  if (count > grain) ++arenas_->vigil->loops;
  loop(arenas_->copies, count, grain, body);
}

void Threads::expect_copy() {
  constexpr Seconds kAwake = 500e-6;
  if (!cores_to_spare()) return;
  const std::shared_ptr<Vigil> vigil = arenas_->vigil;
  vigil->until = now() + kAwake;
  const unsigned loops = vigil->loops;
  for (unsigned i = vigil->awake; i < std::min(host_cores() / 2, 8U); ++i) {
    ++vigil->awake;
    arenas_->copies.enqueue([vigil, loops] {
      while (vigil->loops == loops && now() < vigil->until) std::this_thread::yield();
      --vigil->awake;
    });
  }
}

void Threads::kernel_loop(std::int64_t count, std::int64_t grain, const RangeBody& body) {
  loop(arenas_->kernels, count, grain, body);
}

void Threads::spawn(std::function<void()> task) {
  std::call_once(arenas_->first_task, [&] { arenas_->tasks.emplace(task_threads()); });
  boost::asio::post(*arenas_->tasks, arenas_->counted(std::move(task)));
}

void Threads::spawn_chore(std::function<void()> task) {
  arenas_->chores.enqueue(arenas_->counted(std::move(task)));
}

void Threads::wait_for_tasks() {
  std::unique_lock lock(arenas_->mutex);
  arenas_->all_finished.wait(lock, [&] { return arenas_->unfinished == 0; });
}

}  // namespace yoke::core
