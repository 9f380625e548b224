// The one platform and its one device.
#pragma once

#include "runtime/icd/object.hpp"

struct _cl_platform_id : yoke::icd::Object<_cl_platform_id, CL_INVALID_PLATFORM> {};
struct _cl_device_id : yoke::icd::Object<_cl_device_id, CL_INVALID_DEVICE> {};

namespace yoke::icd {

inline constexpr const char* kOpenClVersion = "OpenCL 3.0 Yoke " YOKE_VERSION;
inline constexpr cl_version kOpenClNumber = CL_MAKE_VERSION(3, 0, 0);

cl_platform_id the_platform();
cl_device_id the_device();

/// Refuses unless the device is of `type`. It counts as a GPU, since many programs take no other.
void require_device_of_type(cl_device_type type);
/// Refuses unless there is hardware behind the device, and the settings are valid.
void require_hardware(cl_int status);

}  // namespace yoke::icd
