#include "runtime/memory/device_memory.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/memory/allocation.hpp"

namespace yoke::core {
namespace {

constexpr std::size_t kMostPooled = 64;

}  // namespace

Lease::~Lease() {
  if (owner_) owner_->release(*this);
}

// The driver and other programs need some of the device's memory too.
DeviceMemory::DeviceMemory(const Device& device, std::uint64_t cap)
    : device_(device),
      capacity_(static_cast<Bytes>(std::min(cap, device.hardware().info.memory_bytes / 10 * 9))),
      largest_(std::min(capacity_, static_cast<Bytes>(device.hardware().max_allocation))) {}

Replica& DeviceMemory::replica_of(Allocation& allocation) const {
  return allocation.replica(device_.slot);
}

std::optional<Lease> DeviceMemory::try_lease(const Lease::Request& request, bool may_evict) {
  // Declared first, so that after an exception it ends outside the lock.
  std::optional<Lease> lease(*this);
  const std::lock_guard lock(mutex_);
  Bytes fresh = std::accumulate(request.windows.begin(), request.windows.end(), Bytes{0});
  Bytes idle = 0;
  for (Allocation* allocation : request.replicas) {
    const Replica& replica = replica_of(*allocation);
    if (replica.leases == 0) (replica.memory ? idle : fresh) += allocation->size();
  }
  const bool blocked = leased_ + idle + fresh > capacity_;
  if (blocked || (!may_evict && used_ - pooled_ + fresh > capacity_)) {
    awaited_ |= blocked;
    lease->owner_ = nullptr;
    return std::nullopt;
  }
  // All are leased before any is made, or making one could evict another.
  for (Allocation* allocation : request.replicas) {
    Replica& replica = replica_of(*allocation);
    if (replica.leases++ == 0) leased_ += allocation->size();
    if (replica.memory) residents_.splice(residents_.end(), residents_, replica.place);
    lease->replicas_.push_back(allocation);
  }
  for (Allocation* allocation : request.replicas) {
    Replica& replica = replica_of(*allocation);
    if (replica.memory) continue;
    replica.memory = take(allocation->size(), allocation->image() ? allocation : nullptr);
    replica.place = residents_.insert(residents_.end(), allocation);
    allocation->gained_replica(device_.slot);
  }
  for (const Bytes size : request.windows) {
    lease->windows_.emplace_back(size, take(size, nullptr));
    leased_ += size;
  }
  return lease;
}

void DeviceMemory::release(Lease& lease) {
  std::unique_lock lock(mutex_);
  for (Allocation* allocation : lease.replicas_) {
    if (--replica_of(*allocation).leases == 0) leased_ -= allocation->size();
  }
  for (auto& [size, memory] : lease.windows_) {
    leased_ -= size;
    give_back(size, std::move(memory));
  }
  if (!std::exchange(awaited_, false)) return;
  lock.unlock();
  on_room();
}

cl::Memory DeviceMemory::take(Bytes size, const Allocation* image) {
  const auto pooled = std::ranges::find(pool_, size, &std::pair<Bytes, cl::Memory>::first);
  if (pooled != pool_.end() && !image) {
    cl::Memory memory = std::move(pooled->second);
    pool_.erase(pooled);
    pooled_ -= size;
    return memory;
  }
  if (used_ + size > capacity_ && !pool_.empty()) {
    shrink_pool();
    return take(size, image);
  }
  if (used_ + size > capacity_) {
    const auto idle = std::ranges::find_if(
        residents_, [&](Allocation* resident) { return replica_of(*resident).leases == 0; });
    if (idle == residents_.end()) throw DeviceError(device_.name() + " is out of memory");
    (*idle)->evict(device_.slot);
    drop(**idle);
    return take(size, image);
  }
  try {
    cl::Memory memory = image ? image->image()->create(device_, nullptr) : device_.allocate(size);
    used_ += size;
    return memory;
  } catch (const cl::Failure&) {
    // Other programs may have taken what the budget counts on.
    if (pool_.empty()) throw;
    while (!pool_.empty()) shrink_pool();
    return take(size, image);
  }
}

void DeviceMemory::give_back(Bytes size, cl::Memory memory) {
  pool_.emplace_back(size, std::move(memory));
  pooled_ += size;
  // One launch's buffers should be there for the next, but not at any price to other programs.
  const auto most = static_cast<Bytes>(device_.hardware().info.memory_bytes / 4);
  while (pool_.size() > kMostPooled || pooled_ > most) shrink_pool();
}

void DeviceMemory::shrink_pool() {
  used_ -= pool_.front().first;
  pooled_ -= pool_.front().first;
  pool_.pop_front();
}

void DeviceMemory::drop(Allocation& allocation) {
  Replica& replica = replica_of(allocation);
  residents_.erase(replica.place);
  cl::Memory memory = std::move(replica.memory);
  if (allocation.image()) {
    used_ -= allocation.size();
  } else {
    give_back(allocation.size(), std::move(memory));
  }
}

void DeviceMemory::forget(Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  if (replica_of(allocation).memory) drop(allocation);
}

}  // namespace yoke::core
