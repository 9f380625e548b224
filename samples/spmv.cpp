// Declared access: the code does not show which entries a row has, but the host knows.
#include "samples/problems/spmv.hpp"

#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/sample.hpp"

using namespace samples;

static bool sample(const Settings& settings) {
  const SparsePattern matrix(settings.size);
  const auto columns =
      tabulate(matrix.entries(), [&](std::size_t k) { return matrix.column_at(k); });
  const auto values = tabulate(matrix.entries(), spmv::value_at);
  const auto x = tabulate(matrix.rows, spmv::x_at);
  std::vector<float> y(matrix.rows);

  yoke::Runtime runtime;
  const yoke::Kernel kernel = runtime.build(spmv::kSource).kernel("spmv");
  // Without this the result is the same, but every device gets the whole matrix.
  const auto entries = [&](const yoke::Piece& piece) { return matrix.entries_of(piece); };
  const auto done = kernel.launch(SparsePattern::range(matrix.rows), matrix.starts,
                                  yoke::by_piece(columns, entries), yoke::by_piece(values, entries),
                                  x, y, static_cast<int>(matrix.rows));
  std::cout << done.report() << '\n';
  return spmv::verify(matrix, y);
}

int main(int argc, char** argv) {
  return run(argc, argv, "Multiplies a vector by a sparse matrix of --size skewed rows.",
             {.size = 1 << 20}, sample);
}
