// Images as packed rows of pixels, and boxes of pixels as blocks of bytes.
#pragma once

#include "runtime/icd/memory.hpp"

namespace yoke::icd {

/// An origin and a region in pixels, checked against an image.
struct PixelBox {
  PixelBox(const _cl_mem& image, const std::size_t* origin, const std::size_t* region);

  /// Where the box starts among rows and slices of those pitches.
  Bytes offset(Bytes row_pitch, Bytes slice_pitch) const {
    return first[0] + first[1] * row_pitch + first[2] * slice_pitch;
  }

  /// In bytes, rows and slices.
  std::array<Bytes, 3> first{};
  core::Extent extent;
  core::Block block;
};

/// The slice pitch that the program is told of, for an image laid out as `block`.
std::size_t told_slice_pitch(const _cl_mem& image, const core::Block& block);

}  // namespace yoke::icd
