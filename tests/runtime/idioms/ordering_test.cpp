// Launches in flight: their order, their arguments and the lifetimes of what they use.
#include "tests/runtime/idioms/trial.hpp"

#include <future>
#include <optional>

namespace idioms {

constexpr const char* kStir = R"(
  kernel void k(global uint* x, uint value) { x[get_global_id(0)] = 31 * x[get_global_id(0)] + value; })";

TEST_CASE("kernels chain on a Buffer that the host never touched, under changing shares") {
  const yoke::Kernel kernel = kernel_of(staged(3), R"(
    kernel void k(global uint* now, global uint* next, int n) {
      int i = get_global_id(0);
      next[i] = i + 3 * now[(i + 1) % n] + now[n - 1 - i];
    })");
  auto now = staged(3).buffer<unsigned>(kN), next = staged(3).buffer<unsigned>(kN);
  std::vector<unsigned> expected(kN);
  for (const char* policy :
       {"shares:1,1,1", "shares:5,0,1", "chunks:5", "shares:0,1,7", "guided"}) {
    check_split(kernel.with_policy(policy).launch(kLine, now, next, kN).report(),
                {.in = 2 * kBytes + 1024, .out = kBytes});
    std::swap(now, next);
    const std::vector<unsigned> before = expected;
    for (int i = 0; i < kN; ++i) expected[i] = i + 3 * before[(i + 1) % kN] + before[kN - 1 - i];
  }
  CHECK(same(contents(now), expected));
}

TEST_CASE("an iterated stencil moves only its halos") {
  const char* source = R"(
    kernel void k(global uint* now, global uint* next, int side) {
      int x = get_global_id(0), y = get_global_id(1);
      next[y * side + x] = now[max(y - 1, 0) * side + x] + 3 * now[min(y + 1, side - 1) * side + x];
    })";
  const Ints start = random_ints(kN);
  Ints expected = start, spare(kN);
  for (int step = 0; step < 4; ++step) {
    Oracle(source).run("k", kSquare, expected, spare, kSide);
    expected.swap(spare);
  }
  on_every_rig([&](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, source);
    auto now = buffer_of(runtime, start), next = runtime.buffer<int>(kN);
    for (int step = 0; step < 4; ++step) {
      const yoke::Report report = kernel.launch(kSquare, now, next, kSide).report();
      check_split(report,
                  {.in = step == 0 ? kBytes : 0, .in_each = 2 * kRow, .out_each = 2 * kRow});
      std::swap(now, next);
    }
    CHECK(same(contents(now), expected));
  });
}

TEST_CASE("each launch in flight sees the scalar that it was given") {
  on_every_rig([](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, kStir);
    const auto x = runtime.buffer<unsigned>(256);
    unsigned value = 0, expected = 0;
    {
      // Nothing can start until the last value has replaced the others.
      const auto hold = x.modify();
      for (; value < 20; ++value) {
        kernel.launch(NDRange({256}).local({16}), x, value);
        expected = 31 * expected + value;
      }
    }
    CHECK(same(contents(x), std::vector(256, expected)));
  });
}

TEST_CASE("a Buffer that is released while in use lives until its work is over") {
  on_every_rig([](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, kInvert);
    const Ints in = random_ints(kN);
    const auto out = runtime.buffer<int>(kN);
    {
      const auto hold = out.modify();
      kernel.launch(kLine, buffer_of(runtime, in), out);
      // This would take the place of memory that had been freed.
      buffer_of(runtime, random_ints(kN));
    }
    CHECK(same(contents(out), inverted(in)));
  });
}

TEST_CASE("an event can be released in its own continuation") {
  const yoke::Kernel kernel = kernel_of(staged(2), kStir);
  const auto x = staged(2).buffer<unsigned>(kN);
  std::optional<yoke::Event> launched, continued;
  std::promise<void> released;
  {
    const auto hold = x.modify();
    launched = kernel.launch(kLine, x, 7U);
    continued = launched->then([&] {
      launched.reset();
      continued.reset();
      released.set_value();
    });
  }
  released.get_future().wait();
  staged(2).finish();
  CHECK(same(contents(x), std::vector(kN, 7U)));
}

TEST_CASE("the host may overwrite an input as soon as it has its view, or the launch is over") {
  on_every_rig([](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, kInvert);
    const Ints old = random_ints(kN);
    const auto in = buffer_of(runtime, old), first = runtime.buffer<int>(kN),
               second = runtime.buffer<int>(kN), third = runtime.buffer<int>(kN);
    kernel.launch(kLine, in, first);
    std::ranges::fill(in.write(), 0);

    Ints vector = old;
    kernel.launch(kLine, vector, second).wait();
    std::ranges::fill(vector, 0);
    kernel.launch(kLine, vector, third).wait();

    CHECK(same(contents(first), inverted(old)));
    CHECK(same(contents(second), inverted(old)));
    CHECK(same(contents(third), Ints(kN, ~0)));
  });
}

TEST_CASE("a launch fails once if what it reads failed, before its submit or after") {
  const bool fails_first = GENERATE(true, false);
  yoke::Runtime& runtime = staged(2);
  const yoke::Kernel kernel = kernel_of(runtime, kStir);
  const auto x = runtime.buffer<unsigned>(kN);
  std::promise<void> go;
  const yoke::Event producer = runtime.task(
      [waited = go.get_future().share()](std::span<unsigned>) {
        waited.wait();
        throw std::runtime_error("no camera");
      },
      yoke::writes(x));
  if (fails_first) {
    go.set_value();
    CHECK_THROWS_WITH(producer.wait(), mentions("no camera"));
  }
  bool continued = false;
  const yoke::Event launched = kernel.launch(kLine, x, 1U),
                    after = launched.then([&] { continued = true; });
  if (!fails_first) go.set_value();

  CHECK_THROWS_WITH(producer.wait(), mentions("no camera"));
  CHECK_THROWS_WITH(launched.wait(), mentions("no camera"));
  CHECK_THROWS_WITH(after.wait(), mentions("no camera"));
  CHECK_FALSE(continued);
  CHECK_NOTHROW(runtime.finish());

  std::ranges::fill(x.write(), 1);
  kernel.launch(kLine, x, 1U);
  CHECK(same(contents(x), std::vector(kN, 32U)));
}

}  // namespace idioms
