// Seeded damage to inputs that were well formed.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace fuzz {

class Mutator {
 public:
  explicit Mutator(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  template <class Range>
  const auto& pick(const Range& range) {
    return *std::next(std::begin(range), below(std::size(range)));
  }

  /// A few changes to any bytes. Most are to single bits and short runs.
  std::string bytes(std::string input);
  /// As bytes(), but often swaps a number for an awkward one, which keeps the syntax.
  std::string text(std::string input);
  /// Changes what kernels::pack() wrote and seals it again, so that it gets past the checksum.
  std::string archive(const std::string& input);

 private:
  /// From 1 to 16, and mostly few.
  std::size_t changes();
  std::int64_t near_or_awkward(std::int64_t number);
  /// Removes, repeats or moves a short run.
  template <class Sequence>
  void rearrange(Sequence& sequence);

  std::mt19937_64 engine_;
};

}  // namespace fuzz
