// Random kernels that are free of races by construction.
#pragma once

#include "tests/runtime/generated/expression.hpp"

namespace generated {

/// Every kernel takes these buffers, and then an int that is added to each one's indices, p and q.
/// It only reads the first two. A work-item writes slots of `out` that are its own, and all share
/// `side` in a way that gives one result: atomics, a flag, or a slot for each work-group.
enum BufferRole { kA, kB, kOut, kSide, kBufferCount };

struct BufferUse {
  std::size_t element_bytes = 1;
  /// Between them, their bounds cover all accesses.
  std::vector<Expression> indices{};
};

struct Kernel {
  std::string name;
  std::string source;
  int dimensions = 1;
  /// If not, it may be launched with no local size.
  bool sees_groups = true;
  std::array<BufferUse, kBufferCount> buffers{};
};

Kernel random_kernel(Dice& dice, const std::string& name);

/// What a program of generated kernels starts with.
extern const char* const kPrelude;

}  // namespace generated
