#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace generated {

/// Random choices that are the same for a seed with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  /// From `low` to `high`, both included.
  int between(int low, int high) { return low + static_cast<int>(bits() % (high - low + 1)); }
  bool one_in(int chances) { return between(1, chances) == 1; }

  template <class Choices>
  auto among(const Choices& choices) {
    return *std::next(std::begin(choices), between(0, static_cast<int>(std::size(choices)) - 1));
  }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return among<std::initializer_list<T>>(choices);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace generated
