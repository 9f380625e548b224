#include "runtime/memory/image_layout.hpp"

#include <algorithm>

namespace yoke::core {

std::vector<Rect> ImageLayout::rects(const Region& region) const {
  const Bytes row = row_bytes();
  std::vector<Rect> result;
  const auto add_rows = [&](Bytes offset, Bytes width, Bytes rows) {
    while (rows > 0) {
      const Bytes here = std::min(rows, (slice_bytes() - offset % slice_bytes() + row - 1) / row);
      result.push_back({offset, width, here, row});
      offset += here * row;
      rows -= here;
    }
  };
  for (const Rect& rect : region.rects()) {
    if (rect.pitch == row && rect.offset % row + rect.width <= row) {
      add_rows(rect.offset, rect.width, rect.rows);
      continue;
    }
    for (Bytes i = 0; i < rect.rows; ++i) {
      const Bytes begin = rect.offset + i * rect.pitch;
      const Bytes end = begin + rect.width;
      const Bytes first_row = std::min((begin + row - 1) / row * row, end);
      const Bytes last_row = std::max(end / row * row, first_row);
      if (begin < first_row) add_rows(begin, first_row - begin, 1);
      add_rows(first_row, row, (last_row - first_row) / row);
      if (last_row < end) add_rows(last_row, end - last_row, 1);
    }
  }
  return result;
}

std::pair<ImageLayout::Three, ImageLayout::Three> ImageLayout::box(const Rect& rect) const {
  const auto whole = [](Bytes a, Bytes b) { return static_cast<std::size_t>(a / b); };
  return {{whole(rect.offset % row_bytes(), pixel_bytes),
           whole(rect.offset % slice_bytes(), row_bytes()), whole(rect.offset, slice_bytes())},
          {whole(rect.width, pixel_bytes), static_cast<std::size_t>(rect.rows), 1}};
}

bool ImageLayout::supported_by(const Device& device) const {
  if (!device.hardware().images) return false;
  const auto limit = [&](cl_device_info name) {
    return YOKE_CL_INFO(std::size_t, clGetDeviceInfo, device.hardware().id, name);
  };
  const std::size_t layers = limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
  Three most =
      type == CL_MEM_OBJECT_IMAGE3D
          ? Three{limit(CL_DEVICE_IMAGE3D_MAX_WIDTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                  limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)}
          : Three{
                limit(CL_DEVICE_IMAGE2D_MAX_WIDTH),
                type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? layers : limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT),
                layers};
  if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) most[0] = limit(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
  if (!std::ranges::equal(size, most, std::less_equal())) return false;

  cl_uint count = 0;
  YOKE_CL(clGetSupportedImageFormats, device.context(), CL_MEM_READ_WRITE, type, 0, nullptr,
          &count);
  if (count == 0) return false;
  std::vector<cl_image_format> formats(count);
  YOKE_CL(clGetSupportedImageFormats, device.context(), CL_MEM_READ_WRITE, type, count,
          formats.data(), nullptr);
  return std::ranges::any_of(formats, [&](const cl_image_format& other) {
    return other.image_channel_order == format.image_channel_order &&
           other.image_channel_data_type == format.image_channel_data_type;
  });
}

cl::Memory ImageLayout::create(const Device& device, void* host) const {
  cl_image_desc description{};
  description.image_type = type;
  description.image_width = size[0];
  cl::Memory buffer;
  if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    buffer = host ? device.wrap(std::exchange(host, nullptr), bytes()) : device.allocate(bytes());
    description.buffer = buffer.get();
  } else if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    description.image_array_size = size[1];
  } else if (type != CL_MEM_OBJECT_IMAGE1D) {
    description.image_height = size[1];
  }
  if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) description.image_array_size = size[2];
  if (type == CL_MEM_OBJECT_IMAGE3D) description.image_depth = size[2];
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (host ? CL_MEM_USE_HOST_PTR : 0);
  return cl::Memory(
      YOKE_CL_CREATE(clCreateImage, device.context(), flags, &format, &description, host));
}

}  // namespace yoke::core
