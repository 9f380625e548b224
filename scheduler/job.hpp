// A launch as the scheduler sees it: a row of equal slabs, and what each device would pay for them.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <limits>

#include "scheduler/profile.hpp"

namespace yoke::scheduler {

using Seconds = double;
/// The thinnest slices into which a launch may be cut. A launch that runs whole is one slab.
using Slabs = std::uint64_t;
template <class T>
using PerDevice = boost::container::small_vector<T, 4>;

/// A set of devices, one bit each.
using Team = std::uint64_t;
inline constexpr std::size_t kMostDevices = 64;
constexpr Team only(std::size_t device) { return Team{1} << device; }
constexpr bool has(Team team, std::size_t device) { return (team & only(device)) != 0; }

struct DeviceCost {
  bool usable = true;
  /// Still building its program. It may join a launch, but nobody counts on it.
  bool late = false;
  /// It needs the host's cores, so it is slower in a team than alone.
  bool contends = false;
  /// Its transfers need those cores, to copy ordinary memory.
  bool copies = false;
  /// Arithmetic per second by the device's own account. It bounds the risk of a first piece and
  /// never sets a share.
  double peak = 1;
  /// How many slabs run at once; fewer take just as long.
  double width = 1;
  /// The most slabs that one piece may have, and the most worth moving in one step of a pipeline.
  Slabs largest_piece = std::numeric_limits<Slabs>::max();
  Slabs largest_transfer = std::numeric_limits<Slabs>::max();

  /// Work that is queued ahead.
  Seconds busy = 0;
  /// The round trip of an empty piece, and the cost of each further one.
  Seconds latency = 0;
  Seconds piece = 0;
  /// What the driver may spend compiling the kernel for the first piece.
  Seconds compile = 0;
  /// Transfers that every such launch pays: once, and for each slab.
  Seconds setup = 0;
  Seconds upload = 0;
  Seconds download = 0;

  /// Transfers of data that then stays on the device: once, and for each slab beyond those `held`.
  /// The cost is spread over the `horizon` of launches that are expected to use the data.
  Seconds move_setup = 0;
  Seconds move = 0;
  double held = 0;
  double horizon = 1;

  /// The kernel's time per slab; 0 until it has been measured.
  Seconds compute = 0;
  /// Whether `compute` is a hope, from a piece that was too short to tell.
  bool hoped = false;
  bool known() const { return compute > 0; }
};

struct Job {
  Slabs slabs = 1;
  double items = 1;
  /// Tells apart launches of one kernel and size whose data travels differently.
  std::uint32_t situation = 0;
  /// Whether later launches gain from finding the data where this one leaves it.
  bool data_stays = false;
  /// The cost of running in pieces at all, which takes other threads.
  Seconds handoff = 0;
  PerDevice<DeviceCost> devices;
  Profile profile{};

  /// What the first launch in a new way may lose to cold caches and sleeping threads.
  Seconds cold_start() const { return 10 * handoff; }
  /// `share` as a threshold among these devices: many small ones add up.
  double among_many(double share) const {
    return share * std::min(16 / static_cast<double>(devices.size()), 1.0);
  }
};

/// What one device did in a launch.
struct Usage {
  struct Piece {
    Span span;
    /// The kernel's time by the device's clock; 0 if it was not timed.
    Seconds kernel = 0;
  };
  boost::container::small_vector<Piece, 1> pieces;
  /// When its last piece was over, from the start of the launch.
  Seconds finish = 0;

  Slabs slabs() const {
    Slabs total = 0;
    for (const Piece& piece : pieces) total += piece.span.size();
    return total;
  }
};

}  // namespace yoke::scheduler
