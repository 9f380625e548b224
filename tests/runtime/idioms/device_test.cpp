// Devices that look alike, lag or fail.
#include "tests/runtime/idioms/trial.hpp"

#include <atomic>

#include "tests/runtime/support/test_driver.hpp"

namespace idioms {

using test_driver::Fault;

TEST_CASE("a hundred runtimes on devices of one name share no stale program") {
  const Ints in = random_ints(256);
  for (int round = 0; round < 100; ++round) {
    yoke::Runtime runtime(rigs::staged(2).with("even"));
    REQUIRE(runtime.devices()[0].name == runtime.devices()[1].name);
    // One kernel name with two meanings, and for each meaning another on the second device.
    const int first = round % 2, second = 2 + round % 2;
    const yoke::Program program = runtime.build(
        "kernel void k(global int* in, global int* out) { out[get_global_id(0)] = "
        "in[get_global_id(0)] ^ (BASE + EXTRA); }",
        "-DBASE=" + std::to_string(first),
        {{.devices = std::to_string(runtime.devices()[0].index), .options = "-DEXTRA=0"},
         {.devices = "all", .options = "-DEXTRA=2"}});
    Ints out(256), expected = in;
    check_split(program.kernel("k").launch(NDRange({256}).local({16}), in, out).report(),
                {.in = 1024, .out = 1024});
    for (int i = 0; i < 256; ++i) expected[i] ^= i < 128 ? first : second;
    REQUIRE(same(out, expected));
  }
}

TEST_CASE("cores that several devices stand for are used once by default") {
  const auto cpus = [](const yoke::Options& options) {
    return std::ranges::count(yoke::Runtime(options).devices(), true, &yoke::DeviceInfo::in_place);
  };
  CHECK(cpus({.devices = "all"}) > 1);
  CHECK(cpus({}) == 1);
}

TEST_CASE("a delayed device changes no result, and the others take over its pieces") {
  const int delayed = GENERATE(0, 1, 2);
  const yoke::Kernel kernel = kernel_of(staged(3), kInvert).with_policy("chunks:64");
  const Ints in = random_ints(kN);
  Ints out(kN);
  kernel.launch(kLine, in, out).wait();  // So that no compiler delays the others.
  std::ranges::fill(out, 0);

  const Fault fault({.call = "clEnqueueNDRangeKernel",
                     .device = delayed,
                     .delay = std::chrono::milliseconds(100)});
  const yoke::Report report = kernel.launch(kLine, in, out).report();
  check_split(report, {.in = kBytes, .out = kBytes});
  CHECK(same(out, inverted(in)));
  CHECK(3 * report.devices[delayed].groups < kN / 64);
}

TEST_CASE("all pieces failing at once give one error, and no continuation") {
  const bool terminate = GENERATE(false, true);
  yoke::Runtime runtime(rigs::staged(2).with("even"));
  const yoke::Kernel kernel = kernel_of(runtime, kInvert);
  const Ints in = random_ints(kN);
  Ints out(kN);
  std::atomic<int> continued = 0;

  const Fault fault({.call = "clEnqueueNDRangeKernel", .count = 1000, .terminate = terminate});
  const auto done = kernel.launch(kLine, in, out);
  const yoke::Event after = done.then([&] { ++continued; });
  CHECK_THROWS_AS(done.wait(), yoke::DeviceError);
  CHECK_THROWS_AS(after.wait(), yoke::DeviceError);
  CHECK(Fault::calls() >= 2);
  CHECK(continued == 0);
  CHECK_NOTHROW(runtime.finish());
}

TEST_CASE("two of three pieces failing at once leave the right result, and one continuation") {
  yoke::Runtime runtime(rigs::staged(3).with("even"));
  const yoke::Kernel kernel = kernel_of(runtime, kInvert);
  const Ints in = random_ints(kN);
  Ints out(kN);
  std::atomic<int> continued = 0;

  const Fault fault({.call = "clEnqueueNDRangeKernel", .count = 2});
  const auto done = kernel.launch(kLine, in, out);
  done.then([&] { ++continued; }).wait();
  CHECK(Fault::failed() == "clEnqueueNDRangeKernel");
  CHECK(continued == 1);
  CHECK(same(out, inverted(in)));
}

}  // namespace idioms
