#pragma once

#include "kernels/launch_model.hpp"

namespace yoke::kernels {

/// For people: the verdict on a launch, how each argument travels, and what each of up to `pieces`
/// even pieces reads and writes.
std::string explanation(const KernelSummary& kernel, const LaunchModel& model, unsigned pieces);

}  // namespace yoke::kernels
