// The bytes that the pieces of one launch write, and how they become one result.
#pragma once

#include <deque>

#include "runtime/execution/siting.hpp"
#include "scheduler/write_ledger.hpp"

namespace yoke::core {

/// What one piece does with one memory.
struct Claim {
  scheduler::Footprint footprint;
  scheduler::WriteClaim writes;
  /// To come from wherever the bytes are, and from the snapshot.
  Region load;
  Region preload;
  /// To go to the host as soon as the kernel is over.
  Region send;
  /// Where a window's contested bytes go, since the window does not last.
  HostMemory copy;
};

struct PieceClaims {
  std::size_t device = 0;
  Span slabs;
  PerMemory<Claim> claims;
  /// Whether it can run again after it has run, because the old values that it needs survive.
  bool repeatable = true;
  /// Cleared when its work is given up.
  bool counts = true;
  /// Whether its kernel was enqueued, and whether all went well.
  bool ran = false;
  bool finished = false;
};

/// Thread-safe, though commit() and the rest that follow it need all pieces to have landed.
class Results {
 public:
  Results(const Request& request, const scheduler::PerDevice<Siting>& sitings, Team team);

  /// Works out what a piece must load and may keep, and takes the snapshot that it needs.
  PieceClaims& claim(std::size_t device, Span slabs, Fetched& fetched);
  std::byte* snapshot(std::size_t memory) const { return memories_[memory].snapshot.data(); }

  /// Gives up what a failed device may have spoilt: its unfinished pieces, and finished ones whose
  /// results are still in its memory if that cannot be trusted. Returns the finished ones. Throws
  /// if one cannot run again.
  std::vector<Span> forfeit(std::size_t device, bool kernel_may_have_run);
  /// The rest of the launch runs on `device`.
  void continue_on(std::size_t device);

  /// Merges what was contested, and records who holds the result.
  void commit(Fetched& fetched);

 private:
  struct Memory {
    scheduler::WriteLedger ledger;
    HostMemory snapshot;
    /// By device: all that its pieces may have written, which no later load may overwrite, and the
    /// contested part of that.
    scheduler::PerDevice<Region> touched;
    scheduler::PerDevice<Region> contested;
  };

  void claim_memory(PieceClaims& piece, std::size_t memory, const scheduler::Footprint& others,
                    Fetched& fetched);
  void merge_memory(std::size_t memory, Fetched& fetched);

  const Request& request_;
  const scheduler::PerDevice<Siting>& sitings_;
  /// Whether the pieces are in more than one memory.
  bool merging_ = false;

  /// Guards all below.
  std::mutex mutex_;
  std::vector<Memory> memories_;
  std::deque<PieceClaims> pieces_;
};

}  // namespace yoke::core
