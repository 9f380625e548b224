#include <fmt/format.h>

#include <yoke/runtime.hpp>

#include "runtime/api/slices.hpp"
#include "runtime/core.hpp"
#include "runtime/memory/allocation.hpp"

namespace yoke {
namespace {

/// Half of a format: channels and how many they are, or their type and its size.
struct FormatPart {
  const char* name;
  cl_uint code;
  std::size_t factor;
};

// Both are in the order of their enumerations.
constexpr std::array<FormatPart, 7> kChannels{{
    {"r", CL_R, 1},
    {"a", CL_A, 1},
    {"rg", CL_RG, 2},
    {"rgba", CL_RGBA, 4},
    {"bgra", CL_BGRA, 4},
    {"intensity", CL_INTENSITY, 1},
    {"luminance", CL_LUMINANCE, 1},
}};
constexpr std::array<FormatPart, 12> kChannelTypes{{
    {"unorm8", CL_UNORM_INT8, 1},
    {"unorm16", CL_UNORM_INT16, 2},
    {"snorm8", CL_SNORM_INT8, 1},
    {"snorm16", CL_SNORM_INT16, 2},
    {"uint8", CL_UNSIGNED_INT8, 1},
    {"uint16", CL_UNSIGNED_INT16, 2},
    {"uint32", CL_UNSIGNED_INT32, 4},
    {"int8", CL_SIGNED_INT8, 1},
    {"int16", CL_SIGNED_INT16, 2},
    {"int32", CL_SIGNED_INT32, 4},
    {"float16", CL_HALF_FLOAT, 2},
    {"float32", CL_FLOAT, 4},
}};

cl_mem_object_type image_type(unsigned sizes, bool layered) {
  if (layered && sizes == 1) throw ArgumentError("an image array needs a width and its layers");
  if (sizes == 1) return CL_MEM_OBJECT_IMAGE1D;
  if (sizes == 2) return layered ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE2D;
  return layered ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE3D;
}

}  // namespace

detail::Slice Runtime::allocate_image(Sizes size, bool layered, ImageFormat format,
                                      std::size_t pixel_bytes, Permits permits) {
  const FormatPart& channels = kChannels.at(static_cast<std::size_t>(format.channels));
  const FormatPart& type = kChannelTypes.at(static_cast<std::size_t>(format.type));
  const std::span<const std::size_t> sizes(size.values.data(), size.count);
  const std::string name =
      fmt::format("an image of {} {} {} pixels", fmt::join(sizes, " x "), channels.name, type.name);
  if (pixel_bytes != channels.factor * type.factor) {
    throw ArgumentError(fmt::format("{} needs a pixel type of {} bytes, not {}", name,
                                    channels.factor * type.factor, pixel_bytes));
  }
  if (std::ranges::count(sizes, 0) > 0) throw ArgumentError(name + " is empty");

  core::ImageLayout layout{image_type(size.count, layered),
                           {channels.code, type.code},
                           static_cast<core::Bytes>(pixel_bytes)};
  std::ranges::copy(sizes, layout.size.begin());
  if (std::ranges::none_of(core_->devices,
                           [&](const auto& device) { return layout.supported_by(*device); })) {
    throw ArgumentError("no device supports the format or the size of " + name);
  }
  const core::Bytes bytes = core::checked_bytes(layout.bytes() / layout.pixel_bytes, pixel_bytes);
  const auto allocation = std::make_shared<core::Allocation>(core_->memories, bytes, layout);
  return detail::restricted(core::whole_slice(core_, allocation), permits);
}

}  // namespace yoke
