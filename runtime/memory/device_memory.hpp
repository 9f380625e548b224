// The budget of one device's private memory: replicas of allocations, windows, and a pool.
#pragma once

#include <functional>
#include <list>
#include <optional>

#include "runtime/devices/device.hpp"
#include "runtime/memory/host_memory.hpp"

namespace yoke::core {

class Allocation;
class DeviceMemory;

/// An allocation's copy on one device.
struct Replica {
  /// These are guarded by the DeviceMemory. `memory` does not change while the replica is leased.
  cl::Memory memory;
  unsigned leases = 0;
  std::list<Allocation*>::iterator place;

  /// These are guarded by the device's right to issue commands. The last upload that no kernel
  /// has waited for yet, and the host's own memory as a buffer of this device.
  cl::Event upload;
  cl::Memory wrapper;
};

/// Keeps replicas and windows on a device.
class Lease {
 public:
  struct Request {
    boost::container::small_vector<Allocation*, 6> replicas;
    std::vector<Bytes> windows;
  };

  explicit Lease(DeviceMemory& owner) : owner_(&owner) {}
  Lease(Lease&& other) noexcept
      : owner_(std::exchange(other.owner_, nullptr)),
        replicas_(std::move(other.replicas_)),
        windows_(std::move(other.windows_)) {}
  Lease& operator=(Lease&&) = delete;
  ~Lease();

  cl_mem window(std::size_t index) const { return windows_[index].second.get(); }

 private:
  friend DeviceMemory;
  DeviceMemory* owner_;
  boost::container::small_vector<Allocation*, 6> replicas_;
  std::vector<std::pair<Bytes, cl::Memory>> windows_;
};

class DeviceMemory {
 public:
  DeviceMemory(const Device& device, std::uint64_t cap);

  Bytes capacity() const { return capacity_; }
  Bytes largest() const { return largest_; }
  /// Called when a lease ends that a refused request may have been waiting for.
  std::function<void()> on_room;

  /// Nothing if other leases leave no room, or if room takes an eviction and that is not allowed.
  /// The request alone is within the capacity.
  std::optional<Lease> try_lease(const Lease::Request& request, bool may_evict);
  /// Frees the replica of an allocation that is being destroyed.
  void forget(Allocation& allocation);

 private:
  friend Lease;
  void release(Lease& lease);
  Replica& replica_of(Allocation& allocation) const;
  cl::Memory take(Bytes size, const Allocation* image);
  void give_back(Bytes size, cl::Memory memory);
  void shrink_pool();
  void drop(Allocation& allocation);

  const Device& device_;
  Bytes capacity_;
  Bytes largest_;

  /// Guards all below, and is taken before any lock of an Allocation.
  std::mutex mutex_;
  /// All that is allocated, and the parts of that which are leased and pooled.
  Bytes used_ = 0;
  Bytes leased_ = 0;
  Bytes pooled_ = 0;
  bool awaited_ = false;
  /// Least recently used first.
  std::list<Allocation*> residents_;
  std::list<std::pair<Bytes, cl::Memory>> pool_;
};

}  // namespace yoke::core
