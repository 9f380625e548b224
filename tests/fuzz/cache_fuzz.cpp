// The files of the disk cache, and the learned costs that some of them hold.
#include <unistd.h>

#include <cmath>
#include <fstream>

#include "runtime/profiling/cost_book.hpp"
#include "scheduler/planner.hpp"
#include "tests/fuzz/campaign.hpp"
#include "tests/scheduler/machines.hpp"

namespace fuzz {
namespace {

namespace scheduler = yoke::scheduler;

constexpr scheduler::Slabs kJobSlabs = 4096;

scheduler::Scenario three_devices() {
  return machines::scenario(
      kJobSlabs, {machines::device(0.3, kJobSlabs), machines::linked(0.1, 0.05, kJobSlabs),
                  machines::linked(2, 0.01, kJobSlabs)});
}

/// What some launches under several policies teach.
scheduler::Experience some_experience() {
  scheduler::Simulator simulator(three_devices(), 1);
  scheduler::Experience experience;
  for (const char* policy : {"even", "shares:0,1,0", "adaptive", "adaptive", "adaptive"}) {
    const scheduler::Simulated launch = simulator.launch(scheduler::PolicyChoice::parse(policy));
    experience.learn(simulator.scenario.job, launch.plan, launch.usage, launch.duration);
  }
  return experience;
}

/// However wrong the costs are, a launch has to get done.
void ensure_launch_is_covered(const scheduler::Experience& experience) {
  scheduler::Job job = three_devices().job;
  experience.inform(job);
  const scheduler::Plan plan = scheduler::plan_launch(job, experience);
  ensure(plan.team > 0 && plan.team < 8 && !std::isnan(plan.estimate), "there is a plan");
  const auto policy = scheduler::make_policy({}, job, plan);
  scheduler::Slabs given = 0;
  scheduler::Seconds time = 0;
  for (scheduler::Slabs before = 1; std::exchange(before, given) != given;) {
    for (std::size_t d = 0; d < job.devices.size(); ++d) {
      const scheduler::Slabs slabs =
          scheduler::has(plan.team, d) ? policy->next(d, time).size() : 0;
      if (slabs > 0) policy->finished(d, slabs, {time += 1e-3, 1e-3});
      given += slabs;
    }
  }
  ensure(given == kJobSlabs, "every slab is given out once");
}

}  // namespace

TEST_CASE("cache") {
  const auto folder =
      std::filesystem::temp_directory_path() / ("yoke-fuzz-" + std::to_string(getpid()));
  const yoke::core::DiskCache cache(folder);
  const std::string value = "a value of 1234 and 5.6";
  cache.put("entry", value);
  const std::filesystem::path file = std::filesystem::directory_iterator(folder)->path();
  const std::string whole = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
  campaign(5'000, [&](Mutator& mutator) {
    const std::string input = mutator.below(100) == 0 ? whole : mutator.text(whole);
    std::filesystem::remove(file);
    std::ofstream(file) << input;
    const std::optional<std::string> found = cache.get("entry");
    ensure(input == whole ? found == value : !found, "only an unchanged entry is found");
    return found.has_value();
  });
  std::filesystem::remove_all(folder);
}

TEST_CASE("costs") {
  const std::string example = yoke::core::encode({{20, some_experience()}});
  REQUIRE(yoke::core::decode_experiences(example, 3).size() == 1);
  campaign(20'000, [&](Mutator& mutator) {
    const auto experiences = yoke::core::decode_experiences(mutator.text(example), 3);
    for (const auto& [size, experience] : experiences) ensure_launch_is_covered(experience);
    return !experiences.empty();
  });
}

}  // namespace fuzz
