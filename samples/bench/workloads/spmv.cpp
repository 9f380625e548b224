#include "samples/problems/spmv.hpp"

#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::spmv_workload {

constexpr const char* kPartSource = R"(
kernel void part(global const int* starts, global const int* columns, global const float* values,
                 global const float* x, global float* y, int rows) {
  spmv(starts, columns - starts[0], values - starts[0], x, y, rows);
})";

SAMPLES_VECTORISED void on_cpu(const Data& data, Part rows) {
  const auto starts = data.as<int>(0), columns = data.as<int>(1);
  const auto values = data.as<float>(2), x = data.as<float>(3);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    float sum = 0;
    for (int k = starts[row] - starts[0]; k < starts[row + 1] - starts[0]; ++k)
      sum += values[k] * x[columns[k]];
    data.as<float>(4)[row] = sum;
  }
}

/// The size counts the matrix's entries.
Job make(std::size_t size) {
  const auto matrix = std::make_shared<const SparsePattern>(divide_up(size, 14));
  const std::size_t n = matrix->rows;
  const auto entries = [=](Part rows) {
    return Part{static_cast<std::size_t>(matrix->starts[rows.begin]),
                static_cast<std::size_t>(matrix->starts[rows.end])};
  };
  const auto launch = [=](auto& kernel, auto arrays, Call call) {
    // The arrays are passed as bytes, and both kinds of entry have four.
    const auto bytes = [&](const yoke::Piece& piece) {
      const yoke::Elements own = matrix->entries_of(piece);
      return yoke::Elements{4 * own.begin, 4 * own.end};
    };
    kernel.launch(SparsePattern::range(call.units.size()), arrays[0],
                  yoke::by_piece(arrays[1], bytes), yoke::by_piece(arrays[2], bytes), arrays[3],
                  arrays[4], static_cast<int>(call.units.size()));
  };
  return {
      .source = spmv::kSource,
      .kernel = "spmv",
      .arrays = {input(n + 1, [=](std::size_t i) { return matrix->starts[i]; }).cut([](Part rows) {
                   return Part{rows.begin, rows.end + 1};
                 }),
                 input(matrix->entries(), [=](std::size_t k) { return matrix->column_at(k); })
                     .cut(entries),
                 input(matrix->entries(), spmv::value_at).cut(entries), input(n, spmv::x_at),
                 output<float>(n).each(1)},
      .units = n,
      .launch = launch,
      .verify =
          [=](const Data& data) { return spmv::verify(*matrix, data.as<float>(4), kChecked); },
      .on_cpu = on_cpu,
      .part_kernel = {{kPartSource, launch}}};
}

const Registration kRegistration("spmv", {make, 128 * kMi});

}  // namespace samples::bench::spmv_workload
