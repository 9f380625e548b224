#pragma once

#include "kernels/summary.hpp"
#include "runtime/devices/opencl.hpp"

namespace yoke::core {

/// The little that a driver tells about a program built with -cl-kernel-arg-info, for when the
/// analysis has failed with the message `because`.
std::vector<kernels::KernelSummary> driver_signatures(const cl::Program& program,
                                                      cl_device_id device,
                                                      const std::string& because);

}  // namespace yoke::core
