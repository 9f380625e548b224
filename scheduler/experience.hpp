// What has been learned about one kernel at about one size.
#pragma once

#include <map>
#include <vector>

#include "scheduler/plan.hpp"
#include "scheduler/stint.hpp"

namespace yoke::scheduler {

/// How a team really did. Times are per work-item.
struct Outcome {
  /// Its last stint in which a launch could be timed, if any.
  Stint stint;
  /// How often it has come back, as far as that makes another trial less urgent.
  unsigned returns = 0;
  /// By device: the pace that it kept beside the others, and its part of the slabs.
  std::vector<Seconds> rates;
  std::vector<double> shares;
  /// The time that had been spent in this situation when its last launch ended.
  Seconds tried_at = 0;
};

/// How much faster than its pieces a device is hoped to be, if they were mostly overhead.
inline constexpr double kHope = 8;

struct KernelRate {
  /// Per work-item; 0 until measured.
  Seconds compute = 0;
  Seconds sampled_at = 0;
  /// Whether it comes from a piece that was long enough to tell.
  bool sure = false;
};

struct Experience {
  /// By device.
  std::vector<KernelRate> rates;
  Profile profile;
  /// By situation and team.
  std::map<std::pair<std::uint32_t, Team>, Outcome> outcomes;
  /// Time spent in these launches: the clock by which knowledge ages, and the budget for trials.
  Seconds spent = 0;

  /// Fills in the kernel's time on every device that has run it.
  void inform(Job& job) const;
  const Outcome* outcome(const Job& job, Team team) const;
  /// Of the teams that have run such a job, the last one's outcome; null if there was none.
  const Outcome* latest(const Job& job) const;
  /// The time for one work-item that `device` has needed in a team on such a job, or 0.
  Seconds rate_in_a_team(const Job& job, std::size_t device) const;

  /// Takes in a launch that stands for `launches` like it. `duration` is 0 unless it shows what
  /// the plan's team can do.
  void learn(const Job& job, const Plan& plan, const PerDevice<Usage>& usage, Seconds duration,
             unsigned launches = 1);

 private:
  void learn_profile(const Job& job, const PerDevice<Usage>& usage);
  void learn_rates(const Job& job, const PerDevice<Usage>& usage);
  void learn_outcome(const Job& job, Team team, const PerDevice<Usage>& usage, Seconds duration,
                     Seconds elapsed);
};

}  // namespace yoke::scheduler
