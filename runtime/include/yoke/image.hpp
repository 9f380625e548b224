#pragma once

#include <yoke/detail/argument.hpp>
#include <yoke/rectangle.hpp>

namespace yoke {

enum class Channels { r, a, rg, rgba, bgra, intensity, luminance };

/// Kernels see `unorm` as floats from 0 to 1, and `snorm` from -1 to 1.
enum class ChannelType {
  unorm8,
  unorm16,
  snorm8,
  snorm16,
  uint8,
  uint16,
  uint32,
  int8,
  int16,
  int32,
  float16,
  float32
};

struct ImageFormat {
  Channels channels = Channels::rgba;
  ChannelType type = ChannelType::unorm8;
};

/// An argument for `image1d_t` to `image3d_t` and the two array types. Like a Buffer, it belongs to
/// the runtime, starts as zeros, and shares its pixels with its copies.
template <class Pixel>
class Image {
 public:
  Image() = default;
  Image(detail::Slice slice, const Sizes& size, ImageFormat format)
      : slice_(std::move(slice)), format_(format) {
    for (unsigned d = 0; d < size_.size(); ++d) size_[d] = d < size.count ? size.values[d] : 1;
  }

  std::size_t width() const { return size_[0]; }
  std::size_t height() const { return size_[1]; }
  std::size_t depth() const { return size_[2]; }
  ImageFormat format() const { return format_; }

  /// The pixels, row after row, for views, copies, fills and host tasks. Kernels cannot take them
  /// in this form.
  Buffer<Pixel> pixels() const {
    return Buffer<Pixel>(slice_).restricted({.kernels = Permit::none});
  }
  /// Part of the plane `z`.
  Rectangle<Pixel> rectangle(const Area& area, Size z = 0) const {
    const std::size_t plane = width() * height();
    return {pixels().slice(std::min(z.value, depth()) * plane, plane), width(), area};
  }

  detail::Argument as_argument() const {
    return {.kind = detail::Argument::Kind::image, .slice = &slice_};
  }

 private:
  detail::Slice slice_;
  std::array<std::size_t, 3> size_{};
  ImageFormat format_;
};

}  // namespace yoke
