#include "runtime/execution/results.hpp"

#include <bit>

#include "runtime/memory/merge.hpp"

namespace yoke::core {

Results::Results(const Request& request, const scheduler::PerDevice<Siting>& sitings, Team team)
    : request_(request), sitings_(sitings), memories_(request.memory_count()) {
  for (std::size_t d = 0; d < sitings.size(); ++d) {
    merging_ |= scheduler::has(team, d) && sitings[d].staged() &&
                (!std::has_single_bit(team) || sitings[d].windowed());
  }
  for (Memory& memory : memories_) {
    memory.touched.resize(sitings.size());
    memory.contested.resize(sitings.size());
  }
}

PieceClaims& Results::claim(std::size_t device, Span slabs, Fetched& fetched) {
  Shape& shape = *request_.shape;
  kernels::Footprints own = shape.footprints(slabs);
  const kernels::Footprints before = shape.footprints({0, slabs.begin});
  const kernels::Footprints after = shape.footprints({slabs.end, shape.layout().slabs});

  const std::lock_guard lock(mutex_);
  PieceClaims& piece = pieces_.emplace_back();
  piece.device = device;
  piece.slabs = slabs;
  piece.claims.resize(memories_.size());
  for (std::size_t m = 0; m < memories_.size(); ++m) {
    Claim& claim = piece.claims[m];
    claim.footprint = std::move(own[m]);
    if (claim.footprint.write.empty()) {
      claim.load = claim.footprint.read - memories_[m].touched[device];
    } else {
      claim_memory(piece, m, {before[m].read | after[m].read, before[m].write | after[m].write, {}},
                   fetched);
    }
  }
  return piece;
}

void Results::claim_memory(PieceClaims& piece, std::size_t memory,
                           const scheduler::Footprint& others, Fetched& fetched) {
  Memory& state = memories_[memory];
  Allocation& allocation = request_.allocation(memory);
  Claim& claim = piece.claims[memory];
  const Siting& siting = sitings_[piece.device];
  const bool windowed = siting.staged() && siting.windows[memory] > 0;
  const auto& [own, contested, unsnapped] = claim.writes =
      state.ledger.claim(claim.footprint.write, others.write);
  const Region changing = (own - claim.footprint.overwritten) | contested;

  if (merging_ && !unsnapped.empty()) {
    if (!state.snapshot.data()) state.snapshot = HostMemory(allocation.size());
    allocation.fetch(unsnapped, &fetched);
    copy_region(request_.core.threads, state.snapshot.data(), allocation.data(), unsnapped);
  }
  Region& touched = state.touched[piece.device];
  Region& known_contested = state.contested[piece.device];
  if (merging_ && siting.staged()) claim.preload = contested - known_contested;
  claim.load = (claim.footprint.read | changing) - touched - claim.preload;
  if (windowed) {
    claim.send = own;
    if (!contested.empty()) claim.copy = HostMemory(allocation.size());
  } else {
    touched |= own | contested;
    known_contested |= contested;
    // What another piece may read stays as it was at home, for that piece to load.
    if (siting.staged() && request_.wanted(memory) == scheduler::Habit::Wanted::yes) {
      claim.send = own - others.read;
    }
  }
  // Nobody needs the old bytes under the new ones, and nobody may bring them home any more.
  allocation.wrote(kHost, (siting.staged() ? claim.send : own) & claim.footprint.overwritten);
  piece.repeatable &= siting.staged() ? !claim.send.intersects(changing) &&
                                            allocation.missing(kHost, changing).empty()
                                      : changing.empty();
}

std::vector<Span> Results::forfeit(std::size_t device, bool kernel_may_have_run) {
  const std::lock_guard lock(mutex_);
  const Siting& siting = sitings_[device];
  const bool broken = request_.core.devices[device]->broken();
  const bool has_contested =
      std::ranges::any_of(memories_, [&](const Memory& m) { return !m.contested[device].empty(); });
  // One copy of the contested bytes holds the work of all its pieces, good and bad.
  const bool distrusted =
      siting.staged() && (broken || (has_contested && (kernel_may_have_run || !merging_)));
  std::vector<Span> forfeited;
  for (PieceClaims& piece : pieces_) {
    if (piece.device != device || !piece.counts) continue;
    const bool all_home = std::ranges::all_of(piece.claims, [](const Claim& claim) {
      return claim.send.contains(claim.writes.own) &&
             (claim.writes.contested.empty() || claim.copy.data());
    });
    if (piece.finished && (!distrusted || all_home)) continue;
    if (piece.ran && !piece.repeatable)
      throw DeviceError("a piece may have changed its own input, so it cannot run again");
    piece.counts = false;
    if (piece.finished) forfeited.push_back(piece.slabs);
    for (std::size_t m = 0; m < memories_.size(); ++m) {
      const scheduler::WriteClaim& writes = piece.claims[m].writes;
      memories_[m].ledger.release(writes);
      if (!piece.ran || !siting.staged()) continue;
      request_.allocation(m).with_state([&](scheduler::Ownership& ownership, auto&) {
        ownership.dropped(device, writes.own | writes.contested);
      });
    }
  }
  for (std::size_t m = 0; m < memories_.size(); ++m) {
    Region& contested = memories_[m].contested[device] = {};
    for (const PieceClaims& piece : pieces_) {
      if (piece.device == device && piece.counts && !piece.claims[m].copy.data())
        contested |= piece.claims[m].writes.contested;
    }
  }
  return forfeited;
}

void Results::continue_on(std::size_t device) {
  const std::lock_guard lock(mutex_);
  if (merging_) return;
  // So far the host's memory has had all the results, so it can serve as the start of the rest.
  merging_ = sitings_[device].staged();
  for (Memory& memory : memories_) memory.ledger.forget_snapshot();
}

void Results::merge_memory(std::size_t memory, Fetched& fetched) {
  Memory& state = memories_[memory];
  Allocation& allocation = request_.allocation(memory);
  Core& core = request_.core;
  Region merged;
  const auto merge_copy = [&](const HostMemory& copy, const Region& region) {
    const Seconds start = now();
    merge(core.threads, allocation.data(), state.snapshot.data(), copy.data(), region,
          request_.shape->layout().verdict->travel[memory].rules);
    core.trace.host("merge", start);
    merged |= region;
  };
  HostMemory copy;
  for (std::size_t d = 0; d < sitings_.size(); ++d) {
    const Region region = state.ledger.to_merge(state.contested[d]);
    if (region.empty()) continue;
    if (!sitings_[d].staged()) {
      merged |= region;
    } else if (!merging_) {
      allocation.wrote(d, region);
    } else {
      if (!copy.data()) copy = HostMemory(allocation.size());
      core.trace.transfers(
          d, Trace::Queue::download, "merge",
          core.memories.link(d).download_now({copy.data()}, allocation.device_side(d), region));
      fetched[d] += region.bytes();
      merge_copy(copy, region);
    }
  }
  for (const PieceClaims& piece : pieces_) {
    const Claim& claim = piece.claims[memory];
    if (piece.counts && claim.copy.data())
      merge_copy(claim.copy, state.ledger.to_merge(claim.writes.contested));
  }
  allocation.wrote(kHost, merged);
}

void Results::commit(Fetched& fetched) {
  const std::lock_guard lock(mutex_);
  for (std::size_t m = 0; m < memories_.size(); ++m) {
    if (request_.use(m).write_bytes == 0) continue;
    Allocation& allocation = request_.allocation(m);
    merge_memory(m, fetched);
    scheduler::PerDevice<Region> own(sitings_.size());
    Region sent;
    for (const PieceClaims& piece : pieces_) {
      if (!piece.counts) continue;
      own[piece.device] |= piece.claims[m].writes.own;
      sent |= piece.claims[m].send;
    }
    for (std::size_t d = 0; d < own.size(); ++d) {
      if (!own[d].empty()) allocation.wrote(sitings_[d].place(d, m), own[d]);
    }
    allocation.with_state(
        [&](scheduler::Ownership& ownership, auto&) { ownership.copied(kHost, sent); });
  }
}

}  // namespace yoke::core
