// Fails each driver call of one job in turn.
#include <numeric>

#include "tests/runtime/core/fixture.hpp"

namespace work {
namespace {

constexpr int kItems = 8192, kResults = 5;

/// Launches of each kind, none of which waits for another, and then a look at every result. Each
/// has to be right or an error of Yoke's. Returns how many were errors.
int run_job(Fixture& f) {
  const Words start = words(1, kItems), middle = stirred(blended(start), 5);
  const auto a = f.buffer(start), b = f.zeros(kItems), c = f.zeros(kItems);
  Words bins(kBins), out(kItems), copied;
  const std::string first = index_of(f.runtime, 0);
  const std::string last = index_of(f.runtime, f.runtime.devices().size() - 1);

  f.kernels.blend.launch(line(kItems), a, b);
  f.kernels.stir.with_policy("chunks:3").launch(line(kItems), b, 5);
  const auto counting = f.kernels.count.launch(line(kItems), b, bins);
  f.kernels.scale.on(last).launch(line(kItems), b, c, 2);
  f.kernels.stir.on(last).launch(line(kItems), c, 6);
  const auto scaling = f.kernels.scale.on(first).launch(line(kItems), c, out, 3);
  const yoke::Event copying = f.runtime.task(
      [&](std::span<const unsigned> from) { copied.assign(from.begin(), from.end()); },
      yoke::reads(b));

  int errors = 0;
  const auto expect = [&](const char* what, const Words& expected, auto result) {
    INFO(what);
    try {
      const Words actual = result();
      CHECK(same(actual, expected));
    } catch (const yoke::DeviceError& error) {
      CHECK_THAT(error.what(), mentions("fail"));
      ++errors;
    }
  };
  const Words end = stirred(scaled(middle, 2), 6);
  expect("bins", counted(middle), [&] { return counting.wait(), bins; });
  expect("out", scaled(end, 3), [&] { return scaling.wait(), out; });
  expect("copied", middle, [&] { return copying.wait(), copied; });
  expect("b", middle, [&] { return contents(b); });
  expect("c", end, [&] { return contents(c); });
  CHECK(same(contents(a), start));
  return errors;
}

/// The usual pairs, and one that has to evict and to stream through windows.
std::vector<rigs::Rig> swept_rigs() {
  std::vector<rigs::Rig> all = pocl_pairs();
  all.push_back(rigs::staged(2));
  all.back().name += ", short of memory";
  all.back().options.device_memory = 7 * kItems;
  return all;
}

}  // namespace

TEST_CASE("whichever driver call of a job fails, each result is right or a clear error",
          "[sweep]") {
  const rigs::Rig rig = GENERATE(from_range(swept_rigs()));
  const auto [kind, plan] = GENERATE(table<const char*, Fault::Plan>({
      {"refused", {.count = 1}},
      {"refused, like all after it on one device", {.device = 0, .count = 1'000'000}},
      {"terminated", {.count = 1, .terminate = true}},
      {"terminated late", {.count = 1, .terminate = true, .late = true}},
  }));
  long results = 0, right = 0;
  for (Fault::Plan next = plan;; ++next.first) {
    Fixture f(quiet(rig.with("even")));
    const Fault fault(next);
    INFO("on " << rig.name << ", call " << next.first << " " << kind);
    const int errors = run_job(f);
    if (Fault::calls() <= next.first) {
      CHECK(errors == 0);
      break;
    }
    results += kResults;
    right += kResults - errors;
  }
  // Failing every time would be clear too. A terminated command ends its device, and some of the
  // launches are tied to one.
  INFO("on " << rig.name << ", " << kind);
  CHECK(results >= 8 * kResults);
  CHECK(right >= results / (plan.terminate || plan.count > 1 ? 10 : 2));
}

TEST_CASE("whichever driver call fails while a runtime opens and builds, the other device works") {
  const yoke::Options options = quiet(rigs::mixed().with("even"));
  for (long call = 0;; ++call) {
    const Fault fault({.first = call, .count = 1});
    Fixture f(options);
    if (Fault::calls() <= call) break;
    INFO("call " << call << ", " << Fault::failed());
    CHECK(f.works());
  }
}

}  // namespace work
