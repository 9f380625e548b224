// Which memories hold the current value of each byte of one allocation.
#pragma once

#include "scheduler/job.hpp"
#include "scheduler/region.hpp"

namespace yoke::scheduler {

/// A device's private memory, by the device's number, or the host's.
using Place = std::size_t;
inline constexpr Place kHost = kMostDevices;

/// A byte that no place holds is lost.
class Ownership {
 public:
  /// The host holds everything at first. `blank` says that it is all zeros.
  Ownership(std::size_t devices, Bytes size, bool blank)
      : host_(0, size), blank_(0, blank ? size : 0), devices_(devices) {}

  const Region& held(Place place) const { return place == kHost ? host_ : devices_[place]; }
  Region anywhere() const {
    Region all = host_;
    for (const Region& region : devices_) all |= region;
    return all;
  }
  /// Zeros that nobody has written, which a device can make for itself.
  const Region& blank() const { return blank_; }

  void copied(Place to, const Region& region) { at(to) |= region; }
  void dropped(Place from, const Region& region) { remove(at(from), region); }

  void wrote(Place place, const Region& region) {
    if (place != kHost) remove(host_, region);
    for (Place other = 0; other < devices_.size(); ++other) {
      if (other != place) remove(devices_[other], region);
    }
    remove(blank_, region);
    // Knowing of zeros only saves uploads, and is not worth a long list.
    if (!blank_.solid() && blank_.complexity() > 64) blank_ = {};
    if (!held(place).contains(region)) copied(place, region);
  }

  void lost(const Region& region) {
    wrote(kHost, region);
    dropped(kHost, region);
  }

 private:
  Region& at(Place place) { return place == kHost ? host_ : devices_[place]; }
  static void remove(Region& from, const Region& region) {
    if (!from.empty()) from -= region;
  }

  Region host_;
  Region blank_;
  PerDevice<Region> devices_;
};

}  // namespace yoke::scheduler
