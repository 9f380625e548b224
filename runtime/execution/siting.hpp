// Where a launch's memories are while it runs on one device.
#pragma once

#include "runtime/execution/request.hpp"

namespace yoke::core {

struct Siting {
  enum class Mode { in_place, native, staged };
  Mode mode = Mode::staged;
  /// By memory: 0 if the device sees the whole allocation, or else the size of the windows
  /// through which pieces see their parts.
  PerMemory<Bytes> windows{};
  Slabs largest_piece = std::numeric_limits<Slabs>::max();
  /// Why the launch does not fit; empty if it does.
  std::string objection{};

  bool staged() const { return mode == Mode::staged; }
  bool windowed() const {
    return std::ranges::any_of(windows, [](Bytes size) { return size > 0; });
  }
  /// Where what the device writes to a memory ends up.
  Place place(std::size_t device, std::size_t memory) const {
    return staged() && windows[memory] == 0 ? device : kHost;
  }
};

/// Windows start at multiples of this, which keeps every pointer aligned.
inline constexpr Bytes kWindowAlignment = 4096;

/// The part of an allocation that a window for `footprint` covers.
Region window_for(const scheduler::Footprint& footprint);

Siting::Mode mode_on(const Request& request, const Device& device, const Layout& layout);
/// In the ideal layout, a launch that needs windows does not fit.
Siting site(const Request& request, const Device& device, const Layout& layout);

/// What a staged launch takes of the device's memory. Each windowed memory has `depth` windows.
Lease::Request lease_for(const Request& request, const PerMemory<Bytes>& windows,
                         std::size_t depth);

}  // namespace yoke::core
