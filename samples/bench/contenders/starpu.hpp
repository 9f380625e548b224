// StarPU, with the job cut into tasks by hand, OpenCL on its GPUs and C++ on its CPU workers.
#pragma once

#include "samples/bench/contenders/contender.hpp"
#include "samples/bench/host_arrays.hpp"

namespace samples::bench {

/// Memory from starpu_malloc, which needs a running StarpuSession.
std::shared_ptr<void> allocate_starpu(std::size_t bytes);

struct StarpuSetup {
  const char* scheduler;
  bool uses_cpu = true;
};

/// StarPU, started in one way for one job. Its workers spin while it lives, so nothing
/// else is timed meanwhile. It outlives its contenders.
class StarpuSession {
 public:
  /// StarPU keeps its calibration in `home`, unless STARPU_HOME says otherwise.
  StarpuSession(const Job& job, const StarpuSetup& setup, const std::string& home);
  StarpuSession(const StarpuSession&) = delete;
  StarpuSession& operator=(const StarpuSession&) = delete;
  ~StarpuSession();

  /// Keeps `host` page-locked for StarPU's devices while the result lives.
  std::vector<std::shared_ptr<void>> page_lock(const HostArrays& host) const;

  /// Runs the job as up to `tasks` tasks, with its performance model calibrated.
  std::unique_ptr<Contender> contender(const HostArrays& host, std::size_t tasks) const;

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace samples::bench
