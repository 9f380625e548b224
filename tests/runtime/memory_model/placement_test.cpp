// Placements, access modes and sub-buffers.
#include "tests/runtime/memory_model/support.hpp"

namespace memory_model {

TEST_CASE("a copied-in Buffer keeps the old values, page-locked or not") {
  const bool locked = GENERATE(false, true);
  on_every_rig([&](yoke::Runtime& runtime) {
    const Ints values = random_values<int>(1 << 15, 1);
    Ints source = values;
    const Buffer<int> in = runtime.buffer_from(source, {Permit::read_only, Permit::none, locked});
    std::ranges::fill(source, 0);
    const auto out =
        runtime.buffer<int>(values.size(), {Permit::write_only, Permit::read_only, locked});
    CHECK(invert(runtime).launch(line(values.size()), in, out).report().split());
    CHECK(same(out.read(), inverted(values)));
  });
}

TEST_CASE("borrowed memory holds the result once the last copy of its Buffer is gone") {
  const bool locked = GENERATE(false, true);
  on_every_rig([&](yoke::Runtime& runtime) {
    const Ints values = random_values<int>(1 << 15, 2);
    Ints result(values.size());
    yoke::Event done;
    {
      const Buffer<int> in = runtime.borrow(values, {.page_locked = locked});
      const Buffer<int> tail = runtime.borrow(result, {.page_locked = locked}).slice(64, 6400);
      done = invert(runtime).launch(line(tail.size()), in, tail);
    }
    Ints expected(values.size());
    std::ranges::copy_n(inverted(values).begin(), 6400, expected.begin() + 64);
    CHECK(same(result, expected));
    CHECK(done.report().split());
  });
}

TEST_CASE("borrowed memory is uploaded once, and its view is the memory itself") {
  Ints values = random_values<int>(4096, 3);
  const Buffer<int> in = staged().borrow(values), out = staged().buffer<int>(4096);
  const yoke::Kernel kernel = invert(staged());
  CHECK(bytes_in(kernel.launch(line(4096), in, out).report()) == 4 * 4096);
  CHECK(bytes_in(kernel.launch(line(4096), in, out).report()) == 0);
  CHECK(&in.read()[0] == values.data());
}

TEST_CASE("a view keeps borrowed memory on loan") {
  Ints values(100, 1);
  {
    const auto view = staged().borrow(values).modify();
    view[99] = 2;
  }
  CHECK(values[99] == 2);
  CHECK_NOTHROW(staged().finish());
}

TEST_CASE("an output is never copied in, wherever it came from") {
  const Ints values = random_values<int>(4096, 4);
  Ints vector = values, lent = values;
  const yoke::Kernel kernel = invert(staged());
  const auto check = [&](auto&& out) {
    const yoke::Report report = kernel.launch(line(4096), values, out).report();
    CHECK(report.split());
    CHECK(bytes_in(report) == 4 * 4096);
  };
  check(vector);
  check(staged().buffer_from(values));
  check(staged().borrow(lent));
  CHECK(same(vector, inverted(values)));
  CHECK(same(lent, inverted(values)));
}

TEST_CASE("sub-buffers at any offset are coherent with their parent") {
  const std::size_t from = GENERATE(1, 33), to = 1100 + from;
  on_every_rig([&](yoke::Runtime& runtime) {
    Ints expected = random_values<int>(4352, 5);
    const Buffer<int> parent = runtime.buffer_from(expected), copy = runtime.buffer<int>(4352);
    const yoke::Kernel kernel = invert(runtime);
    CHECK(kernel.launch(line(1024), parent.slice(from, 1024), parent.slice(to, 1024))
              .report()
              .split());
    for (std::size_t i = 0; i < 1024; ++i) expected[to + i] = ~expected[from + i];
    kernel.launch(line(4352), parent, copy);
    CHECK(same(copy.slice(3, 4000).slice(4, 3000).read(),
               inverted(Ints(expected.begin() + 7, expected.begin() + 3007))));
    CHECK(same(parent.read(), expected));
  });
}

TEST_CASE("what violates an access mode is refused, and the data stays") {
  const Ints values = random_values<int>(256, 6);
  Ints host(256);
  const Buffer<int> data = staged().buffer_from(values), other = staged().buffer<int>(256);
  const yoke::Kernel kernel = invert(staged());
  const auto for_kernels = [&](Permit permit) { return data.restricted({.kernels = permit}); };
  const auto for_host = [&](Permit permit) { return data.restricted({.host = permit}); };

  CHECK_THAT(refusal([&] { kernel.launch(line(256), other, for_kernels(Permit::read_only)); }),
             mentions("kernels may only read") && mentions("out"));
  CHECK_THAT(refusal([&] { kernel.launch(line(256), for_kernels(Permit::write_only), other); }),
             mentions("kernels may only write"));
  CHECK_THAT(refusal([&] { kernel.launch(line(256), for_kernels(Permit::none), other); }),
             mentions("kernels may not use"));
  CHECK_THAT(refusal([&] { for_host(Permit::read_only).write(); }), mentions("only read"));
  CHECK_THAT(refusal([&] { for_host(Permit::write_only).modify(); }), mentions("only write"));
  CHECK_THAT(refusal([&] { for_host(Permit::none).slice(1, 2).read(); }), mentions("no access"));
  CHECK_THAT(refusal([&] { yoke::copy(host, for_host(Permit::read_only)).wait(); }),
             mentions("only read"));
  CHECK_THAT(refusal([&] { yoke::copy(for_host(Permit::none), host).wait(); }),
             mentions("no access"));
  CHECK_THAT(refusal([&] {
               staged().task([](std::span<int>) {}, yoke::writes(for_host(Permit::read_only)));
             }),
             mentions("only read"));
  CHECK_THAT(refusal([&] { for_host(Permit::read_only).restricted({}).write(); }),
             mentions("only read"));
  CHECK(same(data.read(), values));

  const Buffer<int> constant = staged().borrow(values);
  CHECK_THAT(refusal([&] { yoke::fill(constant, 0); }), mentions("may write"));
  CHECK_THAT(refusal([&] { yoke::copy(other, constant); }), mentions("may write"));
  CHECK_THAT(refusal([&] { kernel.launch(line(256), other, constant); }), mentions("only read"));
}

}  // namespace memory_model
