#pragma once

#include "samples/bench/machine.hpp"
#include "samples/bench/result.hpp"
#include "samples/bench/workload.hpp"

namespace samples::bench {

/// Runs a workload at `result.size` with every selected contender, and adds rows and figures.
void contest(Machine& machine, const Workload& workload, Result& result);

}  // namespace samples::bench
