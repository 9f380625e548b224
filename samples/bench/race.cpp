#include "samples/bench/race.hpp"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

namespace samples::bench {
namespace {

/// A short run is repeated for this long in each round, since one timing of it is mostly noise.
constexpr double kRoundSeconds = 0.01;

}  // namespace

void progress(const Result& result, const std::string& what) {
  static const auto start = std::chrono::steady_clock::now();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  fmt::print(stderr, "[{:6.1f} s] {} {}: {}\n", elapsed.count(), result.workload, result.size_name,
             what);
}

double quick_time(Contender& contender, double seconds) {
  std::vector<double> times;
  for (double spent = 0; times.empty() || (spent < seconds && times.size() < 200);
       spent += times.back()) {
    times.push_back(contender.timed_run());
  }
  return median(times);
}

double verified_run(Contender& contender) {
  contender.reset();
  const double seconds = contender.timed_run();
  if (!contender.verify()) throw std::runtime_error("the result is wrong");
  return seconds;
}

bool attempt(Result& result, const std::string& name, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    result.rows.push_back({.contender = name, .state = Row::State::failed, .note = error.what()});
    return false;
  }
}

Race::Race(const Settings& settings, Result& result)
    : settings_(settings), result_(result), best_(result.best("").value_or(HUGE_VAL)) {}

std::optional<double> Race::enter(const std::string& name,
                                  const std::function<std::unique_ptr<Contender>()>& make) {
  progress(result_, name);
  std::optional<double> seconds;
  attempt(result_, name, [&] {
    Entry entry{name, make()};
    warm_up(entry);
    seconds = entry.warm;
    best_ = std::min(best_, entry.warm);
    entries_.push_back(std::move(entry));
  });
  return seconds;
}

void Race::warm_up(Entry& entry) const {
  Contender& contender = *entry.contender;
  entry.warm = verified_run(contender);
  // The first run may include a compiler or an upload, so only a long one settles anything.
  if (entry.warm > std::max(settings_.patience / 2, 5.0) && far_behind(entry) &&
      !contender.learns()) {
    entry.rounds = {entry.warm};
    entry.spent = entry.warm;
    return;
  }
  const int batches = contender.learns() ? 6 : 1;
  for (int batch = 0; batch < batches && entry.spent < settings_.patience / 4; ++batch) {
    entry.warm = quick_time(contender, kRoundSeconds);
    entry.spent += entry.warm;
  }
  // What is far behind keeps this as its first round, and so costs a run less.
  if (far_behind(entry)) entry.rounds = {entry.warm};
}

bool Race::far_behind(const Entry& entry) const { return entry.warm > 3 * best_; }

void Race::finish() {
  progress(result_, "timing");
  const auto for_each_entry = [&](const std::function<void(Entry&)>& step) {
    for (Entry& entry : entries_) {
      if (!entry.contender) continue;
      if (!attempt(result_, entry.name, [&] { step(entry); })) entry.contender.reset();
    }
  };
  for (int round = 0; round < settings_.repetitions; ++round) {
    for_each_entry([&](Entry& entry) {
      if (std::ssize(entry.rounds) > round) return;
      if (round > 0 && far_behind(entry) && entry.spent > settings_.patience / 3) return;
      entry.spent += entry.rounds.emplace_back(quick_time(*entry.contender, kRoundSeconds));
    });
  }
  for_each_entry([&](Entry& entry) {
    Row row{.contender = entry.name,
            .seconds = median(entry.rounds),
            .runs = static_cast<int>(entry.rounds.size()),
            .note = entry.contender->note()};
    if (entry.contender->learns() && entry.warm < settings_.patience / 4)
      verified_run(*entry.contender);
    result_.rows.push_back(std::move(row));
  });
  entries_.clear();
}

}  // namespace samples::bench
