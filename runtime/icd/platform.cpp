#include "runtime/icd/platform.hpp"

#include <cstdio>

#include "runtime/icd/answer.hpp"
#include "runtime/icd/machine.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::icd {
namespace {

void get_platform_ids(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  require(platforms ? room > 0 : count != nullptr);
  if (platforms) *platforms = the_platform();
  if (count) *count = 1;
}

void get_platform_info(cl_platform_id platform, cl_platform_info name, std::size_t room, void* to,
                       std::size_t* size) {
  if (platform) checked(platform);
  const Answer answer{room, to, size};
  switch (name) {
    case CL_PLATFORM_PROFILE:
      return answer.text("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
      return answer.text(kOpenClVersion);
    case CL_PLATFORM_NUMERIC_VERSION:
      return answer.value<cl_version>(kOpenClNumber);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
      return answer.text(std::string(core::kOwnPlatform));
    case CL_PLATFORM_EXTENSIONS:
      return answer.text("cl_khr_icd");
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
      return answer.value<cl_name_version>({CL_MAKE_VERSION(1, 0, 0), "cl_khr_icd"});
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
      return answer.value<cl_ulong>(1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
      return answer.text("YOKE");
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

void get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                    cl_device_id* devices, cl_uint* count) {
  if (platform) checked(platform);
  require(devices ? room > 0 : count != nullptr);
  if (count) *count = 0;
  require_device_of_type(type);
  // ocl-icd counts every driver's devices as it starts, also in programs that never use Yoke.
  if (devices) {
    require_hardware(CL_DEVICE_NOT_FOUND);
    *devices = the_device();
  }
  if (count) *count = 1;
}

void* CL_API_CALL extension_function(const char* name) {
  const std::string_view wanted = name ? name : "";
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(kEntry<get_platform_ids>);
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(kEntry<get_platform_info>);
  return nullptr;
}

/// The compiler is another process, which has ended.
void unload_compiler(cl_platform_id platform) { checked(platform); }

}  // namespace

cl_platform_id the_platform() {
  static _cl_platform_id platform;
  return &platform;
}

cl_device_id the_device() {
  static _cl_device_id device;
  return &device;
}

void require_device_of_type(cl_device_type type) {
  constexpr cl_device_type kOwn = CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT;
  constexpr cl_device_type kOthers =
      CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  require((type & (kOwn | kOthers)) != 0, CL_INVALID_DEVICE_TYPE);
  require((type & kOwn) != 0, CL_DEVICE_NOT_FOUND);
}

void require_hardware(cl_int status) {
  static const bool present = [] {
    const std::exception_ptr error = core::attempt(machine);
    // There is no log without a runtime, and a status alone would leave the user guessing.
    if (error) std::fprintf(stderr, "yoke: %s\n", core::message_of(error).c_str());
    return !error;
  }();
  require(present, status);
}

void add_platform_calls(cl_icd_dispatch& table) {
  table.clGetPlatformIDs = kEntry<get_platform_ids>;
  table.clGetPlatformInfo = kEntry<get_platform_info>;
  table.clGetDeviceIDs = kEntry<get_device_ids>;
  table.clGetExtensionFunctionAddress = extension_function;
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char* name) {
    return extension_function(name);
  };
  table.clUnloadPlatformCompiler = kEntry<unload_compiler>;
  table.clUnloadCompiler = []() -> cl_int { return CL_SUCCESS; };
}

}  // namespace yoke::icd

// What loaders look up by name. All else they reach through the table.
extern "C" {

YOKE_API void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
  return yoke::icd::extension_function(name);
}

YOKE_API cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id* platforms,
                                                   cl_uint* count) {
  return yoke::icd::dispatch_table().clGetPlatformIDs(room, platforms, count);
}

YOKE_API cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info name,
                                              size_t room, void* to, size_t* size) {
  return yoke::icd::dispatch_table().clGetPlatformInfo(platform, name, room, to, size);
}
}
