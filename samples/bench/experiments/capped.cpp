#include "samples/bench/contenders/yoke.hpp"
#include "samples/bench/experiments/experiments.hpp"
#include "samples/bench/race.hpp"
#include "samples/bench/workload.hpp"

namespace samples::bench {

void measure_capped(Machine& machine, Result& result) {
  const Job job = workloads().at("scale").make(result.size);
  result.bytes = job.bytes();

  // A discrete device if there is one, and else the first, made to stage like one.
  const std::vector<yoke::DeviceInfo> devices = machine.runtime().devices();
  yoke::Options options = machine.options();
  options.devices =
      std::to_string(std::ranges::min(devices, {}, &yoke::DeviceInfo::in_place).index);
  options.staging = "always";
  yoke::Runtime uncapped(options);
  options.device_memory = job.bytes() / 4;
  yoke::Runtime capped(options);

  Race race(machine.settings(), result);
  const auto enter = [&](const char* name, yoke::Runtime& runtime) {
    race.enter(name, [&] {
      return std::make_unique<YokeContender>(build_kernel(job, runtime),
                                             on_pinned_vectors(job, runtime),
                                             YokeContender::Policy::adaptive);
    });
  };
  enter("uncapped", uncapped);
  enter("capped", capped);
  race.finish();
  result.add_ratio("uncapped", "capped");
}

}  // namespace samples::bench
