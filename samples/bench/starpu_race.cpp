#include "samples/bench/starpu_race.hpp"

#include <fmt/core.h>

#include <deque>
#include <set>

#include "samples/bench/contenders/starpu.hpp"
#include "samples/bench/race.hpp"

namespace samples::bench {
namespace {

/// Tasks of about 16 MiB keep the link busy. For little data, the best count varies.
std::set<std::size_t> task_counts(const Job& job) {
  const auto at_most = [&](std::size_t count) { return std::min(count, job.units); };
  const std::size_t by_size = job.bytes() >> 24;
  if (by_size < 4) return {1, at_most(4), at_most(16)};
  return {at_most(std::max<std::size_t>(32, by_size))};
}

/// Leaves one row for each name: that of its best count of tasks.
void keep_best_of_each(std::vector<Row>& rows) {
  const std::vector<Row> all = rows;
  std::erase_if(rows, [&](const Row& row) {
    return std::ranges::any_of(all, [&](const Row& other) {
      return other.contender == row.contender && other.state == row.state &&
             other.seconds < row.seconds;
    });
  });
}

std::string name_of(const StarpuSetup& setup, bool locked) {
  return fmt::format("starpu/{}/{}", locked ? "locked" : "shipped",
                     setup.uses_cpu ? setup.scheduler : "gpu-only");
}

void race_setup(const Settings& settings, const Job& job, const StarpuSetup& setup,
                Result& result) {
  if (!settings.wants(name_of(setup, true)) && !settings.wants(name_of(setup, false))) return;
  progress(result, "starting StarPU");
  const StarpuSession session(job, setup, settings.scratch);
  std::deque<HostArrays> memories;
  std::vector<std::shared_ptr<void>> locks;
  Race race(settings, result);
  for (const bool locked : {true, false}) {
    const std::string name = name_of(setup, locked);
    if (!settings.wants(name)) continue;
    const HostArrays& host = memories.emplace_back(job, locked ? allocate_pages : allocate_starpu);
    if (locked) locks = session.page_lock(host);
    for (const std::size_t count : task_counts(job)) {
      race.enter(name, [&] { return session.contender(host, count); });
    }
  }
  race.finish();
  keep_best_of_each(result.rows);
}

}  // namespace

void race_starpu(const Settings& settings, const Job& job, Result& result) {
  std::vector<StarpuSetup> setups{{"dmda"}, {"lws"}};
  // On uneven work both schedulers can give the CPU far too much.
  const auto is_gpu = [](const PlainDevice& device) {
    return device.info.type == yoke::DeviceType::gpu;
  };
  if (std::ranges::any_of(plain_devices(), is_gpu)) setups.push_back({"dmda", false});
  for (const StarpuSetup& setup : setups) {
    attempt(result, "starpu", [&] { race_setup(settings, job, setup, result); });
  }
}

}  // namespace samples::bench
