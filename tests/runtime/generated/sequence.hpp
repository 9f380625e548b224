// Random sequences of launches and host accesses on a few shared allocations.
#pragma once

#include <variant>
#include <yoke/range.hpp>

#include "tests/runtime/generated/kernel.hpp"

namespace generated {

/// Some bytes of one allocation.
struct Place {
  std::size_t end() const { return offset + bytes; }

  int allocation = 0;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

struct LaunchStep {
  yoke::NDRange range() const;

  const Kernel* kernel = nullptr;
  Shape shape{};
  bool has_local_size = true;
  std::string policy{};
  /// What a kernel writes overlaps none of its other buffers.
  std::array<Place, kBufferCount> places{};
  std::array<int, kBufferCount> origins{};
};

struct HostStep {
  enum class Kind { read, write, modify };
  Kind kind;
  Place place;
};

struct Allocation {
  enum class Kind { vector, pinned_vector, buffer, untouched_buffer };
  Kind kind = Kind::vector;
  std::size_t bytes = 1;
};

struct Sequence {
  std::array<Allocation, 4> allocations{};
  std::vector<std::variant<LaunchStep, HostStep>> steps{};
  std::uint64_t data_seed = 0;
};

/// A launch whose buffers are just large enough, and lie in `sequence`'s allocations, which grow.
LaunchStep place_launch(Dice& dice, const Kernel& kernel, const Shape& shape, Sequence& sequence);

Sequence random_sequence(Dice& dice, const std::vector<Kernel>& kernels, int devices);

/// All that it takes to reproduce the sequence by hand.
std::string describe(const Sequence& sequence);

}  // namespace generated
