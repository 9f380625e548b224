// The host's views of Buffers, and the guards on the caller's memory.
#include <thread>

#include "tests/runtime/core/fixture.hpp"

namespace work {

template <class Argument>
concept Launchable = requires(yoke::Kernel k) { k.launch(line(), std::declval<Argument>()); };
template <class Argument>
using Launched = decltype(std::declval<yoke::Kernel>().launch(line(), std::declval<Argument>()));

static_assert(Launchable<Words&> && Launchable<std::span<unsigned>> && !Launchable<Words>);
static_assert(std::is_same_v<Launched<Words&>, yoke::Launch>);
static_assert(std::is_same_v<Launched<yoke::Buffer<int>>, yoke::Event>);
static_assert(!std::is_copy_constructible_v<yoke::Launch>);
static_assert(!std::is_convertible_v<yoke::View<int>, std::span<const int>>);

TEST_CASE("a view waits only for the work on its own bytes") {
  Fixture f;
  const auto x = f.buffer(words(1, 2 * kCount)), low = x.slice(0, kCount);
  Gate gate(f.runtime, low);
  const yoke::Event held = f.kernels.stir.launch(line(), low, 5);
  CHECK(x.slice(kCount, kCount).read()[0] == words(1, 2 * kCount)[kCount]);
  CHECK_FALSE(held.done());
  gate.open();
  CHECK(same(contents(low), stirred(words(1), 5)));
}

TEST_CASE("readers share, and a writer waits until the view closes") {
  Fixture f;
  const auto x = f.buffer(words(1)), y = f.zeros();
  yoke::Event writer;
  {
    const auto first = x.read(), second = x.read();
    f.kernels.scale.launch(line(), x, y, 2).wait();
    writer = f.kernels.stir.launch(line(), x, 5);
    CHECK(same(contents(y), scaled(words(1), 2)));
    CHECK_FALSE(writer.done());
    CHECK(std::ranges::equal(first, words(1)));
  }
  CHECK(same(contents(x), stirred(words(1), 5)));
}

TEST_CASE("every wait for work behind the thread's own view throws, and the work is not lost") {
  Fixture f;
  const auto x = f.buffer(words(1)), y = f.zeros();
  {
    const auto view = x.modify();
    const yoke::Event direct = f.kernels.scale.launch(line(), x, y, 2);
    const yoke::Event indirect = f.kernels.stir.launch(line(), y, 5);
    CHECK_ERROR(DeadlockError, mentions("view"), direct.wait());
    CHECK_THROWS_AS(indirect.report(), yoke::DeadlockError);
    CHECK_THROWS_AS(indirect.then([] {}).wait(), yoke::DeadlockError);
    CHECK_THROWS_AS(x.read(), yoke::DeadlockError);
    CHECK_THROWS_AS(y.write(), yoke::DeadlockError);
    CHECK_THROWS_AS(f.runtime.finish(), yoke::DeadlockError);
    std::ranges::copy(words(2), view.begin());
  }
  CHECK_NOTHROW(f.runtime.finish());
  CHECK(same(contents(y), stirred(scaled(words(2), 2), 5)));
}

TEST_CASE("another thread may wait for work behind a view") {
  Fixture f;
  const auto x = f.zeros();
  std::future<Words> seen;
  {
    const auto view = x.write();
    f.kernels.stir.launch(line(), x, 5);
    seen = std::async(std::launch::async, [&] { return contents(x); });
    std::ranges::copy(words(1), view.begin());
  }
  CHECK(same(seen.get(), stirred(words(1), 5)));
}

TEST_CASE("writing part of a Buffer keeps the rest, wherever that is") {
  for (const rigs::Rig& rig : rigs::pairs()) {
    INFO(rig.name);
    Fixture f(rig.with("even"));
    const auto x = f.buffer(words(1));
    f.kernels.stir.launch(line(), x, 5);
    std::ranges::fill(x.slice(kCount / 2 - 3, 7).write(), 9);
    f.kernels.stir.launch(line(), x, 6);
    Words expected = stirred(words(1), 5);
    std::fill_n(expected.begin() + kCount / 2 - 3, 7, 9);
    CHECK(same(contents(x), stirred(expected, 6)));
  }
}

TEST_CASE("a guard waits when it is destroyed or assigned to, and its event does not") {
  Fixture f;
  const auto in = f.buffer(words(1));
  Words out(kCount), other(kCount);
  yoke::Event event;
  {
    Gate gate(f.runtime, in);
    yoke::Launch guard = f.kernels.scale.launch(line(), in, out, 2);
    yoke::Event(guard.event()).done();
    CHECK_FALSE(guard.done());
    gate.open();
    guard = f.kernels.scale.launch(line(), in, other, 3);
    CHECK(same(out, scaled(words(1), 2)));
    event = guard.event();
  }
  CHECK(event.done());
  CHECK(same(other, scaled(words(1), 3)));
}

TEST_CASE("a guard that cannot wait cancels, so that freed memory is never touched") {
  Fixture f(rigs::mixed().with("even"));
  const auto in = f.buffer(words(1));
  Words out(kCount);
  {
    const auto view = in.modify();
    const auto guard = f.kernels.scale.launch(line(), in, out, 2);
  }
  CHECK_THROWS_AS(f.runtime.finish(), yoke::CancelledError);
  CHECK(same(out, Words(kCount)));
}

TEST_CASE("launches on the caller's memory are ordered by address, pinned or not") {
  const bool pinned = GENERATE(false, true);
  for (const rigs::Rig& rig : rigs::pairs()) {
    INFO(rig.name);
    Fixture f(rig.with("even"));
    Words x(2 * kCount), out(kCount);
    const yoke::Pin pin = pinned ? f.runtime.pin(x) : yoke::Pin();
    const std::span low(x.data(), kCount), middle(x.data() + kCount / 2, kCount);
    for (unsigned round = 1; round <= 2; ++round) {
      std::ranges::copy(words(round, 2 * kCount), x.begin());
      Words expected = x;
      std::ranges::copy(scaled(words(9), 2), expected.begin());
      expected = stirred(Words(expected.begin() + kCount / 2, expected.end() - kCount / 2), 5);

      const auto in = f.buffer(words(9));
      Gate gate(f.runtime, in);
      const auto first = f.kernels.scale.launch(line(), in, low, 2);
      const auto second = f.kernels.stir.launch(line(), middle, 5);
      const auto third = f.kernels.scale.launch(line(), middle, out, 3);
      gate.open();
      third.wait();
      CHECK(same(out, scaled(expected, 3)));
    }
  }
}

TEST_CASE("Buffers, kernels, views and events outlive their runtime") {
  auto f = std::make_unique<Fixture>();
  const yoke::Kernel stir = f->kernels.stir;
  const auto x = f->buffer(words(1));
  yoke::Event event;
  {
    const auto view = x.modify();
    event = stir.launch(line(), x, 5);
    f.reset();
  }
  CHECK(event.report().split());
  stir.launch(line(), x, 6);
  CHECK(same(contents(x), stirred(stirred(words(1), 5), 6)));
}

TEST_CASE("a view of a Buffer's last few elements does not hold up a launch on the rest") {
  Fixture f;
  const auto x = f.zeros();
  const auto view = x.slice(kCount - 64, 64).write();
  const auto rest = x.slice(0, kCount - 64);
  f.kernels.stir.launch(line(kCount - 64), rest, 7).wait();
  CHECK(same(contents(rest), Words(kCount - 64, 7)));
}

}  // namespace work
