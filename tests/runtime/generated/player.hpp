// Plays a sequence through Yoke and on one plain device, and compares every byte.
#pragma once

#include "tests/runtime/generated/sequence.hpp"
#include "tests/runtime/support/oracle.hpp"

namespace generated {

struct Outcome {
  /// Empty if all bytes agree.
  std::string difference;
  /// One for each launch.
  std::vector<yoke::Report> reports;
};

/// The bytes of a kernel's first buffer that a piece touches, true or not.
using Declaration = std::function<yoke::Elements(const yoke::Piece&)>;

/// `program` and `oracle` hold the sequence's kernels.
Outcome play(const Sequence& sequence, yoke::Runtime& runtime, const yoke::Program& program,
             const Oracle& oracle, const Declaration& declaration = {});

}  // namespace generated
