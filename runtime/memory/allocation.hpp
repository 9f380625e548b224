// A run of bytes that has a home in host memory and may have replicas on devices.
#pragma once

#include "runtime/execution/access_list.hpp"
#include "runtime/memory/memories.hpp"
#include "scheduler/habit.hpp"
#include "scheduler/ownership.hpp"

namespace yoke::core {

using scheduler::kHost;
using scheduler::Place;

/// Bytes that came from each device.
using Fetched = scheduler::PerDevice<Bytes>;

/// Work on conflicting bytes is ordered by the graph; everything else here is thread-safe.
class Allocation {
 public:
  /// Zeros in the runtime's own memory.
  Allocation(Memories& memories, Bytes size, std::optional<ImageLayout> image = {});
  /// Other memory, which outlives the allocation.
  Allocation(Memories& memories, std::byte* data, Bytes size);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  Memories& memories() const { return memories_; }
  std::byte* data() const { return data_; }
  Bytes size() const { return size_; }
  const ImageLayout* image() const { return image_ ? &*image_ : nullptr; }

  Replica& replica(std::size_t device) { return replicas_[device]; }
  void gained_replica(std::size_t device) { had_replicas_ |= scheduler::only(device); }
  /// For a device on which the replica is leased.
  DeviceSide device_side(std::size_t device) const {
    return {replicas_[device].memory.get(), 0, image()};
  }
  /// The host's side of a transfer of `bytes` bytes with `device`.
  HostSide host_side(std::size_t device, Bytes bytes);
  bool locked() const { return locked_ != 0; }
  bool locked_for(std::size_t device) const { return scheduler::has(locked_, device); }
  /// Page-locks the runtime's own memory, if it is large enough to gain.
  void lock_pages();

  /// Calls `function(ownership, habit)` under the lock that guards both.
  template <class Function>
  auto with_state(Function function) {
    const std::lock_guard lock(state_mutex_);
    return function(ownership_, habit_);
  }
  Region missing(Place place, const Region& region);

  /// Brings `region` to the host's memory. Throws if some of it is lost.
  void fetch(const Region& region, Fetched* fetched = nullptr);
  /// Copies `region` from wherever it is to other host memory, where `to` stands for `origin`.
  void read_into(std::byte* to, Bytes origin, const Region& region);
  /// `place` now holds the only current copy of `region`.
  void wrote(Place place, const Region& region);
  /// Whoever needs `region` gets `error`, until it is written anew.
  void lose(const Region& region, const std::exception_ptr& error);
  /// Brings home whatever only `device` holds, and forgets its copy.
  void evict(std::size_t device);

  /// Where most of the last launch on it ran.
  static constexpr Place kNoPlace = kHost + 1;
  std::atomic<Place> usual_place = kNoPlace;

  /// Unfinished work on these bytes; guarded by the graph.
  AccessList accesses;

 private:
  Region download(std::size_t device, std::byte* to, Bytes origin, const Region& region);
  void require(const Region& missing);

  Memories& memories_;
  HostMemory storage_;
  std::byte* data_;
  Bytes size_;
  std::optional<ImageLayout> image_;
  scheduler::PerDevice<Replica> replicas_;
  std::atomic<scheduler::Team> had_replicas_ = 0;

  std::once_flag locking_;
  std::shared_ptr<PageLock> lock_;
  std::atomic<scheduler::Team> locked_ = 0;
  std::atomic<Bytes> bounced_ = 0;

  /// Held throughout a download, so that none lands on bytes that the host has taken over.
  std::mutex fetch_mutex_;
  /// Guards all below, briefly, and is taken after `fetch_mutex_`.
  std::mutex state_mutex_;
  scheduler::Ownership ownership_;
  scheduler::Habit habit_;
  std::exception_ptr loss_;
};

}  // namespace yoke::core
