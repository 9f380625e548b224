#include "samples/bench/pilot.hpp"

#include <cmath>

#include "samples/bench/contenders/plain.hpp"

namespace samples::bench {

double pilot(const Workload& workload, std::size_t size, const PlainKernel& kernel) {
  if (size < 16 * kMi) return 0;
  // Long enough that neither a launch's overhead nor a half-empty device distorts it.
  constexpr double kTelling = 0.02;
  double estimate = 0;
  for (const std::size_t fraction : {256, 16}) {
    Job job = workload.make(size / fraction);
    const int steps = std::exchange(job.steps, std::min(job.steps, 8));
    PlainContender contender(job, kernel, PlainContender::Memory::resident,
                             std::make_shared<HostArrays>(job));
    contender.reset();
    const double seconds = std::min(contender.timed_run(), contender.timed_run());
    estimate = seconds * std::pow(fraction, job.growth) * steps / job.steps;
    if (seconds > kTelling) break;
  }
  return estimate;
}

}  // namespace samples::bench
