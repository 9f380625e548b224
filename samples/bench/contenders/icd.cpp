#include "samples/bench/contenders/icd.hpp"

#include <CL/cl_ext.h>
#include <dlfcn.h>

#include <stdexcept>

namespace samples::bench {

PlainDevice icd_device() {
  // It lies beside the library, on this program's run path.
  void* driver = dlopen("libyoke-icd.so", RTLD_NOW | RTLD_LOCAL);
  void* entry = driver ? dlsym(driver, "clIcdGetPlatformIDsKHR") : nullptr;
  if (!entry) throw std::runtime_error(dlerror());
  cl_platform_id platform = nullptr;
  PlainDevice device;
  if (reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(entry)(1, &platform, nullptr) != CL_SUCCESS ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device.id, nullptr) != CL_SUCCESS) {
    throw std::runtime_error("the ICD has no device");
  }
  return device;
}

}  // namespace samples::bench
