// Copies and fills, in order with all other work on the same bytes. They take the elements from
// wherever they are, and do not bring them to the host on the way.
#pragma once

#include <ranges>
#include <yoke/event.hpp>
#include <yoke/rectangle.hpp>

namespace yoke {
namespace detail {

YOKE_API Event copy(const Patch& from, const Patch& to, std::size_t element_bytes);
YOKE_API Event copy_in(const void* from, std::size_t count, const Patch& to,
                       std::size_t element_bytes);
YOKE_API Event copy_out(const Patch& from, void* to, std::size_t count, std::size_t element_bytes);
YOKE_API Event fill(const Patch& to, std::span<const std::byte> value);

template <class T>
Patch patch_of(const Buffer<T>& buffer) {
  return {buffer.untyped(), {buffer.untyped().bytes}};
}
template <class T>
const Patch& patch_of(const Rectangle<T>& rectangle) {
  return rectangle.untyped();
}

template <class Memory>
concept Owned = requires(const Memory& memory) { detail::patch_of(memory); };

template <class Range, class T>
concept RangeOf = std::ranges::contiguous_range<Range> && std::ranges::borrowed_range<Range> &&
                  std::same_as<std::ranges::range_value_t<Range>, T>;

}  // namespace detail

/// Each end is a Buffer or a Rectangle, and they have equally many elements. Two rectangles have
/// one shape, and the ends do not overlap.
template <template <class> class From, template <class> class To, class T>
  requires detail::Owned<From<T>> && detail::Owned<To<T>>
Event copy(const From<T>& from, const To<T>& to) {
  return detail::copy(detail::patch_of(from), detail::patch_of(to), sizeof(T));
}

/// From and to the caller's memory, which holds a rectangle's rows without gaps.
template <template <class> class To, class T, detail::RangeOf<T> Range>
  requires detail::Owned<To<T>>
Launch copy(Range&& from, const To<T>& to) {
  return Launch(detail::copy_in(std::ranges::data(from), std::ranges::size(from),
                                detail::patch_of(to), sizeof(T)));
}
template <template <class> class From, class T, detail::RangeOf<T> Range>
  requires detail::Owned<From<T>> && std::ranges::output_range<Range, T>
Launch copy(const From<T>& from, Range&& to) {
  return Launch(detail::copy_out(detail::patch_of(from), std::ranges::data(to),
                                 std::ranges::size(to), sizeof(T)));
}

template <template <class> class To, class T>
  requires detail::Owned<To<T>>
Event fill(const To<T>& to, const std::type_identity_t<T>& value) {
  return detail::fill(detail::patch_of(to), std::as_bytes(std::span(&value, 1)));
}

}  // namespace yoke
