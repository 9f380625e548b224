// Devices that fail, and work that is cancelled.
#include <thread>

#include "tests/runtime/core/fixture.hpp"

namespace work {
namespace {

constexpr long kAlways = 1'000'000;
constexpr const char* kRun = "clEnqueueNDRangeKernel";

}  // namespace

TEST_CASE("a device that cannot build sits out, and with none left the build fails") {
  const yoke::Options options = quiet(rigs::staged(2).with("even"));
  const char* call = GENERATE("clBuildProgram", "clCreateKernel");
  {
    const Fault fault({.call = call, .device = 0, .count = kAlways});
    Fixture f(options);
    Words x = words(1);
    CHECK_THAT(f.kernels.stir.launch(line(), x, 5).report().devices[0].note, mentions(call));
    CHECK(same(x, stirred(words(1), 5)));
  }
  const Fault fault({.call = call, .count = kAlways});
  CHECK_ERROR(Error, mentions(call), Fixture(options).works());
}

TEST_CASE("the pieces of a device that cannot allocate, copy or run go elsewhere") {
  const auto [call, terminate] = GENERATE(table<const char*, bool>({
      {"clCreateBuffer", false},
      {"clEnqueueWriteBuffer", false},
      {"clEnqueueWriteBuffer", true},
      {"clSetKernelArg", false},
      {kRun, false},
      {kRun, true},
      {"clEnqueueReadBuffer", false},
      {"clEnqueueReadBuffer", true},
  }));
  const auto [policy, device] = GENERATE(
      table<const char*, int>({{"even", 0}, {"even", 1}, {"shares:1,0", 0}, {"chunks:8", 1}}));
  CAPTURE(call, terminate, policy, device);
  Fixture f(quiet(rigs::staged(2).with(policy)));
  const Fault fault({.call = call, .device = device, .count = kAlways, .terminate = terminate});
  const Words in = words(1);
  for (unsigned factor = 2; factor < 6; ++factor) {
    Words out(kCount);
    const yoke::Report report = f.kernels.scale.launch(line(), in, out, factor).report();
    INFO(report);
    CHECK(same(out, scaled(in, factor)));
    CHECK(report.devices[1 - device].groups == kCount / 64);
  }
}

TEST_CASE("a device that refused once is used again") {
  Fixture f(quiet(rigs::staged(2).with("even")));
  const Fault fault({.call = kRun, .device = 1, .count = 1});
  const auto x = f.buffer(words(1));
  CHECK_THAT(f.kernels.stir.launch(line(), x, 5).report().reason, mentions("CL_OUT_OF_RESOURCES"));
  CHECK(f.kernels.stir.launch(line(), x, 6).report().split());
  CHECK(same(contents(x), stirred(stirred(words(1), 5), 6)));
}

TEST_CASE("a piece that may have changed its own input is never applied twice") {
  const char* policy = GENERATE("even", "shares:1,0");
  CAPTURE(policy);
  Fixture f(quiet(rigs::in_place(2).with(policy)));
  const Fault fault({.call = kRun, .device = 0, .count = 1, .terminate = true, .late = true});
  const auto x = f.buffer(words(1));
  CHECK_ERROR(DeviceError, mentions("stir") && mentions(f.runtime.devices()[0].name),
              f.kernels.stir.launch(line(), x, 5).wait());
  CHECK_THROWS_AS(x.read(), yoke::DeviceError);
  CHECK(f.works());
}

TEST_CASE("an update that failed on a private copy runs again from the host's") {
  Fixture f(quiet(rigs::staged(2).with("even")));
  const Fault fault({.call = kRun, .device = 0, .count = 1, .terminate = true, .late = true});
  const auto x = f.zeros();
  f.kernels.stir.launch(line(), x, 5).wait();
  CHECK(Fault::failed() == kRun);
  CHECK(same(contents(x), Words(kCount, 5)));
}

TEST_CASE("atomics of a failed device are counted once") {
  Fixture f(quiet(rigs::staged(2).with("chunks:8")));
  const Fault fault({.call = kRun, .first = 3, .count = 1, .terminate = true, .late = true});
  const Words in = words(1);
  Words bins(kBins);
  f.kernels.count.launch(line(), in, bins).wait();
  CHECK(Fault::failed() == kRun);
  CHECK(same(bins, counted(in)));
}

TEST_CASE("where the only copy is lost, all that reads it fails until it is written anew") {
  Fixture f(quiet(rigs::staged(2).with("even")));
  const auto in = f.zeros(), x = f.zeros(), y = f.zeros();
  f.kernels.scale.launch(line(), in, x, 2).wait();
  const Fault fault(
      {.call = "clEnqueueReadBuffer", .device = 1, .count = kAlways, .terminate = true});

  CHECK_ERROR(DeviceError, mentions("only copy") && mentions(f.runtime.devices()[1].name),
              x.read());
  CHECK(same(contents(x.slice(0, kCount / 2)), Words(kCount / 2, 1)));
  CHECK_ERROR(DeviceError, mentions("only copy"), f.kernels.scale.launch(line(), x, y, 2).wait());
  CHECK_ERROR(DeviceError, mentions("only copy"), y.read());
  CHECK_ERROR(DeviceError, mentions("only copy"),
              f.runtime.task([](auto) {}, yoke::reads(x)).wait());

  f.kernels.scale.launch(line(), in, x, 2);
  f.kernels.stir.launch(line(), x, 5);
  CHECK(same(contents(x), Words(kCount, 36)));
}

TEST_CASE("cancelled work does not run, and fails what needs its result but nothing else") {
  Fixture f;
  const auto in = f.buffer(words(1)), x = f.buffer(words(2)), y = f.zeros(), z = f.zeros();
  Gate gate(f.runtime, in);
  bool ran = false;
  const yoke::Event launch = f.kernels.scale.launch(line(), in, x, 2),
                    reader = f.kernels.scale.launch(line(), x, y, 2),
                    task = f.runtime.task([&](auto) { ran = true; }, yoke::reads(in)),
                    bystander = f.kernels.scale.launch(line(), in, z, 3);
  launch.cancel();
  task.cancel();
  gate.open();

  CHECK_THROWS_AS(launch.wait(), yoke::CancelledError);
  CHECK_THROWS_AS(reader.wait(), yoke::CancelledError);
  CHECK_THROWS_AS(task.wait(), yoke::CancelledError);
  CHECK_FALSE(ran);
  CHECK_THROWS_AS(x.read(), yoke::CancelledError);
  CHECK_THROWS_AS(y.read(), yoke::CancelledError);
  bystander.wait();
  bystander.cancel();
  CHECK_NOTHROW(bystander.wait());
  CHECK(same(contents(z), scaled(words(1), 3)));
  std::ranges::fill(x.write(), 4);
  CHECK(same(contents(x), Words(kCount, 4)));
}

TEST_CASE("a launch that is cancelled under way gives out no more pieces") {
  Fixture f(rigs::staged(2).with("chunks:64"));
  const auto x = f.buffer(words(1));
  yoke::Event launch;
  {
    const Fault fault({.call = kRun, .count = kAlways, .stall = true});
    launch = f.kernels.stir.launch(line(), x, 5);
    while (Fault::calls() == 0) std::this_thread::yield();
    launch.cancel();
  }
  CHECK_THROWS_AS(launch.wait(), yoke::CancelledError);
  CHECK_THROWS_AS(x.read(), yoke::CancelledError);
  CHECK(f.works());
}

}  // namespace work
