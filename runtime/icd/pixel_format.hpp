// The image formats whose pixels Yoke can size and fill.
#pragma once

#include <CL/cl.h>

#include <string>
#include <vector>

namespace yoke::icd {

std::vector<cl_image_format> known_formats();
/// Refuses a format that is not valid, or not known.
std::size_t pixel_size(const cl_image_format& format);
/// One pixel of a `colour` of four floats or integers, as clEnqueueFillImage takes it.
std::string encode_pixel(const cl_image_format& format, const void* colour);

}  // namespace yoke::icd
