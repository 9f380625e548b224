#pragma once

#include <atomic>
#include <condition_variable>
#include <thread>

#include "runtime/support/clock.hpp"
#include "runtime/support/threads.hpp"

namespace yoke::core {

/// A condition variable whose waiters stay awake for a moment if there are cores to spare: waking
/// a sleeping thread takes as long as a small launch, and a launch in pieces does it three times.
class Signal {
 public:
  /// With the lock held that the waiters use.
  void notify() {
    ++count_;
    sleepers_.notify_all();
  }

  template <class Condition>
  void wait(std::unique_lock<std::mutex>& lock, Condition condition) {
    constexpr Seconds kAwake = 300e-6;
    const Seconds bedtime = cores_to_spare() ? now() + kAwake : 0;
    while (!condition()) {
      if (now() >= bedtime) {
        sleepers_.wait(lock);
        continue;
      }
      const unsigned seen = count_;
      lock.unlock();
      // The thread that is waited for may have been woken on this very core.
      while (now() < bedtime && (count_ == seen || !lock.try_lock())) std::this_thread::yield();
      if (!lock) lock.lock();
    }
  }

 private:
  std::atomic<unsigned> count_ = 0;
  std::condition_variable sleepers_;
};

}  // namespace yoke::core
