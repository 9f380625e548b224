// What a piece may do to one allocation, and how bytes that several pieces write are joined.
#pragma once

#include "scheduler/region.hpp"

namespace yoke::scheduler {

struct Footprint {
  /// May be read, and may be written. An atomic does both.
  Region read;
  Region write;
  /// The part of `write` that needs no preloading: this piece certainly writes every byte, and no
  /// work-item of the whole launch may read it.
  Region overwritten;
};

/// `store` takes the elements that a device changed; the others are atomic operators.
enum class Combine {
  store,
  add,
  min_signed,
  min_unsigned,
  max_signed,
  max_unsigned,
  bit_and,
  bit_or,
  bit_xor
};

/// How copies of `region` that started equal are joined. Elements are `width` bytes (1, 2, 4 or
/// 8) and lie at multiples of `width` from `origin`.
struct MergeRule {
  Region region;
  Combine combine = Combine::store;
  Bytes width = 1;
  Bytes origin = 0;
};

}  // namespace yoke::scheduler
