// What runs where: native bodies, variants, launches tied to devices, and the budget of cores.
#include <atomic>
#include <ctime>
#include <thread>

#include "tests/runtime/core/fixture.hpp"

namespace work {

/// Unlike the kernel `scale`, it leaves 0 where it has been.
void blank(const yoke::Piece& piece, std::span<const unsigned>, std::span<unsigned> out, unsigned) {
  std::fill(out.data() + piece.begin[0], out.data() + piece.end[0], 0);
}

/// The first `count` elements of `first`, then the rest of `second`.
Words joined(const Words& first, Words second, std::size_t count) {
  std::copy_n(first.begin(), count, second.begin());
  return second;
}

TEST_CASE("a native body takes the CPU's share, and the kernel the other device's") {
  Fixture f(rigs::mixed().with("shares:1,3"));
  const auto in = f.buffer(words(1)), out = f.buffer(words(2));
  CHECK(f.kernels.scale.with_native(blank).launch(line(), in, out, 2).report().split());
  CHECK(same(contents(out), joined(Words(kCount), scaled(words(1), 2), kCount / 4)));
}

TEST_CASE("a native body sees what other devices wrote, under every policy") {
  const char* policy = GENERATE("adaptive", "even", "chunks:7", "guided");
  Fixture f(rigs::mixed().with(policy));
  const yoke::Kernel stir = f.kernels.stir.with_native(
      [](const yoke::Piece& piece, std::span<unsigned> x, unsigned value) {
        for (std::size_t i = piece.begin[0]; i < piece.end[0]; ++i) x[i] = 31 * x[i] + value;
      });
  const auto x = f.buffer(words(1));
  Words expected = words(1);
  for (unsigned step = 0; step < 6; ++step) {
    (step % 2 ? stir : f.kernels.stir.on(index_of(f.runtime, 1))).launch(line(), x, step);
    expected = stirred(expected, step);
  }
  CHECK(same(contents(x), expected));
}

TEST_CASE("a native body that does not fit is refused, and one that throws fails its launch") {
  Fixture f(rigs::mixed().with("even"));
  const yoke::Kernel& stir = f.kernels.stir;
  using yoke::Piece;
  CHECK_ERROR(ArgumentError, mentions("takes 3") && mentions("takes 2"),
              (void)stir.with_native(blank));
  CHECK_ERROR(ArgumentError, mentions("span of float"),
              (void)stir.with_native([](const Piece&, std::span<float>, unsigned) {}));
  CHECK_ERROR(ArgumentError, mentions("const span"),
              (void)stir.with_native([](const Piece&, std::span<const unsigned>, unsigned) {}));

  const auto x = f.zeros();
  const yoke::Kernel throwing = stir.with_native(
      [](const Piece&, std::span<unsigned>, unsigned) { throw std::range_error("native"); });
  CHECK_THROWS_AS(throwing.launch(line(), x, 1).wait(), std::range_error);
  CHECK_THROWS_AS(x.read(), std::range_error);
  CHECK(f.works());
}

TEST_CASE("a variant's source runs on its device, with footprints that cover both") {
  Fixture f;
  const char* reversed = R"(
    kernel void scale(global const uint* in, global uint* out, uint factor) {
      out[get_global_id(0)] = in[get_global_size(0) - 1 - get_global_id(0)];
    })";
  const yoke::Program program =
      f.runtime.build(kSource, "",
                      {{.devices = "no such device", .source = "#error"},
                       {.devices = index_of(f.runtime, 1), .source = reversed}});
  const Words in = words(1);
  Words out(kCount);
  CHECK(program.kernel("scale").launch(line(), in, out, 2).report().split());
  CHECK(same(out, joined(scaled(in, 2), {in.rbegin(), in.rend()}, kCount / 2)));

  const yoke::Report report = program.kernel("stir").launch(line(), out, 5).report();
  CHECK(report.devices[0].groups == kCount / 64);
  CHECK_THAT(report.devices[1].note, mentions("no such kernel"));
}

TEST_CASE("a device whose variant does not build sits out, and the report says why") {
  Fixture f;
  const Kernels kernels(f.runtime.build(
      kSource, "", {{.devices = index_of(f.runtime, 0), .source = "#error not here"}}));
  Words x = words(1);
  CHECK_THAT(kernels.stir.launch(line(), x, 5).report().reason, mentions("not here"));
  CHECK(same(x, stirred(words(1), 5)));
  CHECK_ERROR(Error, mentions("not here"),
              kernels.stir.on(index_of(f.runtime, 0)).launch(line(), x, 5).wait());
}

TEST_CASE("a launch tied to devices uses no other, and they keep their shares") {
  Fixture f(rigs::staged(3).with("shares:1,4,3"));
  const auto x = f.buffer(words(1));
  const auto groups = [&](const yoke::Kernel& kernel) {
    std::vector<std::uint64_t> all;
    for (const auto& device : kernel.launch(line(), x, 5).report().devices)
      all.push_back(device.groups);
    return all;
  };
  using Groups = std::vector<std::uint64_t>;
  const auto index = [&](int slot) { return index_of(f.runtime, slot); };
  CHECK(groups(f.kernels.stir.on(index(0) + "," + index(2))) == Groups{64, 0, 192});
  CHECK(groups(f.kernels.stir.on(index(1)).with_policy("adaptive")) == Groups{0, 256, 0});
  CHECK(same(contents(x), stirred(stirred(words(1), 5), 5)));
  CHECK_ERROR(SettingError, mentions("gpu"), (void)f.kernels.stir.on("gpu"));
}

TEST_CASE("with one core allowed, no two work-groups or native parts run at once") {
  yoke::Options options = rigs::in_place(1).options;
  options.cpu_cores = 1;
  Fixture f(options);
  CHECK(f.runtime.devices()[0].compute_units == 1);

  const yoke::Kernel crowd = f.runtime
                                 .build(R"(
    kernel void crowd(volatile global uint* now, global uint* most) {
      atomic_max(most, atomic_inc(now) + 1);
      for (int i = 0; i < 200000 && *now < 2; ++i) {}
      atomic_dec(now);
    })")
                                 .kernel("crowd");
  Words now{0}, most{0};
  crowd.launch(yoke::NDRange({512}).local({1}), now, most).wait();
  CHECK(most[0] == 1);

  std::atomic<int> inside = 0, overlaps = 0;
  f.kernels.stir
      .with_native([&](const yoke::Piece&, std::span<unsigned>, unsigned) {
        overlaps += inside++;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        --inside;
      })
      .launch(line(), f.zeros(), 1)
      .wait();
  CHECK(overlaps == 0);
}

TEST_CASE("an idle runtime uses no CPU") {
  Fixture f(rigs::mixed().with("even"));
  f.runtime.task([] {}).wait();
  CHECK(f.works());
  // Processor time, which a busy machine can only lower. One spinning thread would use it all.
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(400));
  CHECK(std::clock() - before < CLOCKS_PER_SEC / 20);
}

TEST_CASE("borrowed memory comes back when a launch's own functions were its last users") {
  Fixture f(rigs::mixed().with("even"));
  Words home = words(1);
  const bool native = GENERATE(false, true);
  const auto held = f.zeros();
  Gate gate(f.runtime, held);
  {
    const yoke::Buffer<unsigned> x = f.runtime.borrow(home);
    const auto own = [x](const yoke::Piece& piece) {
      return yoke::Elements{piece.begin[0], piece.end[0]};
    };
    const auto body = [x](const yoke::Piece& piece, std::span<const unsigned> in,
                          std::span<unsigned> out, unsigned factor) {
      for (auto i = piece.begin[0]; i < piece.end[0]; ++i) out[i] = factor * in[i] + 1;
    };
    native ? f.kernels.scale.with_native(body).launch(line(), held, x, 3)
           : f.kernels.scale.launch(line(), held, yoke::by_piece(x, own), 3);
  }
  gate.open();
  f.runtime.finish();
  CHECK(same(home, Words(kCount, 1)));
}

}  // namespace work
