// Timing: each contender is verified and warmed, and then all take turns.
#pragma once

#include <functional>
#include <memory>

#include "samples/bench/contenders/contender.hpp"
#include "samples/bench/result.hpp"
#include "samples/bench/settings.hpp"

namespace samples::bench {

/// Tells on stderr what is running.
void progress(const Result& result, const std::string& what);

/// The median of as many runs as fit in `seconds`, and of one at least.
double quick_time(Contender& contender, double seconds);

/// Times one run from the job's first contents, and throws if its result is wrong.
double verified_run(Contender& contender);

/// Whether `work` succeeds. An error becomes a failed row, and the rest of the benchmark goes on.
bool attempt(Result& result, const std::string& name, const std::function<void()>& work);

class Race {
 public:
  /// Rows go to `result`, whose earlier rows also tell what is far behind.
  Race(const Settings& settings, Result& result);

  /// Makes, verifies and warms a contender. Returns a first time for it, unless it failed.
  std::optional<double> enter(const std::string& name,
                              const std::function<std::unique_ptr<Contender>()>& make);

  /// Runs the interleaved rounds, adds the rows, and destroys the contenders.
  void finish();

 private:
  struct Entry {
    std::string name;
    std::unique_ptr<Contender> contender;
    /// The last run before the rounds.
    double warm = 0;
    double spent = 0;
    std::vector<double> rounds{};
  };

  void warm_up(Entry& entry) const;
  bool far_behind(const Entry& entry) const;

  const Settings& settings_;
  Result& result_;
  std::vector<Entry> entries_;
  double best_;
};

}  // namespace samples::bench
