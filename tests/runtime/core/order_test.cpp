// What work sees of the work before it, where a short cut could go wrong.
#include <thread>

#include "tests/runtime/core/fixture.hpp"

namespace work {

TEST_CASE("a launch that reads a reduction's result sees it folded") {
  Fixture f(rigs::in_place(1).with("adaptive"));
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Words in = words(seed, 1);
    unsigned total = 0;
    Words out(1);
    const auto reducing = f.kernels.scale.launch({1}, in, yoke::sum(total), 3);
    f.kernels.scale.launch({1}, std::span(&total, 1), out, 5).wait();
    CHECK(out == scaled(scaled(in, 3), 5));
  }
}

TEST_CASE("a failure that is still pending spares work on other bytes") {
  Fixture f;
  Words host = words(1);
  const Words before = host;
  {
    const auto all = f.runtime.borrow(host);
    const auto source = f.zeros();
    Gate gate(f.runtime, source);
    f.kernels.scale.launch(line(kCount - 64), source, all.slice(0, kCount - 64), 2).cancel();
    yoke::Event stirring = f.kernels.stir.launch(line(64), all.slice(kCount - 64, 64), 9);
    gate.open();
    CHECK_NOTHROW(stirring.wait());
    CHECK_THROWS_AS(all.read(), yoke::CancelledError);
  }
  CHECK(same({host.end() - 64, host.end()}, stirred({before.end() - 64, before.end()}, 9)));
}

TEST_CASE("every host task can wait for a large copy at once") {
  Fixture f;
  const unsigned tasks = std::max(std::thread::hardware_concurrency(), 4U) + 1;
  const Words values = words(2, 4 * kCount);
  std::vector<yoke::Buffer<unsigned>> buffers;
  const auto start = f.zeros(1);
  Gate gate(f.runtime, start);
  for (unsigned i = 0; i < tasks; ++i) {
    f.runtime.task([&values, buffer = buffers.emplace_back(f.zeros(values.size()))](
                       std::span<const unsigned>) { yoke::copy(values, buffer).wait(); },
                   yoke::reads(start));
  }
  gate.open();
  f.runtime.finish();
  for (const auto& buffer : buffers) CHECK(std::ranges::equal(buffer.read(), values));
}

TEST_CASE("many readers behind many writers see all of them") {
  Fixture f;
  constexpr int kParts = kCount / 64;
  const Words values = words(3);
  const auto buffer = f.buffer(values);
  std::atomic<int> right = 0;
  Gate gate(f.runtime, buffer);
  Words expected = values;
  for (unsigned round = 0; round < 2; ++round) {
    for (int i = 0; i < kParts; ++i)
      f.kernels.stir.launch(line(64), buffer.slice(64 * i, 64), round);
    expected = stirred(expected, round);
    for (int i = 0; i < 10; ++i) {
      f.runtime.task(
          [&right, expected](std::span<const unsigned> seen) {
            right += std::ranges::equal(seen, expected);
          },
          yoke::reads(buffer));
    }
  }
  gate.open();
  f.runtime.finish();
  CHECK(right == 20);
}

TEST_CASE("a launch in pieces gets the memory that a small launch beside it took") {
  constexpr std::size_t kMany = 32 * kCount;
  yoke::Options options = rigs::staged(1).with("adaptive");
  options.device_memory = 5 * kMany;
  Fixture f(options);
  const auto other = f.zeros(kMany);
  Words host = words(4, kMany), expected = host;
  for (unsigned i = 0; i < 40; ++i) {
    auto large = f.kernels.stir.launch(line(kMany), host, i);
    for (unsigned turn = 0; turn < i % 8; ++turn) std::this_thread::yield();
    f.kernels.stir.launch(line(64), other.slice(0, 64), i);
    large.wait();
    expected = stirred(expected, i);
  }
  CHECK(same(host, expected));
}

TEST_CASE("a launch does not keep the memory that it may have reached") {
  Fixture f(rigs::in_place(1).with("adaptive"));
  const auto buffer = f.zeros();
  const auto token = std::make_shared<int>();
  const auto body = [token](const yoke::Piece&, std::span<unsigned>, unsigned) {};
  const long before = token.use_count();
  f.kernels.stir.with_native(body)
      .reaching(f.runtime.svm<unsigned>(kCount))
      .launch(line(), buffer, 1)
      .wait();
  CHECK(token.use_count() == before);
}

}  // namespace work
