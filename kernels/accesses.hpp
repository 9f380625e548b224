// A kernel's memory accesses in symbolic form: the helper writes it, and evaluation/ reads it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "scheduler/footprint.hpp"

namespace yoke::kernels {

/// An index into Accesses::nodes. Node 0 is the constant 0, and fills unused operands.
using NodeId = std::uint32_t;

/// Limits that bound the time and the stack that an evaluation takes.
constexpr std::size_t kMaxNodes = 1 << 15;
constexpr unsigned kMaxNodeDepth = 128;
constexpr unsigned kMaxScopeDepth = 64;

/// With operands a, b and c. A value is only known modulo 2^(the width of its type) until it passes
/// through `as_signed` or `as_unsigned`, so truncation needs no node. Comparisons, divisions, right
/// shifts, `bit_and`, `minimum` and `maximum` take operands that have passed through one.
enum class Op : std::uint8_t {
  constant,     ///< `value`
  argument,     ///< `bits` bits at byte `value` of the by-value parameter `index`
  image_shape,  ///< the ImageField `value` of the parameter `index`
  global_id,    ///< this and the next six are along the dimension `index`
  local_id,
  group_id,
  global_size,
  local_size,
  group_count,
  global_offset,
  dimensions,
  unknown,  ///< some value from b to c; a is the counter of the loop in which it varies
  each,     ///< every value from 0 to a - 1
  counter,  ///< the iterations that a loop has completed
  last,     ///< the counter's value when a loop ends; its operands are those of `loop`
  add,
  subtract,
  multiply,
  divide,  ///< rounds towards zero
  remainder,
  shift_left,
  shift_right,  ///< rounds down
  bit_and,
  minimum,
  maximum,
  as_signed,  ///< the low `bits` bits of a
  as_unsigned,
  select,  ///< b if the condition a holds, else c
  less,    ///< this and the next three are conditions
  equal,
  negation,
  loop,  ///< any iteration of the counter a, which goes on only while all of the list b holds; the
         ///< list c has the parts of b that do not change, and `value` has LoopTraits
  list,  ///< a, and then the list b; node 0 is the empty list
};

enum class ImageField { width, height, depth, pixel_bytes, row_pitch, slice_pitch };

struct LoopTraits {
  /// Nothing but its conditions ends the loop.
  static constexpr std::int64_t kComplete = 1;
  /// Every access in the loop comes after that iteration's conditions.
  static constexpr std::int64_t kTestsFirst = 2;
  /// Something doubles or halves in each iteration.
  static constexpr std::int64_t kGeometric = 4;
};

struct Node {
  Op op = Op::constant;
  std::uint8_t bits = 64;
  /// Also tells apart the unknowns, counters and `each`es that are otherwise alike.
  std::uint32_t index = 0;
  std::int64_t value = 0;
  /// Earlier nodes.
  std::array<NodeId, 3> operands{};

  auto operator<=>(const Node&) const = default;
};

struct Access {
  enum class Kind : std::uint8_t {
    read,
    write,
    accumulate,  ///< an atomic with the operator `combine`, whose result is unused
    exchange,    ///< any other atomic
  };

  Kind kind = Kind::read;
  scheduler::Combine combine = scheduler::Combine::store;
  std::uint32_t parameter = 0;
  /// The offset from the argument's start, and how many bytes are touched there.
  NodeId address = 0;
  std::uint32_t bytes = 1;
  /// A write changes whole aligned elements of this size; 0 stands for an image's pixel.
  std::uint8_t width = 1;
  /// Whether the access counts towards what may be touched, and towards what certainly is written.
  /// The two differ where a condition depends on data.
  bool possible = true;
  bool certain = false;
  bool data_dependent = false;
  /// Whether a loop that repeats this read may end because of what it reads.
  bool steers_loop = false;
  /// "file:line".
  std::string where{};

  bool reads() const { return kind != Kind::write; }
  bool writes() const { return kind != Kind::read; }
};

/// The accesses that happen under a condition, and under those of the enclosing scopes.
struct Scope {
  /// Node 0 in the outermost scope.
  NodeId condition = 0;
  std::vector<Access> accesses;
  std::vector<Scope> scopes;
};

struct Accesses {
  std::vector<Node> nodes;
  Scope body;
  /// Why no launch may be split, as "file:line: cause"; usually empty.
  std::string whole_because;
  /// The first volatile access, atomic or fence on global memory, as "a fence (file:line)".
  std::string synchronises;
};

}  // namespace yoke::kernels
