// YOKE_CHECK, which runs every split launch whole as well.
#include "tests/runtime/core/fixture.hpp"

namespace work {

TEST_CASE("check mode changes no result, of updates in place and of atomics either") {
  const Variable check("YOKE_CHECK", "1");
  for (const rigs::Rig& rig : rigs::pairs()) {
    INFO(rig.name);
    Fixture f(rig.with("even"));
    const auto x = f.buffer(words(1));
    Words bins(kBins);
    f.kernels.stir.launch(line(), x, 5);
    CHECK(f.kernels.count.launch(line(), x, bins).report().split());
    CHECK(same(contents(x), stirred(words(1), 5)));
    CHECK(same(bins, counted(stirred(words(1), 5))));
    CHECK_NOTHROW(f.runtime.finish());
  }
}

TEST_CASE("check mode names the first element that a false declaration spoils") {
  const Variable check("YOKE_CHECK", "1");
  Fixture f;
  const Words in = words(1);
  Words out(kCount);
  const std::string right = std::to_string(blended(in)[kCount / 2 - 1]);
  CHECK_ERROR(CheckError, mentions("blend: out[8191]") && mentions(right + " when it runs whole"),
              f.kernels.blend.launch(line(), yoke::one_to_one(in), out).wait());
  CHECK(f.works());
}

TEST_CASE("check mode notices writes that a false declaration leaves out") {
  const Variable check("YOKE_CHECK", "1");
  Fixture f;
  const Words in = words(1);
  Words out(kCount);
  const auto all_but_last = [](const yoke::Piece& piece) {
    return yoke::Elements{piece.begin[0], std::min<std::size_t>(piece.end[0], kCount - 1)};
  };
  CHECK_ERROR(CheckError, mentions("scale: out[16383]"),
              f.kernels.scale.launch(line(), in, yoke::by_piece(out, all_but_last), 3).wait());
}

TEST_CASE("check mode notices a native body that differs from its kernel") {
  const Variable check("YOKE_CHECK", "1");
  Fixture f(rigs::mixed().with("even"));
  const yoke::Kernel idle =
      f.kernels.stir.with_native([](const yoke::Piece&, std::span<unsigned>, unsigned) {});
  CHECK_ERROR(CheckError, mentions("x[0]"), idle.launch(line(), f.zeros(), 5).wait());
}

TEST_CASE("check mode needs no free worker for its reference launch") {
  const Variable check("YOKE_CHECK", "1");
  Fixture f;
  const auto in = f.buffer(words(1));
  std::vector<yoke::Buffer<unsigned>> outs;
  for (unsigned i = 0; i < 40; ++i)
    f.kernels.scale.launch(line(), in, outs.emplace_back(f.zeros()), i);
  for (unsigned i = 0; i < 40; ++i) CHECK(same(contents(outs[i]), scaled(words(1), i)));
}

TEST_CASE("check mode compares whole structs, and lets their floats round differently") {
  struct Item {
    int first, second;
    float third;
  };
  const Variable check("YOKE_CHECK", "1");
  Fixture f(rigs::mixed().with("even"));
  const yoke::Program program = f.runtime.build(R"(
      typedef struct { int first, second; float third; } Item;
      kernel void k(global Item* x) { x[get_global_id(0)] = (Item){1, 2, 3.0f}; })");
  const auto run_with = [&](Item native) {
    std::vector<Item> x(kCount);
    program.kernel("k")
        .with_native([native](const yoke::Piece& piece, std::span<Item> items) {
          for (auto i = piece.begin[0]; i < piece.end[0]; ++i) items[i] = native;
        })
        .launch(line(), x)
        .wait();
  };
  CHECK_NOTHROW(run_with({1, 2, 3.00001F}));
  CHECK_ERROR(CheckError, mentions("x[0] (byte 4) is 3"), run_with({1, 3, 3}));
  CHECK_ERROR(CheckError, mentions("x[0] (byte 8)"), run_with({1, 2, 3.1F}));
}

TEST_CASE("check mode ignores what another launch writes to the same Buffer meanwhile") {
  const Variable check("YOKE_CHECK", "1");
  Fixture f;
  const auto x = f.buffer(words(1));
  Words expected = words(1);
  for (unsigned step = 0; step < 10; ++step) {
    f.kernels.stir.launch(line(kCount / 2), x, step);
    f.kernels.stir.launch(line(kCount / 2).offset({kCount / 2}), x, step);
    expected = stirred(expected, step);
  }
  CHECK_NOTHROW(f.runtime.finish());
  CHECK(same(contents(x), expected));
}

}  // namespace work
