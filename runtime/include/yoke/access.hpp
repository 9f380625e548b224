// Declared access: what the user knows about an argument and the kernel's code does not show.
// A declaration is a promise. It can only narrow what the analysis finds.
#pragma once

#include <functional>
#include <type_traits>
#include <variant>
#include <yoke/range.hpp>

namespace yoke {

/// A half-open range of an argument's elements.
struct Elements {
  Size begin;
  Size end;
};

namespace detail {

struct Everything {};
struct Neighbourhood {
  std::size_t radius;
  std::size_t elements_per_item;
};
using Declaration = std::variant<Everything, Neighbourhood, std::function<Elements(const Piece&)>>;

}  // namespace detail

/// A Buffer or range with a declaration, to pass to a launch in its place.
template <class Memory>
struct Declared {
  Memory memory;
  detail::Declaration declaration;
};

/// Each work-item touches only its own `elements_per_item` elements: those at its global id, in
/// a row-major array as wide and high as the launch.
template <class Memory>
Declared<Memory> one_to_one(Memory&& memory, Size elements_per_item = 1) {
  return {std::forward<Memory>(memory), detail::Neighbourhood{0, elements_per_item}};
}

/// As one_to_one, and also the elements of work-items up to `radius` away in every dimension.
template <class Memory>
Declared<Memory> halo(Memory&& memory, Size radius, Size elements_per_item = 1) {
  return {std::forward<Memory>(memory), detail::Neighbourhood{radius, elements_per_item}};
}

/// Any work-item may touch any element, which leaves the decision to the analysis.
template <class Memory>
Declared<Memory> all(Memory&& memory) {
  return {std::forward<Memory>(memory), detail::Everything{}};
}

/// A piece touches only the elements that `elements` returns for it. The function is called from
/// several threads until the launch completes.
template <class Memory>
Declared<Memory> by_piece(Memory&& memory, std::function<Elements(const Piece&)> elements) {
  return {std::forward<Memory>(memory), std::move(elements)};
}

}  // namespace yoke
