#pragma once

#include "samples/bench/job.hpp"
#include "samples/bench/result.hpp"
#include "samples/bench/settings.hpp"

namespace samples::bench {

/// Adds rows for StarPU under each scheduler, on its own memory and on page-locked memory.
void race_starpu(const Settings& settings, const Job& job, Result& result);

}  // namespace samples::bench
