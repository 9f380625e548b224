// Host tasks and continuations.
#include <latch>

#include "tests/runtime/core/fixture.hpp"

namespace work {

TEST_CASE("host stages and split kernels form a pipeline over reused Buffers") {
  for (const rigs::Rig& rig : rigs::pairs()) {
    INFO(rig.name);
    Fixture f(rig.with("even"));
    const std::array in{f.zeros(), f.zeros()}, out{f.zeros(), f.zeros()};
    std::vector<Words> frames(6);
    for (unsigned i = 0; i < frames.size(); ++i) {
      f.runtime.task([i](std::span<unsigned> to) { std::ranges::copy(words(i), to.begin()); },
                     yoke::writes(in[i % 2]));
      f.kernels.blend.launch(line(), in[i % 2], out[i % 2]);
      f.runtime.task(
          [&frames, i](std::span<const unsigned> from) {
            frames[i].assign(from.begin(), from.end());
          },
          yoke::reads(out[i % 2]));
    }
    f.runtime.finish();
    for (unsigned i = 0; i < frames.size(); ++i) CHECK(same(frames[i], blended(words(i))));
  }
}

TEST_CASE("tasks that do not conflict run at the same time, and beside launches") {
  Fixture f;
  const auto shared = f.zeros(), x = f.zeros();
  std::latch together(4);
  f.runtime.task([&](auto) { together.arrive_and_wait(); }, yoke::reads(shared));
  f.runtime.task([&](auto, auto) { together.arrive_and_wait(); }, yoke::reads(shared),
                 yoke::writes(x.slice(0, 10)));
  f.runtime.task([&](auto) { together.arrive_and_wait(); }, yoke::modifies(x.slice(10, 10)));
  CHECK(f.works());
  together.arrive_and_wait();
  f.runtime.finish();
}

TEST_CASE("staging goes on while host tasks block every worker") {
  Fixture f;
  std::promise<void> go;
  const std::shared_future<void> gone = go.get_future().share();
  for (unsigned i = 0; i < 2 * std::thread::hardware_concurrency() + 8; ++i)
    f.runtime.task([gone] { gone.wait(); });
  // Large enough for parallel copies.
  const Words in = words(1, 256 * kCount);
  Words out(in.size());
  f.kernels.scale.launch(line(in.size()), in, out, 2).wait();
  go.set_value();
  CHECK(same(out, scaled(in, 2)));
}

TEST_CASE("a task may launch and wait, but not for work that it holds up itself") {
  Fixture f;
  const auto x = f.buffer(words(1)), y = f.buffer(words(2));
  const auto in_task = [&](const std::function<void()>& body) {
    f.runtime.task([&](auto) { body(); }, yoke::reads(x)).wait();
  };
  in_task([&] { f.kernels.stir.launch(line(), y, 5).wait(); });
  CHECK_THROWS_AS(in_task([&] { f.kernels.stir.launch(line(), x, 5).wait(); }),
                  yoke::DeadlockError);
  CHECK_THROWS_AS(in_task([&] { f.runtime.finish(); }), yoke::DeadlockError);
  CHECK(same(contents(x), stirred(words(1), 5)));
  CHECK(same(contents(y), stirred(words(2), 5)));
}

TEST_CASE("a task's exception reaches its event and the readers of what it was to write") {
  struct Custom {};
  Fixture f;
  const auto input = f.buffer(words(1)), x = f.buffer(words(2, 2 * kCount));
  const auto lost = x.slice(0, kCount), kept = x.slice(kCount, kCount);
  const yoke::Event failed =
      f.runtime.task([](auto, auto) { throw Custom(); }, yoke::reads(input), yoke::writes(lost));
  CHECK_THROWS_AS(failed.wait(), Custom);
  CHECK_THROWS_AS(failed.wait(), Custom);
  CHECK_THROWS_AS(x.read(), Custom);
  CHECK_NOTHROW(kept.read());
  CHECK_NOTHROW(f.runtime.finish());

  f.kernels.scale.launch(line(), input, lost, 2);
  CHECK_NOTHROW(x.read());
  CHECK(same(contents(lost), scaled(words(1), 2)));
}

TEST_CASE("finish throws the first error that nobody waited for, once") {
  Fixture f;
  f.runtime.task([] { throw std::runtime_error("first"); });
  CHECK_THROWS(f.runtime.task([] { throw std::runtime_error("seen"); }).wait());
  CHECK_THROWS_WITH(f.runtime.finish(), "first");
  CHECK_NOTHROW(f.runtime.finish());

  // In the order of submission, whichever fails first.
  const auto x = f.zeros();
  Gate gate(f.runtime, x);
  f.runtime.task([](auto) { throw std::runtime_error("earlier"); }, yoke::reads(x));
  const yoke::Event later = f.runtime.task([] { throw std::runtime_error("later"); });
  while (!later.done()) std::this_thread::yield();
  gate.open();
  CHECK_THROWS_WITH(f.runtime.finish(), "earlier");
}

TEST_CASE("continuations run in turn after the result is there, without anybody waiting") {
  for (const char* policy : {"even", "adaptive"}) {
    Fixture f(rigs::staged(2).with(policy));
    const Words in = words(1);
    Words out(kCount), seen;
    std::promise<Words> last;
    const auto guard = f.kernels.scale.launch(line(), in, out, 2);
    guard.then([&] { seen = out; }).then([&] { last.set_value(seen); });
    CHECK(same(last.get_future().get(), scaled(in, 2)));
    f.runtime.finish();
  }
}

TEST_CASE("polling alone sees a launch end") {
  Fixture f(rigs::in_place(1).options);
  const auto x = f.buffer(words(1));
  yoke::Event last;
  for (int i = 0; i < 50; ++i) last = f.kernels.stir.launch(line(64), x, 5);
  while (!last.done()) std::this_thread::yield();
  CHECK(last.report().devices[0].groups == 1);
}

TEST_CASE("an empty event is complete") {
  bool ran = false;
  CHECK(yoke::Event().then([&] { ran = true; }).done());
  CHECK(ran);
  CHECK(yoke::Event().report().devices.empty());
  CHECK_THROWS_AS(yoke::Event().then(nullptr), yoke::ArgumentError);
}

TEST_CASE("a task may hold the last reference to its runtime") {
  std::promise<void> go;
  std::promise<Words> seen;
  {
    auto f = std::make_shared<Fixture>();
    const auto x = f->buffer(words(1));
    f->kernels.stir.launch(line(), x, 5);
    f->runtime.task(
        [f, &seen, gone = go.get_future().share()](std::span<const unsigned> result) mutable {
          gone.wait();
          f.reset();
          seen.set_value({result.begin(), result.end()});
        },
        yoke::reads(x));
  }
  std::future<Words> result = seen.get_future();
  go.set_value();
  CHECK(same(result.get(), stirred(words(1), 5)));
}

}  // namespace work
