// A dense matrix times a vector: a work-group for each row, and one small result from each.
#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::gemv_workload {

constexpr const char* kSource = R"(
kernel void gemv(global const float* matrix, global const float* x, global float* y, int columns) {
  local float sums[64];
  size_t row = get_group_id(0);
  int lane = get_local_id(0);
  float sum = 0;
  for (int c = lane; c < columns; c += 64) sum += matrix[row * columns + c] * x[c];
  sums[lane] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane != 0) return;
  for (int other = 1; other < 64; ++other) sum += sums[other];
  y[row] = sum;
})";

constexpr std::size_t kLanes = 64;

float matrix_at(std::size_t i) { return uniform(1, i, 0, 1); }
float x_at(std::size_t i) { return uniform(2, i, 0, 1); }

SAMPLES_VECTORISED void on_cpu(const Data& data, Part) {
  const auto matrix = data.as<float>(0), x = data.as<float>(1), y = data.as<float>(2);
  for (std::size_t row = 0; row < y.size(); ++row) {
    float sum = 0;
    for (std::size_t c = 0; c < x.size(); ++c) sum += matrix[row * x.size() + c] * x[c];
    y[row] = sum;
  }
}

Job make(std::size_t elements) {
  const std::size_t n = side_of(elements);
  return {.source = kSource,
          .kernel = "gemv",
          .arrays = {input(n * n, matrix_at).each(n), input(n, x_at), output<float>(n).each(1)},
          .units = n,
          .launch =
              [n](auto& kernel, auto arrays, Call call) {
                kernel.launch(yoke::NDRange({kLanes * call.units.size()}).local({kLanes}),
                              arrays[0], arrays[1], arrays[2], static_cast<int>(n));
              },
          .verify =
              [n](const Data& data) {
                return holds(n, 1024, [&](std::size_t row) {
                  double sum = 0;
                  for (std::size_t c = 0; c < n; ++c)
                    sum += double{matrix_at(row * n + c)} * x_at(c);
                  return close(data.as<float>(2)[row], sum, 1e-4);
                });
              },
          .on_cpu = on_cpu};
}

const Registration kRegistration("gemv", {make, 128 * kMi});

}  // namespace samples::bench::gemv_workload
