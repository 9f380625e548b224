#include "samples/bench/result.hpp"

#include <algorithm>

namespace samples::bench {

std::optional<double> Result::best(const std::string& prefix) const {
  std::optional<double> least;
  for (const Row& row : rows) {
    if (row.state != Row::State::verified || !row.contender.starts_with(prefix)) continue;
    least = std::min(least.value_or(row.seconds), row.seconds);
  }
  return least;
}

void Result::add_ratio(const std::string& over, const std::string& under) {
  if (best(over) && best(under))
    figures.push_back({over + " / " + under, *best(over) / *best(under)});
}

bool Result::failed() const {
  return std::ranges::any_of(rows, [](const Row& row) { return row.state == Row::State::failed; });
}

}  // namespace samples::bench
