// Interleaved accesses, whose pieces overlap as intervals and are disjoint as strided sets.
#include "tests/runtime/idioms/trial.hpp"

namespace idioms {

TEST_CASE("planes move as strided sets") {
  splits(R"(
    kernel void k(global int* in, global int* out, int n) {
      int i = get_global_id(0);
      for (int plane = 0; plane < 3; ++plane) out[i + plane * n] = in[i + (2 - plane) * n];
    })",
         kLine, {.in = 3 * kBytes, .out = 3 * kBytes}, random_ints(3 * kN), random_ints(3 * kN),
         kN);
}

TEST_CASE("a transpose moves each element once") {
  splits(R"(
    kernel void k(global int* in, global int* out, int side) {
      int x = get_global_id(0), y = get_global_id(1);
      out[x * side + y] = in[y * side + x];
    })",
         kSquare, {.in = kBytes, .out = kBytes}, random_ints(kN), random_ints(kN), kSide);
}

TEST_CASE("a tiled transpose through local memory moves each element once") {
  splits(R"(
    kernel void k(global int* in, global int* out, int side) {
      local int tile[8][9];
      int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 8, top = get_group_id(1) * 8;
      tile[y][x] = in[(top + y) * side + left + x];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[(left + y) * side + top + x] = tile[x][y];
    })",
         kSquare, {.in = kBytes, .out = kBytes}, random_ints(kN), random_ints(kN), kSide);
}

TEST_CASE("a work-item that walks down a column moves only its column") {
  splits(R"(
    kernel void k(global uint* in, global uint* out, int width, int height) {
      uint sum = 0;
      for (int y = 0; y < height; ++y) out[y * width + get_global_id(0)] = sum += in[y * width + get_global_id(0)];
    })",
         NDRange({4096}).local({64}), {.in = kBytes, .out = kBytes}, random_ints(kN),
         random_ints(kN), 4096, kN / 4096);
}

TEST_CASE("symmetric pairs of stores both survive") {
  splits(R"(
    kernel void k(global uint* values, global uint* m, int n) {
      int i = get_global_id(1), j = get_global_id(0);
      if (j > i) m[i * n + j] = m[j * n + i] = values[i] * values[j];
    })",
         kSquare, {.in_each = kBytes + 4 * kSide, .out_each = kBytes}, random_ints(kSide),
         random_ints(kN), kSide);
}

TEST_CASE("a grid-stride loop moves each element once") {
  constexpr int kCount = kN - 1000;
  splits(R"(
    kernel void k(global int* in, global int* out, int n) {
      for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = ~in[i];
    })",
         NDRange({4096}).local({64}), {.in = 4 * kCount, .out = 4 * kCount}, random_ints(kN),
         random_ints(kN), kCount);
}

TEST_CASE("a tile of a larger volume moves without the rest") {
  // 1,024 x 4 x 8 elements of a volume of 4,096 x 8 x 12.
  constexpr int kVolume = 4096 * 8 * 12, kTile = 4 * 1024 * 4 * 8;
  splits(R"(
    kernel void k(global int* in, global int* out) {
      int i = (get_global_id(2) * 8 + get_global_id(1)) * 4096 + get_global_id(0);
      out[i] = ~in[i];
    })",
         NDRange({1024, 4, 8}).local({64, 1, 1}).offset({512, 2, 3}), {.in = kTile, .out = kTile},
         random_ints(kVolume), random_ints(kVolume));
}

TEST_CASE("the split follows the dimension along which the data lies") {
  // Cut along y, every piece would need all of `in`.
  splits(R"(
    kernel void k(global uint* in, global uint* out, int side) {
      int x = get_global_id(0), y = get_global_id(1);
      out[x * side + y] = in[x * side + y] + in[x * side + side - 1 - y] + in[x * side + y * 7 % side];
    })",
         kSquare, {.in = kBytes, .out = kBytes}, random_ints(kN), random_ints(kN), kSide);
}

TEST_CASE("the finest stride leaves the bytes between alone") {
  splits(R"(
    kernel void k(global char* out) { out[2 * get_global_id(0)] = get_global_id(0); })",
         kLine, {.in = 2 * kN, .out = 2 * kN}, random_bits<char>(2 * kN));
}

TEST_CASE("pieces whose writes alternate byte by byte keep each other's") {
  splits(R"(
    kernel void k(global char* out, int n) {
      int i = get_global_id(0);
      out[i % (n / 2) * 2 + i / (n / 2)] = i / 3;
    })",
         kLine, {.in_each = kN, .out_each = kN}, random_bits<char>(kN), kN);
}

TEST_CASE("a char buffer splits at an odd byte") {
  constexpr int kCount = 7 * 143;
  splits("kernel void k(global char* x) { x[get_global_id(0)] ^= 0x5a; }",
         NDRange({kCount}).local({7}), {.in = kCount, .out = kCount}, random_bits<char>(kCount));
}

}  // namespace idioms
