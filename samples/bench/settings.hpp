#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace samples::bench {

struct Settings {
  /// Beginnings of contenders' names. Empty selects all.
  std::vector<std::string> contenders;
  int repetitions = 5;
  /// Seconds. A contender that is far behind does not run if one run would take longer, and stops
  /// repeating well before.
  double patience = 2;
  /// An empty folder, so that nothing was learned before the benchmark.
  std::string scratch;

  /// Whether the contender `name` is selected, or any whose name begins with it.
  bool wants(const std::string& name) const {
    return contenders.empty() || std::ranges::any_of(contenders, [&](const std::string& wanted) {
             return name.starts_with(wanted) || wanted.starts_with(name);
           });
  }
};

}  // namespace samples::bench
