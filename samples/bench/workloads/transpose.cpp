// A matrix transpose: a piece's rows of the output are columns of the input.
#include "samples/bench/workload.hpp"

namespace samples::bench::transpose_workload {

constexpr const char* kSource = R"(
kernel void transpose(global const float* in, global float* out, int n) {
  local float tile[16][17];
  int x = get_local_id(0), y = get_local_id(1);
  int left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  tile[y][x] = in[(left + y) * n + top + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(top + y) * n + left + x] = tile[x][y];
})";

constexpr std::size_t kTile = 16;

float in_at(std::size_t i) { return uniform(1, i, -1, 1); }

Job make(std::size_t elements) {
  const std::size_t n = round_up(side_of(elements), kTile);
  return {.source = kSource,
          .kernel = "transpose",
          .arrays = {input(n * n, in_at), output<float>(n * n)},
          .launch =
              [n](auto& kernel, auto arrays, Call) {
                kernel.launch(yoke::NDRange({n, n}).local({kTile, kTile}), arrays[0], arrays[1],
                              static_cast<int>(n));
              },
          .verify =
              [n](const Data& data) {
                return holds(n * n, kChecked, [&](std::size_t i) {
                  return close(data.as<float>(1)[i], in_at(i % n * n + i / n), 0);
                });
              }};
}

const Registration kRegistration("transpose", {make, 64 * kMi});

}  // namespace samples::bench::transpose_workload
