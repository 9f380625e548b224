#include "runtime/icd/image.hpp"

#include "runtime/icd/answer.hpp"
#include "runtime/icd/machine.hpp"
#include "runtime/icd/pixel_format.hpp"
#include "runtime/icd/transfer.hpp"

namespace yoke::icd {
namespace {

using core::ImageLayout;

bool is_image_type(cl_mem_object_type type) {
  return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

/// One device is enough, since the others sit out the launches that they cannot run.
bool some_device_has(const ImageLayout& layout) {
  return std::ranges::any_of(machine().core.devices,
                             [&](const auto& device) { return layout.supported_by(*device); });
}

ImageLayout::Three sizes_of(const cl_image_desc& image) {
  switch (image.image_type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return {image.image_width, image.image_array_size, 1};
    case CL_MEM_OBJECT_IMAGE2D:
      return {image.image_width, image.image_height, 1};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return {image.image_width, image.image_height, image.image_array_size};
    case CL_MEM_OBJECT_IMAGE3D:
      return {image.image_width, image.image_height, image.image_depth};
    default:
      return {image.image_width, 1, 1};
  }
}

ImageLayout layout_of(const cl_image_format* format, const cl_image_desc* description) {
  require(machine().images, CL_INVALID_OPERATION);
  require(format != nullptr, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  require(description && is_image_type(description->image_type) &&
              description->num_mip_levels == 0 && description->num_samples == 0,
          CL_INVALID_IMAGE_DESCRIPTOR);
  ImageLayout layout{description->image_type, *format, Bytes(pixel_size(*format))};
  require(some_device_has(layout), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  layout.size = sizes_of(*description);
  require(std::ranges::min(layout.size) > 0 && some_device_has(layout), CL_INVALID_IMAGE_SIZE);
  return layout;
}

/// Pixels in the program's memory. It gives the pitch of a 1-D array's layers as a slice pitch.
core::Block host_pixels(const _cl_mem& image, const void* data, const core::Extent& extent,
                        std::size_t row_pitch, std::size_t slice_pitch, cl_int status) {
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch > 0)
    row_pitch = std::exchange(slice_pitch, 0);
  require(row_pitch <= std::size_t(kLargestHostBlock / extent.rows) &&
              slice_pitch <= std::size_t(kLargestHostBlock / extent.slices),
          status);
  core::Block block = host_block(data);
  block.row_pitch = row_pitch > 0 ? Bytes(row_pitch) : extent.width;
  block.slice_pitch = slice_pitch > 0 ? Bytes(slice_pitch) : block.row_pitch * extent.rows;
  require(block.row_pitch >= extent.width && block.slice_pitch >= block.row_pitch * extent.rows,
          status);
  return block;
}

cl_mem create_image_with_properties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, const cl_image_format* format,
                                    const cl_image_desc* description, void* host) {
  auto image = new_memory(context, 0, flags, host);
  image->properties = read_memory_properties(properties);
  const ImageLayout& layout = image->image.emplace(layout_of(format, description));
  image->type = layout.type;
  image->size = layout.bytes();
  require(host || (description->image_row_pitch == 0 && description->image_slice_pitch == 0),
          CL_INVALID_IMAGE_DESCRIPTOR);
  require((description->buffer != nullptr) == (layout.type == CL_MEM_OBJECT_IMAGE1D_BUFFER),
          CL_INVALID_IMAGE_DESCRIPTOR);
  if (description->buffer) {
    _cl_mem& buffer = checked(description->buffer, CL_INVALID_IMAGE_DESCRIPTOR);
    require(buffer.type == CL_MEM_OBJECT_BUFFER && buffer.context == context,
            CL_INVALID_IMAGE_DESCRIPTOR);
    require(layout.bytes() <= buffer.size, CL_INVALID_IMAGE_SIZE);
    place_within(*image, buffer, 0, layout.bytes());
    image->shadow = allocate(layout.bytes(), layout);
    return image.detach();
  }
  image->store->allocation = allocate(layout.bytes(), layout);
  if (host) {
    const core::Extent extent{layout.row_bytes(), Bytes(layout.size[1]), Bytes(layout.size[2])};
    const core::Block pixels =
        host_pixels(*image, host, extent, description->image_row_pitch,
                    description->image_slice_pitch, CL_INVALID_IMAGE_DESCRIPTOR);
    core::submit_copy(machine().core, image->block(0), pixels, extent, {.blocking = true});
    if ((flags & CL_MEM_USE_HOST_PTR) != 0) image->host = pixels;
  }
  return image.detach();
}

cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* description, void* host) {
  return create_image_with_properties(context, nullptr, flags, format, description, host);
}

cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       std::size_t width, std::size_t height, std::size_t row_pitch, void* host) {
  const cl_image_desc description{
      CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, row_pitch, 0, 0, 0, {}};
  return create_image(context, flags, format, &description, host);
}

cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       std::size_t width, std::size_t height, std::size_t depth,
                       std::size_t row_pitch, std::size_t slice_pitch, void* host) {
  const cl_image_desc description{CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, row_pitch,
                                  slice_pitch,           0,     0,      {}};
  return create_image(context, flags, format, &description, host);
}

void get_image_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                       cl_uint room, cl_image_format* to, cl_uint* count) {
  checked(context);
  check_memory_flags(flags & ~CL_MEM_KERNEL_READ_AND_WRITE);
  require(is_image_type(type) && (room > 0 || !to));
  std::vector<cl_image_format> formats;
  if ((flags & CL_MEM_KERNEL_READ_AND_WRITE) == 0) formats = known_formats();
  std::erase_if(formats, [&](const auto& format) { return !some_device_has({type, format}); });
  if (to) std::copy_n(formats.begin(), std::min<std::size_t>(room, formats.size()), to);
  if (count) *count = formats.size();
}

void get_image_info(cl_mem handle, cl_image_info name, std::size_t room, void* to,
                    std::size_t* size) {
  require(checked(handle).image.has_value(), CL_INVALID_MEM_OBJECT);
  const ImageLayout& layout = *handle->image;
  const core::Block pitches = handle->host.row_pitch > 0 ? handle->host : handle->block(0);
  const bool flat = layout.type == CL_MEM_OBJECT_IMAGE1D ||
                    layout.type == CL_MEM_OBJECT_IMAGE1D_ARRAY || handle->parent;
  const Answer answer{room, to, size};
  switch (name) {
    case CL_IMAGE_FORMAT:
      return answer.value<cl_image_format>(layout.format);
    case CL_IMAGE_ELEMENT_SIZE:
      return answer.value<std::size_t>(layout.pixel_bytes);
    case CL_IMAGE_ROW_PITCH:
      return answer.value<std::size_t>(pitches.row_pitch);
    case CL_IMAGE_SLICE_PITCH:
      return answer.value<std::size_t>(told_slice_pitch(*handle, pitches));
    case CL_IMAGE_WIDTH:
      return answer.value<std::size_t>(layout.size[0]);
    case CL_IMAGE_HEIGHT:
      return answer.value<std::size_t>(flat ? 0 : layout.size[1]);
    case CL_IMAGE_DEPTH:
      return answer.value<std::size_t>(layout.type == CL_MEM_OBJECT_IMAGE3D ? layout.size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
      return answer.value<std::size_t>(layout.type == CL_MEM_OBJECT_IMAGE1D_ARRAY   ? layout.size[1]
                                       : layout.type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? layout.size[2]
                                                                                    : 0);
    case CL_IMAGE_BUFFER:
      return answer.value<cl_mem>(handle->parent.get());
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
      return answer.value<cl_uint>(0);
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

void read_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const std::size_t* origin,
                const std::size_t* region, std::size_t row_pitch, std::size_t slice_pitch, void* to,
                cl_uint count, const cl_event* waits, cl_event* event) {
  const PixelBox box(image_for(queue, image), origin, region);
  image->require_host_access(true, false);
  enqueue_copy(queue, {CL_COMMAND_READ_IMAGE, count, waits, event, blocking != 0},
               host_pixels(*image, to, box.extent, row_pitch, slice_pitch, CL_INVALID_VALUE),
               box.block, box.extent);
}

void write_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const std::size_t* origin,
                 const std::size_t* region, std::size_t row_pitch, std::size_t slice_pitch,
                 const void* from, cl_uint count, const cl_event* waits, cl_event* event) {
  const PixelBox box(image_for(queue, image), origin, region);
  image->require_host_access(false, true);
  enqueue_copy(queue, {CL_COMMAND_WRITE_IMAGE, count, waits, event, blocking != 0}, box.block,
               host_pixels(*image, from, box.extent, row_pitch, slice_pitch, CL_INVALID_VALUE),
               box.extent);
}

void copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const std::size_t* from_origin,
                const std::size_t* to_origin, const std::size_t* region, cl_uint count,
                const cl_event* waits, cl_event* event) {
  const PixelBox source(image_for(queue, from), from_origin, region);
  const PixelBox target(image_for(queue, to), to_origin, region);
  require(std::memcmp(&from->image->format, &to->image->format, sizeof(cl_image_format)) == 0,
          CL_IMAGE_FORMAT_MISMATCH);
  enqueue_copy(queue, {CL_COMMAND_COPY_IMAGE, count, waits, event}, target.block, source.block,
               source.extent);
}

core::Block packed_pixels(const _cl_mem& buffer, std::size_t offset, const core::Extent& extent) {
  require_within(offset, extent.bytes(), buffer.size);
  core::Block block = buffer.block(offset);
  block.row_pitch = extent.width;
  block.slice_pitch = extent.width * extent.rows;
  return block;
}

void copy_image_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                          const std::size_t* origin, const std::size_t* region, std::size_t offset,
                          cl_uint count, const cl_event* waits, cl_event* event) {
  const PixelBox box(image_for(queue, image), origin, region);
  enqueue_copy(queue, {CL_COMMAND_COPY_IMAGE_TO_BUFFER, count, waits, event},
               packed_pixels(buffer_for(queue, buffer), offset, box.extent), box.block, box.extent);
}

void copy_buffer_to_image(cl_command_queue queue, cl_mem buffer, cl_mem image, std::size_t offset,
                          const std::size_t* origin, const std::size_t* region, cl_uint count,
                          const cl_event* waits, cl_event* event) {
  const PixelBox box(image_for(queue, image), origin, region);
  enqueue_copy(queue, {CL_COMMAND_COPY_BUFFER_TO_IMAGE, count, waits, event}, box.block,
               packed_pixels(buffer_for(queue, buffer), offset, box.extent), box.extent);
}

void fill_image(cl_command_queue queue, cl_mem image, const void* colour, const std::size_t* origin,
                const std::size_t* region, cl_uint count, const cl_event* waits, cl_event* event) {
  const PixelBox box(image_for(queue, image), origin, region);
  require(colour != nullptr);
  enqueue_fill(queue, {CL_COMMAND_FILL_IMAGE, count, waits, event}, box.block, box.extent,
               encode_pixel(image->image->format, colour));
}

}  // namespace

PixelBox::PixelBox(const _cl_mem& image, const std::size_t* origin, const std::size_t* region) {
  const ImageLayout& layout = *image.image;
  require(origin && region);
  for (std::size_t d = 0; d < 3; ++d) {
    require(region[d] > 0);
    require_within(origin[d], region[d], layout.size[d]);
  }
  first = {Bytes(origin[0]) * layout.pixel_bytes, Bytes(origin[1]), Bytes(origin[2])};
  extent = {Bytes(region[0]) * layout.pixel_bytes, Bytes(region[1]), Bytes(region[2])};
  block = image.block(offset(layout.row_bytes(), layout.slice_bytes()));
}

std::size_t told_slice_pitch(const _cl_mem& image, const core::Block& block) {
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return block.row_pitch;
  const bool sliced =
      image.type == CL_MEM_OBJECT_IMAGE3D || image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return sliced ? block.slice_pitch : 0;
}

void add_image_calls(cl_icd_dispatch& table) {
  table.clCreateImage = kEntry<create_image>;
  table.clCreateImageWithProperties = kEntry<create_image_with_properties>;
  table.clCreateImage2D = kEntry<create_image_2d>;
  table.clCreateImage3D = kEntry<create_image_3d>;
  table.clGetSupportedImageFormats = kEntry<get_image_formats>;
  table.clGetImageInfo = kEntry<get_image_info>;
  table.clEnqueueReadImage = kEntry<read_image>;
  table.clEnqueueWriteImage = kEntry<write_image>;
  table.clEnqueueCopyImage = kEntry<copy_image>;
  table.clEnqueueCopyImageToBuffer = kEntry<copy_image_to_buffer>;
  table.clEnqueueCopyBufferToImage = kEntry<copy_buffer_to_image>;
  table.clEnqueueFillImage = kEntry<fill_image>;
}

}  // namespace yoke::icd
