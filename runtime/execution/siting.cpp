#include "runtime/execution/siting.hpp"

#include <fmt/core.h>

#include "scheduler/dispatcher.hpp"

namespace yoke::core {
namespace {

/// The largest windows that pieces of `size` slabs need, from the first, a middle and the last.
PerMemory<Bytes> window_sizes(const Request& request, Slabs slabs, Slabs size) {
  PerMemory<Bytes> sizes(request.memory_count(), 0);
  for (const Slabs begin : {Slabs{0}, (slabs - size) / 2, slabs - size}) {
    const kernels::Footprints footprints = request.shape->footprints({begin, begin + size});
    for (std::size_t m = 0; m < sizes.size(); ++m) {
      const Bytes bytes = (footprints[m].read | footprints[m].write).hull().bytes();
      if (bytes > 0) sizes[m] = std::max(sizes[m], bytes + kWindowAlignment);
    }
  }
  return sizes;
}

/// Halves the pieces until their windows fit beside the allocations that stay whole.
void fit_windows(const Request& request, const Layout& layout, Bytes capacity, Bytes largest,
                 Siting& siting) {
  const auto depth = static_cast<Bytes>(
      siting.staged() ? std::min<Slabs>(scheduler::Dispatcher::kDepth, layout.slabs) : 1);
  for (Slabs size = layout.slabs; size > 0; size /= 2) {
    siting.windows = window_sizes(request, layout.slabs, size);
    siting.largest_piece = size;
    Bytes total = 0;
    bool fits = true;
    for (std::size_t m = 0; m < request.memory_count(); ++m) {
      const Allocation& allocation = request.allocation(m);
      Bytes& window = siting.windows[m];
      if (!request.use(m).touched) continue;
      const bool no_gain = window * depth >= allocation.size() || !siting.staged();
      if (allocation.image() || (no_gain && allocation.size() <= largest)) window = 0;
      if (window == 0 && !allocation.image()) fits &= allocation.size() <= largest;
      fits &= window <= largest;
      total += window > 0 ? window * depth : allocation.size();
    }
    if (fits && total <= capacity) return;
  }
  siting.objection = fmt::format(
      "even its smallest piece needs more memory than the device's {} bytes, or a block of more "
      "than {}",
      capacity, largest);
}

}  // namespace

Region window_for(const scheduler::Footprint& footprint) {
  const Region hull = (footprint.read.hull() | footprint.write.hull()).hull();
  return {hull.begin_offset() / kWindowAlignment * kWindowAlignment, hull.end_offset()};
}

Siting::Mode mode_on(const Request& request, const Device& device, const Layout& layout) {
  const Hardware& hardware = device.hardware();
  if (request.choice->native && hardware.host_cores) return Siting::Mode::native;
  bool in_place = device.in_place();
  for (std::size_t m = 0; in_place && m < request.memory_count(); ++m) {
    const Allocation& allocation = request.allocation(m);
    // Only PoCL is known to use the host's memory for an image, and at any address.
    const bool tolerant = hardware.host_cores && hardware.compiles_at_launch;
    const Bytes alignment =
        tolerant || request.call.memories[m].indirect ? request.use(m).alignment : kWindowAlignment;
    in_place = reinterpret_cast<std::uintptr_t>(allocation.data()) % alignment == 0 &&
               (tolerant || !allocation.image());
    if (!hardware.host_cores && layout.verdict && layout.slabs > 1) {
      // Its atomics need not be atomic for the CPU, nor its stores leave their neighbours alone.
      in_place &=
          hardware.coherent && layout.verdict->travel[m].kind != kernels::Travel::Kind::combined;
    }
  }
  return in_place ? Siting::Mode::in_place : Siting::Mode::staged;
}

Siting site(const Request& request, const Device& device, const Layout& layout) {
  Siting siting{mode_on(request, device, layout), PerMemory<Bytes>(request.memory_count(), 0)};
  if (siting.mode == Siting::Mode::native) return siting;
  const DeviceMemory& memory = request.core.memories.memory(device.slot);
  const Bytes capacity = siting.staged() ? memory.capacity() : std::numeric_limits<Bytes>::max();
  const Bytes largest =
      siting.staged() ? memory.largest() : static_cast<Bytes>(device.hardware().max_allocation);
  Bytes total = 0;
  bool fits = true;
  for (std::size_t m = 0; m < request.memory_count(); ++m) {
    const Bytes size = request.use(m).touched ? request.allocation(m).size() : 0;
    total += size;
    fits &= size <= largest;
  }
  if (fits && total <= capacity) return siting;
  if (layout.verdict) {
    fit_windows(request, layout, capacity, largest, siting);
  } else {
    siting.objection = "it needs windows";
  }
  return siting;
}

Lease::Request lease_for(const Request& request, const PerMemory<Bytes>& windows,
                         std::size_t depth) {
  Lease::Request lease;
  for (std::size_t m = 0; m < request.memory_count(); ++m) {
    if (windows[m] > 0) {
      lease.windows.insert(lease.windows.end(), depth, windows[m]);
    } else if (request.use(m).touched) {
      lease.replicas.push_back(&request.allocation(m));
    }
  }
  return lease;
}

}  // namespace yoke::core
