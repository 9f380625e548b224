#pragma once

#include "samples/bench/workload.hpp"

namespace samples::bench {

/// Estimates the kernel's time in one run of a workload, from short runs at smaller sizes. It
/// leaves transfers out, so it errs on the low side. Zero for a size too small to be worth it.
double pilot(const Workload& workload, std::size_t size, const PlainKernel& kernel);

}  // namespace samples::bench
