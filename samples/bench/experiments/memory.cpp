#include <sys/resource.h>

#include "samples/bench/contenders/yoke.hpp"
#include "samples/bench/experiments/experiments.hpp"
#include "samples/bench/race.hpp"
#include "samples/bench/workload.hpp"

namespace samples::bench {
namespace {

double peak_mib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace

void measure_memory(Machine& machine, Result& result) {
  const Job job = workloads().at("scale").make(result.size);
  result.bytes = job.bytes();
  // A runtime of its own leaves the kernel unseen for the one that times first launches.
  yoke::Options options = machine.options();
  options.cache_dir += "-memory";
  yoke::Runtime runtime(options);
  const yoke::Kernel kernel = build_kernel(job, runtime);
  const double idle = peak_mib(), data = 0x1p-20 * static_cast<double>(job.bytes());
  result.figures.push_back(
      {"peak with drivers loaded and the kernel built, before any data", idle, "MiB"});

  const auto measure = [&](const std::string& name, std::shared_ptr<YokeArrays> arrays) {
    progress(result, name);
    YokeContender contender(kernel, std::move(arrays), YokeContender::Policy::adaptive);
    verified_run(contender);
    const double seconds =
        median({contender.timed_run(), contender.timed_run(), contender.timed_run()});
    result.rows.push_back(
        {.contender = name, .seconds = seconds, .runs = 3, .note = contender.note()});
    result.figures.push_back(
        {"growth of the peak beyond the data, up to " + name, peak_mib() - idle - data, "MiB"});
  };
  measure("yoke/vector", on_vectors(job, std::make_shared<HostArrays>(job)));
  measure("yoke/pinned", on_pinned_vectors(job, runtime));
  measure("yoke/buffer", on_buffers(job, runtime));
  result.figures.push_back({"the whole peak beyond the data", peak_mib() - data, "MiB"});
}

}  // namespace samples::bench
