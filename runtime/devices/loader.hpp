#pragma once

#include <vector>

#include "runtime/devices/opencl.hpp"

namespace yoke::core {

/// The platforms of the system's ICD loader. Yoke's own ICD must not call this.
std::vector<cl_platform_id> loader_platforms();

}  // namespace yoke::core
