#include "runtime/icd/pixel_format.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "runtime/icd/entry.hpp"

namespace yoke::icd {
namespace {

struct ChannelOrder {
  cl_channel_order code;
  /// For each channel in memory, its place in a colour.
  std::string_view components;
};

constexpr std::array<ChannelOrder, 10> kOrders{{{CL_R, "0"},
                                                {CL_A, "3"},
                                                {CL_INTENSITY, "0"},
                                                {CL_LUMINANCE, "0"},
                                                {CL_RG, "01"},
                                                {CL_RA, "03"},
                                                {CL_RGBA, "0123"},
                                                {CL_BGRA, "2103"},
                                                {CL_ARGB, "3012"},
                                                {CL_ABGR, "3210"}}};

template <class T>
T same(T value) {
  return value;
}

cl_half to_half(float value) { return cl_half_from_float(value, CL_HALF_RTE); }

template <class T, class From>
T saturated(From value) {
  return static_cast<T>(
      std::clamp<From>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

template <class T>
T normalised(float value) {
  return std::isnan(value) ? 0 : saturated<T>(std::rint(value * std::numeric_limits<T>::max()));
}

struct ChannelType {
  template <class T, class From>
  static void store(T (*convert)(From), const void* component, void* to) {
    From value;
    std::memcpy(&value, component, sizeof value);
    const T converted = convert(value);
    std::memcpy(to, &converted, sizeof converted);
  }
  template <auto Convert>
  static constexpr ChannelType of(cl_channel_type code) {
    return {code, sizeof Convert(0), [](const void* from, void* to) { store(Convert, from, to); }};
  }

  cl_channel_type code;
  std::size_t bytes;
  void (*encode)(const void* component, void* to);
};

const std::array kTypes{ChannelType::of<normalised<cl_uchar>>(CL_UNORM_INT8),
                        ChannelType::of<normalised<cl_ushort>>(CL_UNORM_INT16),
                        ChannelType::of<normalised<cl_char>>(CL_SNORM_INT8),
                        ChannelType::of<normalised<cl_short>>(CL_SNORM_INT16),
                        ChannelType::of<saturated<cl_uchar, cl_uint>>(CL_UNSIGNED_INT8),
                        ChannelType::of<saturated<cl_ushort, cl_uint>>(CL_UNSIGNED_INT16),
                        ChannelType::of<same<cl_uint>>(CL_UNSIGNED_INT32),
                        ChannelType::of<saturated<cl_char, cl_int>>(CL_SIGNED_INT8),
                        ChannelType::of<saturated<cl_short, cl_int>>(CL_SIGNED_INT16),
                        ChannelType::of<same<cl_int>>(CL_SIGNED_INT32),
                        ChannelType::of<to_half>(CL_HALF_FLOAT),
                        ChannelType::of<same<float>>(CL_FLOAT)};

std::pair<ChannelOrder, ChannelType> parts_of(const cl_image_format& format) {
  const cl_uint order_code = format.image_channel_order;
  const cl_uint type_code = format.image_channel_data_type;
  require(order_code >= CL_R && order_code <= CL_ABGR && type_code >= CL_SNORM_INT8 &&
              type_code <= CL_UNORM_INT_101010_2,
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  const auto* order = std::ranges::find(kOrders, order_code, &ChannelOrder::code);
  const auto* type = std::ranges::find(kTypes, type_code, &ChannelType::code);
  require(order != kOrders.end() && type != kTypes.end(), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  return {*order, *type};
}

}  // namespace

std::vector<cl_image_format> known_formats() {
  std::vector<cl_image_format> formats;
  for (const ChannelOrder& order : kOrders) {
    for (const ChannelType& type : kTypes) formats.push_back({order.code, type.code});
  }
  return formats;
}

std::size_t pixel_size(const cl_image_format& format) {
  const auto [order, type] = parts_of(format);
  return order.components.size() * type.bytes;
}

std::string encode_pixel(const cl_image_format& format, const void* colour) {
  const auto [order, type] = parts_of(format);
  std::string pixel(pixel_size(format), '\0');
  for (std::size_t i = 0; i < order.components.size(); ++i) {
    type.encode(static_cast<const cl_uint*>(colour) + (order.components[i] - '0'),
                &pixel[i * type.bytes]);
  }
  return pixel;
}

}  // namespace yoke::icd
