// YOKE_FUZZ_SECONDS makes each case run that long, and YOKE_TEST_SEED sets its first round's seed.
#pragma once

#include <chrono>
#include <cstdlib>

#include "tests/fuzz/mutator.hpp"
#include "tests/support/catch.hpp"

namespace fuzz {

inline std::uint64_t from_environment(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text ? std::stoull(text) : otherwise;
}

/// Plays at least `rounds` rounds, each of which tells whether the reader took its input. A fuzzer
/// whose inputs are all refused, or all taken, would show little.
template <class Round>
void campaign(std::uint64_t rounds, Round round) {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::seconds(from_environment("YOKE_FUZZ_SECONDS", 0));
  const std::uint64_t first = from_environment("YOKE_TEST_SEED", 1);
  std::uint64_t played = 0, taken = 0;
  for (; played < rounds || Clock::now() < end; ++played) {
    INFO("YOKE_TEST_SEED=" << first + played);
    Mutator mutator(first + played);
    bool took = false;
    REQUIRE_NOTHROW(took = round(mutator));
    taken += took;
  }
  WARN(taken << " of " << played << " inputs were taken");
  CHECK(taken > 0);
  CHECK(taken < played);
}

/// Catch's own assertions may not nest, and a round runs inside one.
inline void ensure(bool condition, const char* what) {
  if (!condition) throw std::logic_error(std::string("it is not true that ") + what);
}

}  // namespace fuzz
