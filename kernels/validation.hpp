#pragma once

#include "kernels/summary.hpp"

namespace yoke::kernels {

/// Throws std::runtime_error unless a LaunchModel can evaluate `kernel` within its limits.
void validate(const KernelSummary& kernel);

}  // namespace yoke::kernels
