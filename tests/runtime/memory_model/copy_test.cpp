// Fills, copies, and ranged and rectangular views.
#include "tests/runtime/memory_model/support.hpp"

namespace memory_model {
namespace {

/// Large enough for fills and copies to happen on a device.
constexpr std::size_t kPitch = 256, kRows = 192, kElements = kPitch * kRows;

/// Does random things to two Buffers, and the same to two vectors.
class Shadowed {
 public:
  explicit Shadowed(yoke::Runtime& runtime) : kernel_(invert(runtime)) {
    for (std::size_t i = 0; i < 2; ++i) buffers_[i] = runtime.buffer<int>(kElements);
  }

  void step() {
    std::swap(buffers_[0], buffers_[1]);
    std::swap(shadows_[0], shadows_[1]);
    constexpr std::array kSteps{&Shadowed::launch,   &Shadowed::fill,     &Shadowed::copy,
                                &Shadowed::copy_in,  &Shadowed::copy_out, &Shadowed::modify,
                                &Shadowed::overwrite};
    const yoke::Area area = below(2) == 0 ? yoke::Area{0, below(32), kPitch, 160} : random_area();
    (this->*kSteps.at(below(kSteps.size())))(area);
  }

  void check() const {
    CHECK(splits_ > 0);
    for (std::size_t i = 0; i < 2; ++i) CHECK(same(buffers_[i].read(), shadows_[i]));
  }

 private:
  std::size_t below(std::size_t limit) { return engine_() % limit; }
  yoke::Area random_area() {
    const std::size_t x = below(kPitch), y = below(kRows);
    return {x, y, below(kPitch - x + 1), below(kRows - y + 1)};
  }
  yoke::Rectangle<int> rectangle(std::size_t which, const yoke::Area& area) const {
    return {buffers_[which], kPitch, area};
  }
  /// Calls `visit(element, x, y)` row after row.
  void each(std::size_t which, const yoke::Area& area,
            const std::function<void(int&, std::size_t, std::size_t)>& visit) {
    for (std::size_t y = 0; y < area.height; ++y) {
      for (std::size_t x = 0; x < area.width; ++x)
        visit(shadows_[which][(area.y + y) * kPitch + area.x + x], x, y);
    }
  }
  Ints packed(std::size_t which, const yoke::Area& area) {
    Ints values;
    each(which, area, [&](int value, auto, auto) { values.push_back(value); });
    return values;
  }
  void unpack(const Ints& values, const yoke::Area& area) {
    each(0, area, [&](int& value, auto x, auto y) { value = values[y * area.width + x]; });
  }

  void launch(const yoke::Area& area) {
    const std::size_t count = area.height * kPitch, to = area.y * kPitch;
    const std::size_t from = below(kElements - count + 1);
    const yoke::Event done =
        kernel_.launch(line(count), buffers_[1].slice(from, count), buffers_[0].slice(to, count));
    if (splits_ == 0) splits_ += done.report().split();
    for (std::size_t i = 0; i < count; ++i) shadows_[0][to + i] = ~shadows_[1][from + i];
  }
  void fill(const yoke::Area& area) {
    const int value = static_cast<int>(engine_());
    yoke::fill(rectangle(0, area), value);
    unpack(Ints(area.width * area.height, value), area);
  }
  void copy(const yoke::Area& area) {
    const std::size_t count = area.width * area.height;
    if (below(2) == 0) {
      const std::size_t first = below(kElements - count + 1);
      yoke::copy(buffers_[1].slice(first, count), rectangle(0, area));
      return unpack(Ints(shadows_[1].data() + first, shadows_[1].data() + first + count), area);
    }
    const yoke::Area from{below(kPitch - area.width + 1), below(kRows - area.height + 1),
                          area.width, area.height};
    yoke::copy(rectangle(1, from), rectangle(0, area));
    unpack(packed(1, from), area);
  }
  void copy_in(const yoke::Area& area) {
    const Ints values = random_values<int>(area.width * area.height, engine_());
    yoke::copy(values, rectangle(0, area)).wait();
    unpack(values, area);
  }
  void copy_out(const yoke::Area& area) {
    Ints values(area.width * area.height);
    yoke::copy(rectangle(0, area), values).wait();
    REQUIRE(same(values, packed(0, area)));
  }
  void modify(const yoke::Area& area) {
    const auto view = rectangle(0, area).modify();
    each(0, area, [&](int& value, auto x, auto y) {
      view(x, y) ^= 5;
      value ^= 5;
    });
  }
  void overwrite(const yoke::Area& area) {
    const auto view = rectangle(0, area).write();
    each(0, area, [&](int& value, auto x, auto y) { view.row(y)[x] = value = int(x - y); });
  }

  std::mt19937 engine_{7};
  yoke::Kernel kernel_;
  std::array<Buffer<int>, 2> buffers_;
  std::array<Ints, 2> shadows_{Ints(kElements), Ints(kElements)};
  int splits_ = 0;
};

}  // namespace

TEST_CASE("random fills, copies, views and split launches act as they would on vectors") {
  on_every_rig([](yoke::Runtime& runtime) {
    Shadowed shadowed(runtime);
    for (int step = 0; step < 200; ++step) shadowed.step();
    shadowed.check();
  });
}

TEST_CASE("after a ranged or rectangular view, only its own bytes are uploaded again") {
  const Buffer<int> in = staged().buffer_from(random_values<int>(kElements, 8));
  const Buffer<int> out = staged().buffer<int>(kElements);
  const yoke::Kernel kernel = invert(staged());
  const auto uploaded = [&] { return bytes_in(kernel.launch(line(kElements), in, out).report()); };
  CHECK(uploaded() == 4 * kElements);
  in.slice(1001, 37).modify()[0] = 1;
  CHECK(uploaded() == 4 * 37);
  yoke::Rectangle(in, kPitch, {.x = 3, .y = 10, .width = 5, .height = 180}).modify()(4, 179) = 2;
  CHECK(uploaded() == 4 * 5 * 180);
  CHECK(out.read()[189 * kPitch + 7] == ~2);
  CHECK(out.read()[1001] == ~1);
}

TEST_CASE("a fill repeats an element of any size") {
  using Odd = std::array<char, 3>;
  const Buffer<Odd> buffer = staged().buffer<Odd>(100'001);
  yoke::fill(buffer.slice(1, 99'999), {1, 2, 3});
  std::vector<Odd> expected(100'001, {1, 2, 3});
  expected.front() = expected.back() = {};
  CHECK(same(buffer.read(), expected));
}

TEST_CASE(
    "two rectangles of one Buffer can be copied if they interleave, but not if they overlap") {
  Ints values{0, 1, 2, 3, 4, 5, 6, 7};
  const Buffer<int> buffer = staged().buffer_from(values);
  const auto columns = [&](int x) { return yoke::Rectangle(buffer, 4, {x, 0, 2, 2}); };
  CHECK_THAT(refusal([&] { yoke::copy(columns(0), columns(1)); }), mentions("overlap"));
  yoke::copy(columns(0), columns(2));
  CHECK(contents(buffer) == Ints{0, 1, 0, 1, 4, 5, 4, 5});
}

TEST_CASE("ranges out of bounds and copies that do not fit are refused, and the data stays") {
  const Ints values = random_values<int>(100, 9);
  Ints few(99);
  const Buffer<int> buffer = staged().buffer_from(values);
  const auto area = [&](const yoke::Area& where) { return yoke::Rectangle(buffer, 10, where); };
  CHECK_THAT(refusal([&] { buffer.slice(99, 2); }), mentions("out of the bounds"));
  CHECK_THAT(refusal([&] { buffer.slice(1, SIZE_MAX); }), mentions("out of the bounds"));
  CHECK_THAT(refusal([&] { area({8, 0, 3, 1}); }), mentions("3 x 1 elements at (8, 0)"));
  CHECK_THAT(refusal([&] { area({0, 1, 1, 10}); }), mentions("10 rows of 10"));
  CHECK_THAT(refusal([&] { area({1, 1, SIZE_MAX, SIZE_MAX}); }), mentions("out of the bounds"));
  CHECK_THAT(refusal([&] { yoke::copy(few, buffer).wait(); }), mentions("99 elements"));
  CHECK_THAT(refusal([&] { yoke::copy(buffer, few).wait(); }), mentions("100 elements"));
  CHECK_THAT(refusal([&] {
               yoke::copy(area({0, 0, 2, 3}), area({5, 5, 3, 2}));
             }),
             mentions("3 rows"));
  CHECK_THAT(refusal([&] { yoke::copy(runtime_of(rigs::in_place(2)).buffer<int>(100), buffer); }),
             mentions("another runtime"));
  CHECK_THAT(refusal([] { yoke::fill(Buffer<int>(), 0); }), mentions("never allocated"));
  CHECK_THAT(refusal([] { staged().buffer<int>(SIZE_MAX / 2); }), mentions("2^46"));
  CHECK(same(buffer.read(), values));
}

}  // namespace memory_model
