// Declared access and typed reductions.
#include "tests/runtime/idioms/trial.hpp"

#include <numeric>

namespace idioms {

// The indices are in `where`, so the code shows nothing of what is touched.
constexpr const char* kIndirect = R"(
  kernel void k(global int* where, global int* in, global int* out, int own) {
    int i = get_global_id(0);
    out[own ? i : where[i]] = ~in[where[i]];
  })";

/// Runs kIndirect with `declare` around its input.
template <class Declare>
void check_declared(const Ints& where, Traffic traffic, Declare declare) {
  const Ints in = random_ints(kN);
  Ints expected(kN);
  std::ranges::transform(where, expected.begin(), [&](int i) { return ~in[i]; });
  on_every_rig([&](yoke::Runtime& runtime) {
    Ints out(kN);
    check_split(kernel_of(runtime, kIndirect).launch(kLine, where, declare(in), out, 1).report(),
                traffic);
    CHECK(same(out, expected));
  });
}

Ints indices(const std::function<int(int)>& index_at) {
  Ints all(kN);
  for (int i = 0; i < kN; ++i) all[i] = std::clamp(index_at(i), 0, kN - 1);
  return all;
}

TEST_CASE("one_to_one partitions what would be replicated") {
  check_declared(indices(std::identity()), {.in = 2 * kBytes, .out = kBytes},
                 [](const Ints& in) { return yoke::one_to_one(in); });
}

TEST_CASE("halo adds only its radius") {
  check_declared(indices([](int i) { return i + i % 7 - 3; }),
                 {.in = 2 * kBytes, .out = kBytes, .in_each = 24},
                 [](const Ints& in) { return yoke::halo(in, 3); });
}

TEST_CASE("all promises nothing") {
  check_declared(permutation(kN), {.in = kBytes, .out = kBytes, .in_each = kBytes},
                 [](const Ints& in) { return yoke::all(in); });
}

TEST_CASE("by_piece sends each piece the elements that the host names") {
  const auto mirrored = [](const yoke::Piece& piece) {
    return yoke::Elements{kN - piece.end[0], kN - piece.begin[0]};
  };
  check_declared(indices([](int i) { return kN - 1 - i; }), {.in = 2 * kBytes, .out = kBytes},
                 [&](const Ints& in) { return yoke::by_piece(in, mirrored); });
}

TEST_CASE("a declaration on a scattered output saves the merge, and keeps unwritten elements") {
  const Ints where = indices([](int i) { return i - i % 2; }), in = random_ints(kN),
             before = random_ints(kN);
  Ints expected = before;
  for (const int i : where) expected[i] = ~in[i];
  on_every_rig([&](yoke::Runtime& runtime) {
    Ints out = before;
    const auto done =
        kernel_of(runtime, kIndirect)
            .launch(kLine, where, yoke::halo(in, 1),
                    yoke::by_piece(out,
                                   [](const yoke::Piece& piece) {
                                     return yoke::Elements{piece.begin[0], piece.end[0]};
                                   }),
                    0);
    check_split(done.report(), {.in = 3 * kBytes, .out = kBytes, .in_each = 8});
    CHECK(same(out, expected));
  });
}

TEST_CASE(
    "check mode passes a true declaration, and names the first difference under a false one") {
  yoke::Options options = rigs::staged(2).with("even");
  options.check = true;
  yoke::Runtime runtime(options);
  const yoke::Kernel kernel = kernel_of(runtime, kIndirect);
  const Ints where = indices([](int i) { return i + 1; }), in = random_ints(kN);
  Ints out(kN);
  CHECK(kernel.launch(kLine, where, yoke::halo(in, 1), out, 1).report().split());
  CHECK(out[0] == ~in[1]);
  // The last work-item of the first half reads an element that only the second half is sent.
  // The input is new each time, as a device may still have the last one.
  const auto lie = [&] {
    const Ints other = random_ints(kN);
    kernel.launch(kLine, where, yoke::one_to_one(other), out, 1).wait();
  };
  CHECK_THROWS_AS(lie(), yoke::CheckError);
  CHECK_THROWS_WITH(lie(), mentions("out[32767]"));
}

TEST_CASE("reductions fold the groups' partial results, in group order") {
  const Ints in = random_ints(kN);
  const auto in_order = [](unsigned sum, unsigned next) { return 31 * sum + next; };
  unsigned expected_hash = 0;
  for (int i = 0; i < kN; i += 64) expected_hash = in_order(expected_hash, in[i]);

  on_every_rig([&](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, R"(
      kernel void k(global int* in, global long* sum, global int* low, global int* high, global uint* first) {
        if (get_local_id(0) != 0) return;
        int group = get_group_id(0);
        first[group] = in[64 * group];
        for (int i = 64 * group; i < 64 * group + 64; ++i) {
          sum[group] += in[i];
          low[group] = min(low[group], in[i]);
          high[group] = max(high[group], in[i]);
        }
      })");
    std::int64_t sum = 1;
    int low = 0, high = 0;
    unsigned hash = 1;
    const auto done = kernel.launch(kLine, in, yoke::sum(sum), yoke::minimum(low),
                                    yoke::maximum(high), yoke::reduce(hash, 0, in_order));
    constexpr std::size_t kPartials = 20 * kN / 64;
    check_split(done.report(), {.in = kBytes + kPartials, .out = kPartials});
    CHECK(sum == std::accumulate(in.begin(), in.end(), std::int64_t{0}));
    CHECK(low == std::ranges::min(in));
    CHECK(high == std::ranges::max(in));
    CHECK(hash == expected_hash);
  });
}

}  // namespace idioms
