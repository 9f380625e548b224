#include "runtime/devices/loader.hpp"

#include "runtime/devices/vendor_path.hpp"
#include "runtime/devices/vendors.hpp"

namespace yoke::core {

std::vector<cl_platform_id> loader_platforms() {
  // ocl-icd starts its drivers in the first call, and a second thread may see it half done.
  static const std::vector<cl_platform_id> platforms = [] {
    // Under `yoke run` the loader shows nothing but Yoke's own platform.
    if (!variable_or(kVendorsVariable, "").empty()) return vendor_platforms(nullptr);
    cl_uint count = 0;
    const cl_int status = clGetPlatformIDs(0, nullptr, &count);
    if (status == CL_PLATFORM_NOT_FOUND_KHR) return std::vector<cl_platform_id>();
    cl::check(status, "clGetPlatformIDs");
    std::vector<cl_platform_id> found(count);
    if (count > 0) cl::check(clGetPlatformIDs(count, found.data(), nullptr), "clGetPlatformIDs");
    return found;
  }();
  return platforms;
}

}  // namespace yoke::core
