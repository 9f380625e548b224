// One memory behind several arguments.
#include "tests/runtime/idioms/trial.hpp"

#include <numeric>

namespace idioms {

constexpr const char* kAdd = R"(
  kernel void k(global uint* a, global uint* b, global uint* sum) {
    int i = get_global_id(0);
    sum[i] = a[i] + 3 * b[i];
  })";

Ints added(std::span<const int> a, std::span<const int> b) {
  Ints sum(a.size());
  std::ranges::transform(a, b, sum.begin(), [](unsigned x, unsigned y) { return x + 3 * y; });
  return sum;
}

TEST_CASE("the same memory as two inputs and the output moves once") {
  const Ints before = random_ints(kN);
  on_every_rig([&](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, kAdd);
    Ints x = before;
    check_split(kernel.launch(kLine, x, x, x).report(), {.in = kBytes, .out = kBytes});
    CHECK(same(x, added(before, before)));

    const auto buffer = buffer_of(runtime, before);
    check_split(kernel.launch(kLine, buffer, buffer, buffer).report(),
                {.in = kBytes, .out = kBytes});
    CHECK(same(contents(buffer), x));
  });
}

TEST_CASE("inputs that overlap at an odd offset are one allocation") {
  const Ints x = random_ints(kN + 33);
  const std::span a(x.data(), kN), b(x.data() + 33, kN);
  on_every_rig([&](yoke::Runtime& runtime) {
    Ints sum(kN);
    check_split(kernel_of(runtime, kAdd).launch(kLine, a, b, sum).report(),
                {.in = kBytes, .out = kBytes, .in_each = 4 * 33});
    CHECK(same(sum, added(a, b)));
  });
}

TEST_CASE("a store through one argument is seen by a load through its alias") {
  on_every_rig([&](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, R"(
      kernel void k(global int* first, global int* second, global int* out) {
        int i = get_global_id(0);
        first[i] = i;
        out[i] = second[i];
      })");
    Ints x = random_ints(kN), out(kN), expected(kN);
    std::iota(expected.begin(), expected.end(), 0);
    check_split(kernel.launch(kLine, x, x, out).report(), {.in = kBytes, .out = 2 * kBytes});
    CHECK(same(out, expected));
  });
}

TEST_CASE("a slice and its parent see each other's writes") {
  const Ints before = random_ints(2 * kN), other = random_ints(kN);
  Ints parent_expected = before;
  std::ranges::copy(added(other, other), parent_expected.begin() + 5);
  parent_expected = added(parent_expected, parent_expected);
  const std::span<const int> slice_expected(parent_expected.data() + 5, kN);

  on_every_rig([&](yoke::Runtime& runtime) {
    const yoke::Kernel kernel = kernel_of(runtime, kAdd);
    const auto parent = buffer_of(runtime, before), slice = parent.slice(5, kN);
    Ints out(kN);
    const auto into_slice = kernel.launch(kLine, other, other, slice);
    const yoke::Event on_parent =
        kernel.launch(NDRange({2 * kN}).local({64}), parent, parent, parent);
    kernel.launch(kLine, slice, other, out).wait();
    check_split(on_parent.report(), {.in = 2 * kBytes, .out = 2 * kBytes});
    CHECK(same(out, added(slice_expected, other)));
    CHECK(same(contents(parent), parent_expected));
  });
}

}  // namespace idioms
