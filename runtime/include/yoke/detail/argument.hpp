// Turns typed launch arguments into the untyped form that the core checks and copies.
#pragma once

#include <numeric>
#include <ranges>
#include <yoke/access.hpp>
#include <yoke/buffer.hpp>
#include <yoke/reduction.hpp>

namespace yoke::detail {

struct ElementType {
  /// `raw` is std::byte, which stands for any type.
  enum class Kind { signed_integer, unsigned_integer, floating, raw, other };
  Kind kind = Kind::other;
  std::size_t bytes = 0;
};

template <class T>
constexpr ElementType element_type() {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                "a kernel takes numbers, plain structs, contiguous ranges of them, and Buffers; "
                "wrap a pointer in a std::span");
  using Kind = ElementType::Kind;
  return {std::is_same_v<T, std::byte>  ? Kind::raw
          : std::is_floating_point_v<T> ? Kind::floating
          : std::is_signed_v<T>         ? Kind::signed_integer
          : std::is_unsigned_v<T>       ? Kind::unsigned_integer
                                        : Kind::other,
          sizeof(T)};
}

/// Folds an array of partial results into the user's variable.
using Fold = std::function<void(const void* partials, std::size_t count)>;

/// Points at the user's objects, so it is valid only during the call to launch.
struct Argument {
  enum class Kind { value, range, buffer, local, null, reduction, image, sampler, pipe };
  Kind kind = Kind::null;
  ElementType element{};
  /// A value, a range, a reduction's identity, or a sampler as a uint32 of CLK_* bits.
  const void* data = nullptr;
  std::size_t bytes = 0;
  bool is_const = false;
  const Slice* slice = nullptr;
  const Declaration* declaration = nullptr;
  /// A reduction's fold, and the variable that it sets.
  Fold fold{};
  const void* result = nullptr;
};

template <class T, template <class> class Template>
inline constexpr bool kIs = false;
template <class T, template <class> class Template>
inline constexpr bool kIs<Template<T>, Template> = true;

/// A temporary std::array is a value, such as a float4; nothing could wait for its memory.
template <class T>
inline constexpr bool kTemporaryArray = false;
template <class T, std::size_t N>
inline constexpr bool kTemporaryArray<std::array<T, N>> = true;

/// Whether a launch with an argument of forwarded type T uses the caller's memory.
template <class T>
constexpr bool borrows() {
  using Plain = std::remove_cvref_t<T>;
  if constexpr (kIs<Plain, Declared>) {
    return borrows<decltype(Plain::memory)>();
  } else {
    return kIs<Plain, Reduction> || (std::ranges::range<T> && !kTemporaryArray<T>);
  }
}

/// Whether an argument of forwarded type T stays valid after the call to launch.
template <class T>
constexpr bool outlives_call() {
  using Plain = std::remove_cvref_t<T>;
  if constexpr (kIs<Plain, Declared>) {
    return outlives_call<decltype(Plain::memory)>();
  } else {
    return !std::ranges::range<T> || std::ranges::borrowed_range<T> || kTemporaryArray<T>;
  }
}

template <class T>
Argument argument(std::remove_reference_t<T>& object) {
  using Plain = std::remove_cvref_t<T>;
  using Kind = Argument::Kind;
  if constexpr (kIs<Plain, Declared>) {
    Argument result = argument<decltype((object.memory))>(object.memory);
    result.declaration = &object.declaration;
    return result;
  } else if constexpr (kIs<Plain, Buffer>) {
    using Element = std::remove_cvref_t<decltype(object.read()[0])>;
    return {.kind = Kind::buffer, .element = element_type<Element>(), .slice = &object.untyped()};
  } else if constexpr (kIs<Plain, Local>) {
    return []<class Element>(const Local<Element>& local) {
      return Argument{.kind = Kind::local,
                      .element = element_type<Element>(),
                      .bytes = local.count * sizeof(Element)};
    }(object);
  } else if constexpr (kIs<Plain, Reduction>) {
    using Element = decltype(Plain::identity);
    return {.kind = Kind::reduction,
            .element = element_type<Element>(),
            .data = &object.identity,
            .bytes = sizeof(Element),
            .fold =
                [object](const void* partials, std::size_t count) {
                  const auto* first = static_cast<const Element*>(partials);
                  object.result =
                      std::accumulate(first, first + count, object.identity, object.operation);
                },
            .result = &object.result};
  } else if constexpr (requires { object.as_argument(); }) {
    return object.as_argument();
  } else if constexpr (std::is_null_pointer_v<Plain>) {
    return {};
  } else if constexpr (borrows<T>()) {
    static_assert(std::ranges::contiguous_range<T>,
                  "a range argument must be contiguous; pass a Buffer itself, not its view");
    using Element = std::remove_reference_t<std::ranges::range_reference_t<T>>;
    return {.kind = Kind::range,
            .element = element_type<std::remove_cv_t<Element>>(),
            .data = std::ranges::data(object),
            .bytes = std::ranges::size(object) * sizeof(Element),
            .is_const = std::is_const_v<Element>};
  } else {
    return {.kind = Kind::value,
            .element = element_type<Plain>(),
            .data = &object,
            .bytes = sizeof(Plain)};
  }
}

}  // namespace yoke::detail
