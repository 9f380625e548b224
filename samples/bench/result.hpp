#pragma once

#include <optional>
#include <string>
#include <vector>

namespace samples::bench {

struct Row {
  enum class State {
    verified,
    /// Not run: `seconds` is an estimate from a smaller size, and enters no figure.
    hopeless,
    /// A wrong result or an error, which `note` gives.
    failed
  };

  std::string contender;
  State state = State::verified;
  /// The median of `runs`.
  double seconds = 0;
  int runs = 0;
  std::string note{};
};

struct Figure {
  std::string name;
  double value;
  /// "x" for a ratio.
  std::string unit = "x";
};

/// One workload at one size.
struct Result {
  /// The least time of the verified contenders whose names begin with `prefix`.
  std::optional<double> best(const std::string& prefix) const;
  /// Adds the figure "`over` / `under`" from the best of each, if both ran.
  void add_ratio(const std::string& over, const std::string& under);
  bool failed() const;

  std::string workload;
  std::string size_name;
  std::size_t size = 0;
  std::size_t bytes = 0;
  std::vector<Row> rows{};
  std::vector<Figure> figures{};
};

}  // namespace samples::bench
