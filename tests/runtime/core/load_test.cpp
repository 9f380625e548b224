// Many threads, and very many launches.
#include <malloc.h>

#include <atomic>
#include <thread>

#include "tests/runtime/core/fixture.hpp"

namespace work {
namespace {

constexpr unsigned kThreads = 8;
constexpr int kPart = 1024;

/// Random work on a thread's own part of one Buffer, which it mirrors on the host. Returns how
/// many results were wrong.
int churn(Fixture& f, unsigned seed, const yoke::Buffer<unsigned>& own,
          const yoke::Buffer<unsigned>& constant, const yoke::Buffer<unsigned>& bins, int steps) {
  constexpr std::array kPolicies{"adaptive", "adaptive", "even", "chunks:5", "guided"};
  std::mt19937 dice(seed);
  const Kernels kernels = seed % 2 ? f.kernels : Kernels(f.runtime.build(kSource));
  Words mirror(kPart);
  int wrong = 0;
  for (int step = 0; step < steps; ++step) {
    const char* policy = kPolicies[dice() % kPolicies.size()];
    const unsigned value = dice() % 100;
    kernels.count.with_policy(policy).launch(line(kPart), constant, bins);
    switch (dice() % 8) {
      case 0:
        wrong += contents(own) != mirror;
        break;
      case 1:
        f.runtime.task([value](std::span<unsigned> x) { x[value] = value; }, yoke::modifies(own));
        mirror[value] = value;
        break;
      case 2: {
        Words out(kPart);
        kernels.blend.with_policy(policy).launch(line(kPart), own, out).wait();
        wrong += out != blended(mirror);
        break;
      }
      case 3: {
        // Nobody reads this one, so it may be cancelled at any point.
        const yoke::Event spare =
            kernels.scale.with_policy(policy).launch(line(kPart), own, f.zeros(kPart), value);
        spare.cancel();
        message<yoke::CancelledError>([&] { spare.wait(); });
        break;
      }
      case 4: {
        const auto between = f.zeros(kPart);
        kernels.scale.with_policy(policy).launch(line(kPart), own, between, value).then([] {});
        kernels.blend.launch(line(kPart), between, own);
        mirror = blended(scaled(mirror, value));
        break;
      }
      default:
        kernels.stir.with_policy(policy).launch(line(kPart), own, value);
        mirror = stirred(mirror, value);
    }
  }
  return wrong + (contents(own) != mirror);
}

std::size_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace

TEST_CASE("eight threads share one runtime, its kernels and its Buffers") {
  constexpr int kSteps = 150;
  std::vector<rigs::Rig> all = std::getenv("YOKE_TEST_GPU") ? rigs::pairs() : pocl_pairs();
  all.push_back(all.front());
  all.back().name += ", short of memory";
  all.back().options.device_memory = 4 * kPart * (kThreads + 4);
  for (const rigs::Rig& rig : all) {
    INFO(rig.name);
    Fixture f(rig.options);
    const auto parts = f.zeros(kThreads * kPart), constant = f.buffer(words(1, kPart)),
               bins = f.zeros(kBins);
    std::vector<std::future<int>> threads;
    for (unsigned t = 0; t < kThreads; ++t) {
      threads.push_back(std::async(std::launch::async, [&, t] {
        return churn(f, t, parts.slice(t * kPart, kPart), constant, bins, kSteps);
      }));
    }
    for (std::future<int>& thread : threads) CHECK(thread.get() == 0);
    Words expected = counted(words(1, kPart));
    for (unsigned& bin : expected) bin *= kThreads * kSteps;
    CHECK(same(contents(bins), expected));
    CHECK_NOTHROW(f.runtime.finish());
  }
}

TEST_CASE("eight threads each make runtimes of their own") {
  const yoke::Options options = rigs::mixed().with("even");
  std::vector<std::future<bool>> threads;
  for (unsigned t = 0; t < kThreads; ++t) {
    threads.push_back(std::async(
        std::launch::async, [&] { return Fixture(options).works() && Fixture(options).works(); }));
  }
  for (std::future<bool>& thread : threads) CHECK(thread.get());
}

TEST_CASE("a thread that submits faster than work ends is held back") {
  constexpr int kTasks = 30000;
  yoke::Runtime runtime(rigs::in_place(1).options);
  const auto x = runtime.buffer<unsigned>(1);
  std::atomic<int> submitted = 0;
  Gate gate(runtime, x);
  const std::future<void> submitter = std::async(std::launch::async, [&] {
    for (; submitted < kTasks; ++submitted)
      runtime.task([](std::span<unsigned> counter) { ++counter[0]; }, yoke::modifies(x));
  });
  int seen = 0;
  do {
    seen = submitted;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  } while (seen != submitted);
  gate.open();
  CHECK(seen <= 8192);
  submitter.wait();
  CHECK(x.read()[0] == kTasks);
}

TEST_CASE("a thread is not held back by work behind its own view") {
  Fixture f(rigs::in_place(1).options);
  const auto x = f.zeros(64);
  Words expected(64);
  {
    const auto view = x.modify();
    for (unsigned i = 0; i < 10000; ++i) {
      f.kernels.stir.launch(line(64), x, i);
      expected = stirred(std::move(expected), i);
    }
  }
  CHECK(same(contents(x), expected));
}

TEST_CASE("memory stays flat over a million launches", "[long]") {
  Fixture f(rigs::mixed().options);
  const auto x = f.zeros(64);
  unsigned expected = 0;
  std::size_t most = 0;
  const auto launch = [&](unsigned count) {
    for (unsigned i = 0; i < count; ++i) {
      f.kernels.stir.launch(line(64), x, i);
      expected = 31 * expected + i;
      if (i % 1000 != 0) continue;
      // Now and then a split, with memory that comes and goes.
      Words out(128);
      f.kernels.scale.with_policy("even").launch(line(128), f.zeros(128), out, i).wait();
      most = std::max(most, heap_bytes());
    }
    f.runtime.finish();
    return heap_bytes();
  };
  const std::size_t warm = launch(50'000), after = launch(950'000);
  CHECK(same(contents(x), Words(64, expected)));
  // Two bytes for each launch would be too many at the end. In between, the queue may be full.
  CHECK(after < warm + (1 << 20));
  CHECK(most < warm + (32 << 20));
}

TEST_CASE("work behind a view is refused past a limit, and what was accepted runs", "[long]") {
  constexpr unsigned kLimit = 1 << 18;
  Fixture f;
  const auto count = f.zeros(1);
  const auto add_one = [&] {
    f.runtime.task([](std::span<unsigned> x) { ++x[0]; }, yoke::modifies(count));
  };
  {
    const auto view = count.modify();
    for (unsigned i = 1; i < kLimit; ++i) add_one();
    CHECK_ERROR(Error, mentions("262144") && mentions("close the view"), add_one());
  }
  CHECK(contents(count)[0] == kLimit - 1);
}

}  // namespace work
