// Kernels that read and write one buffer, without a race.
#include "tests/runtime/idioms/trial.hpp"

namespace idioms {

TEST_CASE("a step of Gaussian elimination shares only the pivot row") {
  splits(R"(
    kernel void k(global uint* m, int n, int pivot) {
      int column = get_global_id(0), row = get_global_id(1);
      if (row > pivot && column > pivot) m[row * n + column] -= m[row * n + pivot] * m[pivot * n + column];
    })",
         kSquare, {.in = kBytes, .out = kBytes, .in_each = kRow}, random_ints(kN), kSide, 5);
}

TEST_CASE("a wavefront of tiles runs up an anti-diagonal, against the group id") {
  splits(R"(
    kernel void k(global uint* m, int n, int diagonal) {
      int left = 8 * get_group_id(0) + 1, top = 8 * (diagonal - get_group_id(0)) + 1;
      int i = (top + get_local_id(1)) * n + left + get_local_id(0);
      m[i] += m[(top - 1) * n + left + get_local_id(0)] * m[(top + get_local_id(1)) * n + left - 1];
    })",
         NDRange({8 * 24, 8}).local({8, 8}), {.in = kBytes, .out = kBytes}, random_ints(kN), kSide,
         23);
}

TEST_CASE("red cells are updated from black neighbours in the same buffer") {
  splits(R"(
    kernel void k(global uint* m, int side) {
      int x = get_global_id(0), y = get_global_id(1), i = y * side + x;
      if ((x + y) % 2 || x == 0 || y == 0 || x == side - 1 || y == side - 1) return;
      m[i] = m[i - 1] + m[i + 1] + m[i - side] + m[i + side];
    })",
         kSquare, {.in = kBytes, .out = kBytes, .in_each = 2 * kRow}, random_ints(kN), kSide);
}

TEST_CASE("a stage of a sorting network swaps pairs that lie far apart") {
  splits(R"(
    kernel void k(global int* x, int distance) {
      int i = get_global_id(0), partner = i ^ distance;
      if (partner < i) return;
      int low = min(x[i], x[partner]), high = max(x[i], x[partner]);
      x[i] = low;
      x[partner] = high;
    })",
         kLine, {.in_each = kBytes, .out_each = kBytes}, random_ints(kN), kN / 2);
}

TEST_CASE("a group reads back its own global writes after a barrier") {
  splits(R"(
    kernel void k(global int* scratch, global int* out) {
      int i = get_global_id(0), first = i - get_local_id(0);
      scratch[i] = 3 * i;
      barrier(CLK_GLOBAL_MEM_FENCE);
      out[i] = scratch[first + 63 - get_local_id(0)];
    })",
         kLine, {.in = kBytes, .out = 2 * kBytes}, random_ints(kN), random_ints(kN));
}

}  // namespace idioms
