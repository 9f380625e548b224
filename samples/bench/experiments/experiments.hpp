// Measurements that are not a contest on one job. Each adds rows and figures at `result.size`.
#pragma once

#include "samples/bench/machine.hpp"
#include "samples/bench/result.hpp"

namespace samples::bench {

/// The process's peak memory beyond a map's own data. Nothing large may have run before it.
void measure_memory(Machine& machine, Result& result);

/// A map on one device with private memory, with and without a cap of a quarter of its data.
void measure_capped(Machine& machine, Result& result);

/// Frames with a host stage and a kernel of equal length, overlapped and each stage alone.
void measure_pipeline(Machine& machine, Result& result);

}  // namespace samples::bench
