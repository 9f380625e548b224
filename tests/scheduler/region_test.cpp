#include "scheduler/region.hpp"

#include <bitset>
#include <random>

#include "tests/support/catch.hpp"

using namespace yoke::scheduler;

namespace {

// The oracle holds one bit per byte of [-kOrigin, kBits - kOrigin).
constexpr Bytes kBits = 8192;
constexpr Bytes kOrigin = 1024;
using Bits = std::bitset<kBits>;

Bits bits_of(const Region& region) {
  Bits bits;
  for (const Rect& rect : region.rects()) {
    for (Bytes row = 0; row < rect.rows; ++row) {
      for (Bytes i = 0; i < rect.width; ++i)
        bits.flip(kOrigin + rect.offset + row * rect.pitch + i);
    }
  }
  return bits;
}

std::pair<Region, Bits> random_region(std::mt19937& random) {
  const auto between = [&](Bytes low, Bytes high) {
    return std::uniform_int_distribution<Bytes>(low, high)(random);
  };
  const Bytes begin = between(-100, 300);
  const Bytes end = begin + between(0, 12);
  Region region(begin, end);
  Bits bits;
  for (Bytes i = begin; i < end; ++i) bits.set(kOrigin + i);
  for (Bytes level = between(0, 3); level > 0; --level) {
    const Bytes count = between(1, 14);
    const Bytes stride = between(0, 1) == 0 ? between(0, 24) : 8 * between(1, 18);
    region = region.repeated(count, stride);
    const Bits once = bits;
    for (Bytes i = 1; i < count; ++i) bits |= once << (i * stride);
  }
  return {region, bits};
}

}  // namespace

TEST_CASE("regions agree with bit sets under every operation") {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    auto [region, bits] = random_region(random);
    for (int step = 0; step < 6; ++step) {
      CAPTURE(round, step);
      const auto [other, other_bits] = random_region(random);
      REQUIRE(region.intersects(other) == (bits & other_bits).any());
      REQUIRE(region.contains(other) == (other_bits & ~bits).none());
      switch (random() % 5) {
        case 0:
          region &= other;
          bits &= other_bits;
          break;
        case 1:
          region -= other;
          bits &= ~other_bits;
          break;
        case 2:
          region = region.shifted(-37);
          bits >>= 37;
          break;
        default:
          region |= other;
          bits |= other_bits;
      }
      REQUIRE((bits_of(region) == bits));
      REQUIRE(region.bytes() == Bytes(bits.count()));
      REQUIRE(region.empty() == bits.none());
      if (bits.none()) continue;
      REQUIRE(bits[kOrigin + region.begin_offset()]);
      REQUIRE(bits[kOrigin + region.end_offset() - 1]);
      REQUIRE(region.without_gaps(9).contains(region));
      REQUIRE(region.hull().contains(region.without_gaps(9)));
    }
  }
}

TEST_CASE("a fine stride over a terabyte stays a few bands and one rectangle") {
  constexpr Bytes kCount = Bytes{1} << 37;
  const Region even = Region(0, 4).repeated(kCount, 8);
  const Region odd = even.shifted(4);
  CHECK(even.complexity() == 2);
  CHECK(even.rects() == std::vector<Rect>{{0, 4, kCount, 8}});
  CHECK_FALSE(even.intersects(odd));
  CHECK((even | odd).solid());
  CHECK((even & Region(0, 4).repeated(kCount, 12)).complexity() <= 4);
  CHECK(even.without_gaps(4).solid());
  CHECK(even.without_gaps(3) == even);
}

TEST_CASE("column blocks added one by one grow back into the whole matrix") {
  constexpr Bytes kPitch = 40000;
  constexpr Bytes kRows = 100000;
  Region all;
  for (Bytes column = 0; column < kPitch; column += 400) {
    all |= Region(column, column + 400).repeated(kRows, kPitch);
    REQUIRE(all.complexity() <= 4);
  }
  CHECK(all.solid());
  CHECK(all.bytes() == kPitch * kRows);
}
