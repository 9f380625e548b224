// The pattern of a square CSR matrix, which is also a directed graph.
#pragma once

#include <cmath>
#include <stdexcept>
#include <yoke/access.hpp>

#include "samples/support/data.hpp"

namespace samples {

struct SparsePattern {
  /// Rows hold 14 entries on average, and the last ones 65 times as many as the first.
  explicit SparsePattern(std::size_t count) : rows(count) {
    if (rows > (1U << 27)) throw std::length_error("too many entries to index with an int");
    starts.resize(rows + 1);
    for (std::size_t row = 0; row < rows; ++row) {
      const double place = static_cast<double>(row) / static_cast<double>(rows);
      const double skew = place * place * place * place;
      starts[row + 1] = starts[row] + 1 + static_cast<int>(skew * uniform(1, row, 0, 128));
    }
  }

  std::size_t entries() const { return starts.back(); }
  int column_at(std::size_t entry) const { return static_cast<int>(noise(2, entry) % rows); }

  /// One work-item for each row.
  static yoke::NDRange range(std::size_t rows) {
    return yoke::NDRange({round_up(rows, 64)}).local({64});
  }

  /// The entries of a piece's rows, which only the data can tell.
  yoke::Elements entries_of(const yoke::Piece& piece) const {
    return {starts[std::min(piece.begin[0], rows)], starts[std::min(piece.end[0], rows)]};
  }

  std::size_t rows;
  std::vector<int> starts;
};

}  // namespace samples
