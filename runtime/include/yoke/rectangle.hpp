// Rectangles within a Buffer that holds rows of elements.
#pragma once

#include <yoke/buffer.hpp>

namespace yoke {

/// In elements and rows.
struct Area {
  Size x = 0;
  Size y = 0;
  Size width = 0;
  Size height = 0;
};

namespace detail {

/// The slice reaches from the first element to the last.
struct Patch {
  Slice slice;
  Rows rows;
};

YOKE_API Patch sub_patch(const Slice& slice, std::size_t pitch, const Area& area,
                         std::size_t element_bytes);

}  // namespace detail

/// As View, for a rectangle. Coordinates count from its own corner.
template <class T>
class RectangleView {
 public:
  RectangleView(const detail::Patch& patch, detail::Mode mode)
      : hold_(patch.slice, patch.rows, mode), rows_(patch.rows) {}

  std::size_t width() const { return rows_.width / sizeof(T); }
  std::size_t height() const { return rows_.count; }
  T& operator()(std::size_t x, std::size_t y) const { return row(y)[x]; }

  /// Valid while this view lives.
  std::span<T> row(std::size_t y) const& {
    return {static_cast<T*>(hold_.data()) + y * (rows_.pitch / sizeof(T)), width()};
  }
  std::span<T> row(std::size_t y) const&& = delete;

 private:
  detail::HostHold hold_;
  detail::Rows rows_;
};

/// An area of a Buffer whose rows have `pitch` elements. Its views, copies and fills move only the
/// elements inside it.
template <class T>
class Rectangle {
 public:
  Rectangle(const Buffer<T>& buffer, Size pitch, const Area& area)
      : patch_(detail::sub_patch(buffer.untyped(), pitch, area, sizeof(T))) {}

  RectangleView<const T> read() const { return {patch_, detail::Mode::read}; }
  RectangleView<T> write() const { return {patch_, detail::Mode::write}; }
  RectangleView<T> modify() const { return {patch_, detail::Mode::modify}; }

  const detail::Patch& untyped() const { return patch_; }

 private:
  detail::Patch patch_;
};

}  // namespace yoke
