// Footprints against what an interpreter sees random kernels do.
#include <cstdlib>
#include <set>

#include "tests/kernels/random_kernel.hpp"
#include "tests/kernels/support.hpp"
#include "tests/support/catch.hpp"

namespace yoke::testing {
namespace {

constexpr Bytes kOutputBytes = 2048;

struct Tally {
  int storing = 0;
  int exact = 0;
  int certain = 0;
};

/// Checks a random piece of a random launch.
void check_piece(const RandomKernel& kernel, const kernels::KernelSummary& summary,
                 std::mt19937_64& random, Tally& tally) {
  const auto below = [&](std::uint64_t count) { return random() % count; };
  const auto number = [&] {
    return static_cast<std::int32_t>(below(8) == 0 ? random() : below(48) - 8);
  };
  scheduler::Grid launch{.dimensions = 2};
  scheduler::Box groups;
  for (unsigned d = 0; d < 2; ++d) {
    const std::uint64_t count = 1 + below(5);
    launch.local[d] = 1 + below(d == 0 ? 8 : 2);
    launch.global[d] = launch.local[d] * count;
    launch.offset[d] = std::array<std::uint64_t, 8>{3, 250, (1ULL << 32) - 5}[below(8)];
    groups.begin[d] = below(count);
    groups.end[d] = groups.begin[d] + 1 + below(count - groups.begin[d]);
  }
  std::array<std::int32_t, WorkItem::kDataSize> data{};
  std::ranges::generate(data, number);
  const std::int32_t p = number();
  const std::int32_t q = number();

  std::set<Bytes> offsets;
  bool finished = true;
  const scheduler::Box items = launch.items(groups);
  for (std::uint64_t y = items.begin[1]; y < items.end[1]; ++y) {
    for (std::uint64_t x = items.begin[0]; x < items.end[0]; ++x) {
      WorkItem item{launch, {x, y, 0}, data, p, q};
      kernel.run(item);
      finished = finished && item.fuel > 0;
      offsets.insert(item.stores.begin(), item.stores.end());
    }
  }
  Region stored;
  for (const Bytes offset : offsets) {
    if (offset >= 0 && offset < kOutputBytes) stored |= Region(offset, offset + 1);
  }

  const kernels::LaunchModel model(
      {&summary}, launch, {buffer(kOutputBytes, 0), buffer(sizeof data, 1), value(p), value(q)});
  const scheduler::Footprint footprint = model.footprints(groups)[0];
  CAPTURE(kernel.source, launch.global, launch.local, launch.offset, items.begin, items.end, p, q);
  CHECK((stored - footprint.write) == Region());
  if (!finished) return;
  CHECK((footprint.overwritten - stored) == Region());
  if (stored.empty()) return;
  ++tally.storing;
  tally.exact += footprint.write.hull() == stored.hull() ? 1 : 0;
  tally.certain += footprint.overwritten == stored ? 1 : 0;
}

TEST_CASE("random kernels store within their footprints, and wherever those are certain") {
  const char* const wanted = std::getenv("YOKE_TEST_SEEDS");
  const int seeds = wanted != nullptr ? std::stoi(wanted) : 4;
  Tally tally;
  for (int seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    std::vector<RandomKernel> batch;
    std::string source;
    for (int i = 0; i < 250; ++i) {
      source += batch.emplace_back(random_kernel("k" + std::to_string(i), random)).source;
    }
    const kernels::ProgramSummary program = compile(source);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      for (int trial = 0; trial < 6; ++trial) {
        check_piece(batch[i], program.kernels.at(i), random, tally);
      }
    }
  }
  // An analysis that said "anything, perhaps" would pass the checks above.
  CHECK(2 * tally.exact > tally.storing);
  CHECK(2 * tally.certain > tally.storing);
}

}  // namespace
}  // namespace yoke::testing
