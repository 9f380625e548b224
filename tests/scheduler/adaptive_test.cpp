#include <bit>
#include <numeric>
#include <optional>
#include <utility>

#include "scheduler/planner.hpp"
#include "tests/scheduler/machines.hpp"
#include "tests/support/catch.hpp"

namespace adaptive_test {

using namespace machines;

constexpr Slabs kSlabs = 1 << 16;

Simulator warmed(Scenario scenario, unsigned seed = 0) {
  Simulator simulator(std::move(scenario), seed);
  for (int i = 0; i < 7; ++i) simulator.launch();
  return simulator;
}

double share(const Simulated& launch, std::size_t device) {
  return static_cast<double>(launch.usage[device].slabs()) / kSlabs;
}

/// The experience of a kernel whose rates are those of `job`.
Experience knowing(const Job& job) {
  Experience experience;
  for (const DeviceCost& cost : job.devices)
    experience.rates.push_back(
        {cost.compute * static_cast<double>(job.slabs) / job.items, 0, true});
  return experience;
}

TEST_CASE("shares follow speed") {
  Simulator simulator = warmed(scenario(kSlabs, {device(0.3, kSlabs), device(0.1, kSlabs)}));
  const Simulated launch = simulator.launch();
  CHECK(std::abs(share(launch, 0) - 0.25) < 0.01);
  CHECK(launch.duration < 1.02 * simulator.clairvoyant());
}

TEST_CASE("transfers count: a fast device behind a slow link gets less") {
  Simulator simulator = warmed(scenario(kSlabs, {device(0.1, kSlabs), linked(0.001, 0.3, kSlabs)}));
  CHECK(std::abs(share(simulator.launch(), 1) - 0.25) < 0.02);
}

TEST_CASE("a device that is 800 times slower is left out, and tried again rarely") {
  Simulator simulator = warmed(scenario(kSlabs, {device(16, kSlabs), device(0.02, kSlabs)}));
  int trials = 0;
  Seconds total = 0;
  for (int i = 0; i < 1000; ++i) {
    const Simulated launch = simulator.launch();
    trials += has(launch.plan.team, 0);
    total += launch.duration;
  }
  CHECK(trials > 0);
  CHECK(trials < 100);
  CHECK(total < 1.01 * 1000 * simulator.best_alone());
}

TEST_CASE("a device that has become fast is found again") {
  Simulator simulator = warmed(scenario(kSlabs, {device(16, kSlabs), device(0.02, kSlabs)}));
  simulator.scenario.job.devices[0].compute = simulator.scenario.job.devices[1].compute;
  for (int i = 0; i < 100; ++i) simulator.launch();
  CHECK(share(simulator.launch(), 0) > 0.4);
}

TEST_CASE("a device that slows down is corrected within the launch") {
  Simulator simulator = warmed(scenario(kSlabs, {device(1, kSlabs), device(1, kSlabs)}));
  simulator.scenario.slowdowns = {{1, 0.05, 3}};
  const Simulated launch = simulator.launch();
  // The best is 0.725, and keeping the shares takes 1.4.
  CHECK(launch.duration < 0.8);
  CHECK(share(launch, 1) < 0.33);
}

TEST_CASE("uneven work is balanced in the first launch") {
  Scenario uneven = scenario(kSlabs, {device(1, kSlabs), device(2, kSlabs)});
  uneven.weights = {1, 1, 1, 1, 1, 30, 30, 1};
  Simulator simulator(uneven, 0);
  CHECK(simulator.launch().duration < 1.1 * simulator.clairvoyant());
}

TEST_CASE("arguments that change the work are corrected within the launch") {
  Simulator simulator = warmed(scenario(kSlabs, {device(0.1, kSlabs), linked(0.01, 0.1, kSlabs)}));
  for (DeviceCost& cost : simulator.scenario.job.devices) cost.compute *= 10;
  CHECK(simulator.launch().duration < 1.3 * simulator.best_alone());
  CHECK(simulator.launch().duration < 1.05 * simulator.clairvoyant());
}

TEST_CASE("a small launch stays in one piece on the device that answers first") {
  Simulator simulator = warmed(scenario(16, {device(4e-6, 16), linked(1e-6, 20e-6, 16)}));
  const Simulated launch = simulator.launch();
  CHECK(launch.pieces[0] == std::vector<Span>{{0, 16}});
}

TEST_CASE("a launch that is all overhead is never split, however slow a busy host makes it") {
  Job job = scenario(8, {device(3e-6, 8), device(3e-6, 8), device(3e-6, 8)}).job;
  for (DeviceCost& cost : job.devices) cost.latency = 100e-6;
  Experience experience = knowing(job);
  for (int i = 0; i < 200; ++i) {
    const Plan plan = plan_launch(job, experience);
    REQUIRE(std::has_single_bit(plan.team));
    PerDevice<Usage> usage(3);
    usage[std::countr_zero(plan.team)] = {{{{0, 8}, 3e-6}}, 2e-3};
    experience.learn(job, plan, usage, 2e-3);
  }
}

TEST_CASE("a device that is slow only in its first launch after a rest is found") {
  const Job machine = scenario(1, {device(100e-6, 1), device(180e-6, 1)}).job;
  Experience experience;
  Team last = 0;
  int on_faster = 0;
  for (int i = 0; i < 2000; ++i) {
    Job job = machine;
    for (DeviceCost& cost : job.devices) cost.compute = 0;
    experience.inform(job);
    const Plan plan = i == 0 ? plan_alone(job, 1) : plan_launch(job, experience);
    const std::size_t d = std::countr_zero(plan.team);
    const bool cold = d == 0 && last != plan.team;
    last = plan.team;
    const Seconds kernel = machine.devices[d].compute + (cold ? 300e-6 : 0);
    PerDevice<Usage> usage(2);
    usage[d] = {{{{0, 1}, kernel}}, kernel + 20e-6};
    experience.learn(job, plan, usage, usage[d].finish);
    on_faster += d == 0;
  }
  CHECK(on_faster > 1500);
}

TEST_CASE("cold starts and disturbed launches do not keep a kernel moving between devices") {
  const Job machine = scenario(1, {device(260e-6, 1), device(200e-6, 1)}).job;
  const unsigned seed = GENERATE(range(0U, 20U));
  std::mt19937 engine(seed);
  Experience experience = knowing(machine);
  Team last = 0;
  int in_a_row = 0, on_faster = 0;
  for (int i = 0; i < 400; ++i) {
    const Plan plan = plan_launch(machine, experience);
    const std::size_t d = std::countr_zero(plan.team);
    in_a_row = std::exchange(last, plan.team) == plan.team ? in_a_row + 1 : 0;
    const Seconds kernel = machine.devices[d].compute;
    const Seconds delay = std::ldexp(400e-6, -2 * in_a_row) + (engine() % 10 == 0 ? 600e-6 : 0);
    PerDevice<Usage> usage(2);
    usage[d] = {{{{0, 1}, kernel}}, kernel + 20e-6 + delay};
    experience.learn(machine, plan, usage, usage[d].finish);
    on_faster += d == 1;
  }
  CAPTURE(seed);
  CHECK(on_faster > 300);
}

TEST_CASE("trials stay rare when no launch's end is ever seen") {
  const Job job = scenario(1, {device(0.002, 1), device(0.001, 1)}).job;
  Experience experience = knowing(job);
  int on_slower = 0;
  for (int i = 0; i < 2000; ++i) {
    const Plan plan = plan_launch(job, experience);
    const std::size_t d = std::countr_zero(plan.team);
    PerDevice<Usage> usage(2);
    usage[d] = {{{{0, 1}, job.devices[d].compute}}, 0};
    experience.learn(job, plan, usage, 0);
    on_slower += d == 0;
  }
  CHECK(on_slower > 0);
  CHECK(on_slower < 40);
}

TEST_CASE("a rate that was once measured 200 times too slow does not stay so") {
  const Job machine = scenario(1, {device(0.057, 1), device(0.0005, 1)}).job;
  Experience experience = knowing(machine);
  experience.rates[1].compute *= 200;
  const auto launch = [&](std::optional<std::size_t> tied) {
    Job job = machine;
    experience.inform(job);
    const Plan plan = tied ? plan_alone(job, *tied) : plan_launch(job, experience);
    const std::size_t d = std::countr_zero(plan.team);
    PerDevice<Usage> usage(2);
    usage[d] = {{{{0, 1}, machine.devices[d].compute}}, machine.devices[d].compute};
    experience.learn(job, plan, usage, usage[d].finish);
    return d;
  };
  CHECK(launch({}) == 0);
  for (int round = 0; round < 3; ++round) {
    launch(1);
    CHECK(launch({}) == 1);
  }
}

TEST_CASE("a slow CPU stays out if its cores are needed to copy for a faster device") {
  Job job = scenario(kSlabs, {device(0.5, kSlabs), linked(0.001, 0.05, kSlabs)}).job;
  job.devices[0].contends = true;
  Experience experience = knowing(job);
  CHECK(plan_launch(job, experience).team == (only(0) | only(1)));
  job.devices[1].copies = true;
  CHECK(plan_launch(job, experience).team == only(1));
  // Measuring it again has to wait until the loss can be afforded.
  experience.spent = 2;
  CHECK(plan_launch(job, experience).team == only(1));
  experience.spent = 10;
  CHECK(plan_launch(job, experience).probes == only(0));
}

TEST_CASE("work that is queued ahead counts") {
  Job job = scenario(1, {device(0.010, 1), device(0.015, 1)}).job;
  CHECK(plan_launch(job, knowing(job)).team == only(0));
  job.devices[0].busy = 0.010;
  CHECK(plan_launch(job, knowing(job)).team == only(1));
}

TEST_CASE("data moves to a faster device only if enough launches follow") {
  Job job = scenario(1, {device(0.002, 1), device(0.001, 1)}).job;
  job.data_stays = true;
  job.devices[0].held = 1;
  job.devices[1].move = 0.1;
  job.devices[1].horizon = 10;
  CHECK(plan_launch(job, knowing(job)).team == only(0));
  job.devices[1].horizon = 1000;
  CHECK(plan_launch(job, knowing(job)).team == only(1));
}

TEST_CASE("a chain goes to the device whose queue is quickest, and no trial breaks it") {
  Job job = scenario(1, {device(1e-6, 1), device(1e-6, 1)}).job;
  job.devices[0].latency = job.devices[0].piece = 40e-6;
  job.devices[1].latency = 60e-6;
  Experience experience = knowing(job);
  CHECK(plan_launch(job, experience).team == only(0));
  chain(job);
  experience.spent = 1000;
  CHECK(plan_launch(job, experience).team == only(1));
}

TEST_CASE("nobody counts on a device that is still building") {
  Job job = scenario(kSlabs, {device(0.1, kSlabs), device(0.01, kSlabs)}).job;
  job.devices[1].late = true;
  const Plan plan = plan_launch(job, knowing(job));
  CHECK(plan.shares[0] == kSlabs);
}

TEST_CASE("over 1,000 machines, it is near a clairvoyant schedule and no slower than one device",
          "[figures]") {
  std::vector<double> efficiency;
  std::vector<double> against_best;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Simulator simulator = warmed(random_scenario(seed), seed);
    const Seconds time = simulator.launch().duration;
    efficiency.push_back(simulator.clairvoyant() / time);
    against_best.push_back(time / simulator.best_alone());
  }
  std::ranges::sort(against_best);
  CHECK(std::reduce(efficiency.begin(), efficiency.end()) / 1000 >= 0.95);
  CHECK(against_best[989] <= 1.05);
  CHECK(against_best.back() <= 1.25);
}

/// The speed-up over one machine alone of `nodes` like it, all behind its one 10 Gbit/s link, on a
/// map of 1 GiB each way that takes `alone`.
double speed_up(std::size_t nodes, Seconds alone) {
  PerDevice<DeviceCost> devices{device(alone, kSlabs)};
  DeviceCost remote = linked(alone, 0x1p30 / 1.25e9 * static_cast<double>(nodes - 1), kSlabs);
  remote.latency = 500e-6;
  remote.piece = 100e-6;
  devices.resize(nodes, remote);
  return alone / warmed(scenario(kSlabs, devices)).launch().duration;
}

TEST_CASE("other machines pay until the link is full", "[figures]") {
  for (const Seconds alone : {0.1, 1.0, 10.0, 100.0}) {
    for (const std::size_t nodes : {2, 4, 8, 16, 32, 64}) {
      const double gain = speed_up(nodes, alone);
      const double limit = std::min(static_cast<double>(nodes), 1 + alone / (0x1p30 / 1.25e9));
      CAPTURE(alone, nodes, gain, limit);
      CHECK(gain >= 0.99);
      CHECK(gain >= 0.8 * limit);
    }
  }
}

}  // namespace adaptive_test
