// Who may have written which bytes of one allocation, as the pieces of a split launch are dealt.
#pragma once

#include "scheduler/footprint.hpp"

namespace yoke::scheduler {

/// How the bytes that a piece may write get into the result.
struct WriteClaim {
  /// No other piece writes these, so this piece's copy is the result.
  Region own;
  /// Other pieces may write these too. Every copy starts from one snapshot, and they are merged.
  Region contested;
  /// The part of `contested` that is not in the snapshot yet.
  Region unsnapped;
};

/// Footprints over-approximate and need not grow with their box, so one piece may see a byte as
/// contested that another can prove to be its own. The proof wins.
class WriteLedger {
 public:
  /// `others` is all that the rest of the launch may write.
  WriteClaim claim(const Region& write, const Region& others) {
    const Region open = write - owned_;
    WriteClaim result{open - others, open & others, {}};
    result.unsnapped = result.contested - snapped_;
    owned_ |= result.own;
    snapped_ |= result.unsnapped;
    return result;
  }

  /// Takes back the claim of a piece that will run again elsewhere.
  void release(const WriteClaim& claim) { owned_ -= claim.own; }

  /// The next contested claims start a new snapshot.
  void forget_snapshot() { snapped_ = {}; }

  /// The part of `contested` that no piece has proved its own.
  Region to_merge(const Region& contested) const { return contested - owned_; }

 private:
  Region owned_;
  Region snapped_;
};

}  // namespace yoke::scheduler
