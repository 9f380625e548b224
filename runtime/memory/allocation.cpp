#include "runtime/memory/allocation.hpp"

#include "runtime/profiling/trace.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::core {

using scheduler::Habit;
using scheduler::Ownership;

Allocation::Allocation(Memories& memories, Bytes size, std::optional<ImageLayout> image)
    : memories_(memories),
      storage_(size),
      data_(storage_.data()),
      size_(size),
      image_(image),
      replicas_(memories.count()),
      ownership_(memories.count(), size, true) {}

Allocation::Allocation(Memories& memories, std::byte* data, Bytes size)
    : memories_(memories),
      data_(data),
      size_(size),
      replicas_(memories.count()),
      lock_(memories.pinned(data, size)),
      locked_(lock_ ? lock_->devices() : 0),
      ownership_(memories.count(), size, false) {}

Allocation::~Allocation() {
  for (std::size_t d = 0; d < replicas_.size(); ++d) {
    if (scheduler::has(had_replicas_, d)) memories_.memory(d).forget(*this);
  }
}

void Allocation::lock_pages() {
  if (!storage_.data() || size_ < HostMemory::kPaged || image_) return;
  std::call_once(locking_, [&] {
    // Locking maps the last byte, so that is one of the spare page, which no kernel is writing.
    lock_ = memories_.lock(data_, size_ + 1);
    locked_ = lock_->devices();
  });
}

HostSide Allocation::host_side(std::size_t device, Bytes bytes) {
  // Locking costs about what two trips through the slots do, so it waits for the third.
  if (!locked_for(device) && bounced_.fetch_add(bytes) + bytes > 2 * size_) lock_pages();
  return {data_, 0, locked_for(device), size_ > kCachedBytes};
}

Region Allocation::missing(Place place, const Region& region) {
  return with_state(
      [&](const Ownership& ownership, Habit&) { return region - ownership.held(place); });
}

/// Downloads what `device` holds of `region`, and returns that part. Needs `fetch_mutex_`.
Region Allocation::download(std::size_t device, std::byte* to, Bytes origin, const Region& region) {
  Region held = region - missing(device, region);
  if (held.empty()) return {};
  const auto copy = [&] {
    const HostSide side = to == data_ && origin == 0
                              ? host_side(device, held.bytes())
                              : memories_.side_of(to, origin, held.end_offset() - origin, device);
    memories_.trace().transfers(
        device, Trace::Queue::download, "fetch",
        memories_.link(device).download_now(side, device_side(device), held));
  };
  // A copy can be repeated at no risk, and the alternative is to lose the data.
  std::exception_ptr error = attempt(copy);
  if (error && !memories_.device(device).broken()) error = attempt(copy);
  if (!error) return held;
  const std::lock_guard lock(state_mutex_);
  loss_ = std::make_exception_ptr(DeviceError("the only copy of some bytes was lost on " +
                                              memories_.device(device).name() + ": " +
                                              message_of(error)));
  return {};
}

void Allocation::require(const Region& missing) {
  if (missing.empty()) return;
  const std::lock_guard lock(state_mutex_);
  std::rethrow_exception(loss_ ? loss_
                               : std::make_exception_ptr(DeviceError("some bytes were lost")));
}

void Allocation::fetch(const Region& region, Fetched* fetched) {
  if (missing(kHost, region).empty()) return;
  const std::lock_guard fetching(fetch_mutex_);
  Region wanted = missing(kHost, region);
  for (std::size_t d = 0; d < replicas_.size() && !wanted.empty(); ++d) {
    const Region got = download(d, data_, 0, wanted);
    if (got.empty()) continue;
    wanted -= got;
    with_state([&](Ownership& ownership, Habit& habit) {
      ownership.copied(kHost, got & ownership.held(d));
      if (fetched) habit.bounced(static_cast<double>(got.bytes()) / static_cast<double>(size_));
    });
    if (fetched) (*fetched)[d] += got.bytes();
  }
  require(wanted);
}

void Allocation::read_into(std::byte* to, Bytes origin, const Region& region) {
  const std::lock_guard fetching(fetch_mutex_);
  Region wanted = missing(kHost, region);
  for (const Rect& rect : (region - wanted).rects()) {
    copy_rows(memories_.threads(), {to + (rect.offset - origin), rect.pitch, data_ + rect.offset,
                                    rect.pitch, rect.width, rect.rows});
  }
  for (std::size_t d = 0; d < replicas_.size(); ++d) wanted -= download(d, to, origin, wanted);
  require(wanted);
}

void Allocation::wrote(Place place, const Region& region) {
  if (region.empty()) return;
  std::unique_lock fetching(fetch_mutex_, std::defer_lock);
  std::unique_lock lock(state_mutex_);
  if (place == kHost && !ownership_.held(kHost).contains(region)) {
    lock.unlock();
    fetching.lock();
    lock.lock();
  }
  ownership_.wrote(place, region);
}

void Allocation::lose(const Region& region, const std::exception_ptr& error) {
  if (region.empty()) return;
  const std::scoped_lock lock(fetch_mutex_);
  with_state([&](Ownership& ownership, Habit&) {
    ownership.lost(region);
    loss_ = error;
  });
}

void Allocation::evict(std::size_t device) {
  const std::lock_guard fetching(fetch_mutex_);
  const Region saved = download(device, data_, 0, missing(kHost, {0, size_}));
  with_state([&](Ownership& ownership, Habit&) {
    ownership.copied(kHost, saved & ownership.held(device));
    ownership.dropped(device, {0, size_});
  });
}

}  // namespace yoke::core
