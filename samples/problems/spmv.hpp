// y = A x for a sparse matrix in CSR form.
#pragma once

#include "samples/problems/sparse.hpp"

namespace samples::spmv {

inline constexpr const char* kSource = R"(
kernel void spmv(global const int* starts, global const int* columns, global const float* values,
                 global const float* x, global float* y, int rows) {
  int row = get_global_id(0);
  if (row < rows) {
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
    y[row] = sum;
  }
})";

inline float value_at(std::size_t entry) { return uniform(3, entry, -1, 1); }
inline float x_at(std::size_t i) { return uniform(4, i, -1, 1); }

inline bool verify(const SparsePattern& matrix, std::span<const float> y,
                   std::size_t most = kEvery) {
  return holds(y.size(), most, [&](std::size_t row) {
    double sum = 0;
    for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
      sum += double{value_at(k)} * x_at(matrix.column_at(k));
    }
    return close(y[row], sum, 1e-4);
  });
}

}  // namespace samples::spmv
