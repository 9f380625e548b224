#include <bit>

#include "scheduler/dispatcher.hpp"
#include "tests/scheduler/machines.hpp"
#include "tests/support/catch.hpp"

namespace policy_test {

using namespace machines;

bool covers_once(const Simulated& launch, Slabs slabs) {
  std::vector<Span> all;
  for (const auto& own : launch.pieces) all.insert(all.end(), own.begin(), own.end());
  std::ranges::sort(all, {}, &Span::begin);
  Slabs next = 0;
  for (const Span piece : all) {
    if (piece.empty() || piece.begin != next) return false;
    next = piece.end;
  }
  return next == slabs;
}

Simulated run(const char* policy, PerDevice<DeviceCost> devices, Slabs slabs = 1000) {
  return Simulator(scenario(slabs, std::move(devices)), 0).launch(PolicyChoice::parse(policy));
}

TEST_CASE("every policy gives out each slab once") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Simulator simulator(random_scenario(seed), seed);
    std::string shares = "shares:1";
    for (std::size_t d = 1; d < simulator.scenario.job.devices.size(); ++d)
      shares += "," + std::to_string((seed + d) % 4);
    for (const std::string policy : {"adaptive", "even", shares.c_str(), "chunks:37", "guided"}) {
      CAPTURE(seed, policy);
      CHECK(
          covers_once(simulator.launch(PolicyChoice::parse(policy)), simulator.scenario.job.slabs));
    }
  }
}

TEST_CASE("even and shares ignore speed") {
  const PerDevice<DeviceCost> devices{device(1, 1000), device(100, 1000)};
  CHECK(run("even", devices).pieces[1] == std::vector<Span>{{500, 1000}});
  CHECK(run("shares:1,3", devices).pieces[1] == std::vector<Span>{{250, 1000}});
  CHECK(run("shares:0,3", devices).pieces[0].empty());
}

TEST_CASE("chunks go to whoever is free") {
  const Simulated launch = run("chunks:50", {device(1, 1000), device(4, 1000)});
  CHECK(launch.pieces[0].size() + launch.pieces[1].size() == 50);
  CHECK(launch.pieces[0].size() > 3 * launch.pieces[1].size());
}

TEST_CASE("guided pieces shrink") {
  const Simulated launch = run("guided", {device(1, 1000), device(1, 1000)});
  for (const auto& pieces : launch.pieces) {
    CHECK(std::ranges::is_sorted(pieces, std::greater(), &Span::size));
    CHECK(pieces.front().size() > pieces.back().size());
  }
}

TEST_CASE("a share behind a link is cut up, so that its transfers overlap") {
  const Simulated launch = run("even", {linked(0.1, 0.1, 1000)});
  CHECK(launch.pieces[0].size() > 20);
  CHECK(launch.duration < 0.11);
}

TEST_CASE("a bad policy is refused with what would be right") {
  CHECK_THROWS_WITH(PolicyChoice::parse("fast"), mentions("adaptive, even"));
  CHECK_THROWS_WITH(PolicyChoice::parse("shares:1,-2"), mentions("none negative"));
  CHECK_THROWS_WITH(PolicyChoice::parse("shares:1,"), mentions("shares:1,3"));
  CHECK_THROWS_WITH(PolicyChoice::parse("shares:0,0"), mentions("above 0"));
  CHECK_THROWS_WITH(PolicyChoice::parse("chunks:0"), mentions("from 1"));
}

TEST_CASE("what a failed device left undone goes to another") {
  const Job job = scenario(100, {device(1, 100), device(1, 100)}).job;
  const PolicyChoice even = PolicyChoice::parse("even");
  Dispatcher dispatcher(job, make_policy(even, job, plan_fixed(even, job, 0b11)));
  const Span first = dispatcher.next(0, 0);
  const Span second = dispatcher.next(1, 0);
  dispatcher.failed(1);
  CHECK_FALSE(dispatcher.at_rest());
  dispatcher.finished(0, first, {});
  CHECK(dispatcher.at_rest());
  CHECK_FALSE(dispatcher.complete());

  dispatcher.reassign(0);
  CHECK(dispatcher.next(1, 0).empty());
  CHECK(dispatcher.next(0, 0) == second);
  dispatcher.finished(0, second, {});
  CHECK(dispatcher.complete());
}

}  // namespace policy_test
