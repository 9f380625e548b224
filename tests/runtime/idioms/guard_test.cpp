// Guards, borders and halos.
#include "tests/runtime/idioms/trial.hpp"

namespace idioms {

TEST_CASE("a padded range stays within its buffers, however it is guarded") {
  const std::string guarded =
      GENERATE("if (i < n) out[i] = ~in[i];", "if (i >= n) return; out[i] = ~in[i];",
               "if (i > n - 1) {} else { out[i] = ~in[i]; }",
               "bool inside = i < n; if (inside) out[i] = ~in[i];");
  constexpr int kCount = kN - 1001;
  splits("kernel void k(global int* in, global int* out, int n) { int i = get_global_id(0);" +
             guarded + "}",
         kLine, {.in = 4 * kCount, .out = 4 * kCount}, random_ints(kCount), random_ints(kCount),
         kCount);
}

TEST_CASE("a guard keeps the rest of a larger buffer from moving") {
  splits(R"(
    kernel void k(global int* in, global int* out, int first, int last) {
      int i = get_global_id(0);
      if (i < first || i >= last) return;
      out[i] = ~in[i];
    })",
         kLine, {.in = kBytes / 2, .out = kBytes / 2}, random_ints(kN), random_ints(kN), kN / 8,
         5 * kN / 8);
}

TEST_CASE("stores in both branches need no upload of the output") {
  splits(R"(
    kernel void k(global int* in, global int* out) {
      int i = get_global_id(0);
      if (in[i] > 0) out[i] = 1; else out[i] = in[i];
    })",
         kLine, {.in = kBytes, .out = kBytes}, random_ints(kN), random_ints(kN));
}

TEST_CASE("a flag carried through a loop may stop the stores") {
  splits(R"(
    kernel void k(global int* in, global int* out) {
      int first = 4 * get_global_id(0);
      bool going = true;
      for (int j = 0; j < 4; ++j) {
        if (going) out[first + j] = j;
        going = going && in[first + j] > 0;
      }
    })",
         NDRange({kN / 4}).local({64}), {.in = 2 * kBytes, .out = kBytes}, random_ints(kN),
         random_ints(kN));
}

TEST_CASE("a store that depends on the data leaves old values in place") {
  splits(R"(
    kernel void k(global int* in, global int* out) {
      int i = get_global_id(0);
      if (in[i] & 1) out[i] = i;
    })",
         kLine, {.in = 2 * kBytes, .out = kBytes}, random_ints(kN), random_ints(kN));
}

TEST_CASE("a stencil leaves the border alone and sends only halos twice") {
  splits(R"(
    kernel void k(global int* in, global int* out, int side) {
      int x = get_global_id(0), y = get_global_id(1), i = y * side + x;
      if (x == 0 || y == 0 || x == side - 1 || y == side - 1) return;
      out[i] = in[i - 1] ^ in[i + 1] ^ in[i - side] ^ in[i + side];
    })",
         kSquare, {.in = 2 * kBytes, .out = kBytes, .in_each = 2 * kRow}, random_ints(kN),
         random_ints(kN), kSide);
}

TEST_CASE("edges that are clamped in any spelling still give a halo") {
  const std::string row = GENERATE("clamp(y + dy, 0, side - 1)", "min(max(y + dy, 0), side - 1)",
                                   "(y + dy < 0 ? 0 : y + dy >= side ? side - 1 : y + dy)");
  splits(R"(
    kernel void k(global uint* in, global uint* out, int side) {
      int x = get_global_id(0), y = get_global_id(1);
      uint sum = 0;
      for (int dy = -2; dy <= 2; ++dy) sum = 3 * sum + in[)" +
             row + R"( * side + x];
      out[y * side + x] = sum;
    })",
         kSquare, {.in = kBytes, .out = kBytes, .in_each = 4 * kRow}, random_ints(kN),
         random_ints(kN), kSide);
}

TEST_CASE("a periodic halo wraps around without sending everything") {
  splits(R"(
    kernel void k(global int* in, global int* out, int n) {
      int i = get_global_id(0);
      out[i] = in[(i + n - 1) % n] ^ in[(i + 1) % n];
    })",
         kLine, {.in = kBytes, .out = kBytes, .in_each = 8}, random_ints(kN), random_ints(kN), kN);
}

TEST_CASE("an unsigned index that wraps below zero is guarded by one comparison") {
  splits(R"(
    kernel void k(global int* in, global int* out, uint n) {
      uint i = get_global_id(0), left = i - 3;
      out[i] = left < n ? in[left] : 0;
    })",
         kLine, {.in = kBytes, .out = kBytes}, random_ints(kN), random_ints(kN), unsigned{kN});
}

TEST_CASE("an index that wraps in a narrow type reads what it really reads") {
  splits(R"(
    kernel void k(global int* in, global int* out) {
      int i = get_global_id(0);
      out[i] = in[(uchar)(i + 200)] ^ in[(uint)i * 0x80000000u / 0x1000000u];
    })",
         kLine, {.out = kBytes, .in_each = 4 * 256}, random_ints(kN), random_ints(kN));
}

}  // namespace idioms
