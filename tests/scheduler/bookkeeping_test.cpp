#include <random>

#include "scheduler/habit.hpp"
#include "scheduler/ownership.hpp"
#include "scheduler/write_ledger.hpp"
#include "tests/support/catch.hpp"

namespace bookkeeping_test {

using namespace yoke::scheduler;
using Wanted = Habit::Wanted;

TEST_CASE("a write leaves one holder, and a loss none") {
  Ownership ownership(2, 100, true);
  ownership.copied(0, {0, 60});
  ownership.wrote(1, {50, 100});
  CHECK(ownership.held(kHost) == Region(0, 50));
  CHECK(ownership.held(0) == Region(0, 50));
  CHECK(ownership.held(1) == Region(50, 100));
  CHECK(ownership.blank() == Region(0, 50));
  ownership.lost({40, 100});
  CHECK(ownership.anywhere() == Region(0, 40));
}

TEST_CASE("scattered writes are followed byte by byte") {
  constexpr Bytes kSize = 4000;
  std::mt19937 engine(1);
  Ownership ownership(2, kSize, true);
  std::vector<Place> holders(kSize, kHost);
  for (int i = 0; i < 2000; ++i) {
    const Place place = std::array<Place, 3>{0, 1, kHost}[engine() % 3];
    const Bytes begin = engine() % (kSize - 100), width = 1 + engine() % 5, rows = 1 + engine() % 4;
    ownership.wrote(place, Region(begin, begin + width).repeated(rows, 20));
    for (Bytes row = 0; row < rows; ++row) std::fill_n(&holders[begin + 20 * row], width, place);
  }
  for (const Place place : {Place{0}, Place{1}, kHost}) {
    Bytes wrong = 0;
    for (Bytes at = 0; at < kSize; ++at)
      wrong += ownership.held(place).contains({at, at + 1}) != (holders[at] == place);
    CHECK(wrong == 0);
    CHECK(ownership.held(place).bytes() == std::ranges::count(holders, place));
  }
}

TEST_CASE("contested bytes are snapshotted once, and a proof of ownership wins") {
  WriteLedger ledger;
  const WriteClaim first = ledger.claim({0, 60}, {40, 100});
  CHECK(first.own == Region(0, 40));
  CHECK(first.unsnapped == Region(40, 60));
  const WriteClaim second = ledger.claim({40, 100}, {0, 50});
  CHECK(second.contested == Region(40, 50));
  CHECK(second.unsnapped.empty());
  CHECK(ledger.to_merge(first.contested) == Region(40, 50));
}

TEST_CASE("a result that the host has always read is expected to be read again") {
  Habit habit;
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < 3; ++i) habit.launch(true);
    habit.host_access(true);
  }
  const Habit::Use first = habit.launch(true);
  CHECK(habit.wanted(first) == Wanted::no);
  CHECK(habit.horizon(first) == 3);
  habit.launch(true);
  CHECK(habit.wanted(habit.launch(true)) == Wanted::yes);
}

TEST_CASE("the longer a buffer has stayed away from the host, the longer it is expected to") {
  Habit habit;
  Habit::Use use = habit.launch(true);
  CHECK(habit.horizon(use) == 1);
  for (int i = 0; i < 100; ++i) use = habit.launch(true);
  CHECK(habit.horizon(use) == 100);
  habit.bounced(1);
  CHECK(habit.horizon(use) < 50);
}

}  // namespace bookkeeping_test
