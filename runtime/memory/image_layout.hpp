// An image as packed rows of pixels in an allocation.
#pragma once

#include "runtime/devices/device.hpp"
#include "runtime/memory/host_memory.hpp"

namespace yoke::core {

struct ImageLayout {
  using Three = std::array<std::size_t, 3>;

  cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
  cl_image_format format{};
  Bytes pixel_bytes = 0;
  /// An array's layers are its last dimension, as in the origin and region of a copy.
  Three size{1, 1, 1};

  Bytes row_bytes() const { return pixel_bytes * static_cast<Bytes>(size[0]); }
  Bytes slice_bytes() const { return row_bytes() * static_cast<Bytes>(size[1]); }
  Bytes bytes() const { return slice_bytes() * static_cast<Bytes>(size[2]); }

  /// A region of whole pixels as rectangles of pixels, each within one slice.
  std::vector<Rect> rects(const Region& region) const;
  /// The origin and extent, in pixels, of one such rectangle.
  std::pair<Three, Three> box(const Rect& rect) const;

  bool supported_by(const Device& device) const;
  /// On `host` memory, or if that is null, on the device's own.
  cl::Memory create(const Device& device, void* host) const;
};

}  // namespace yoke::core
