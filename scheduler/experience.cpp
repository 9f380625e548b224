#include "scheduler/experience.hpp"

#include <bit>
#include <utility>

namespace yoke::scheduler {
namespace {

auto in_situation(const Experience& experience, const Job& job) {
  return std::pair(experience.outcomes.lower_bound({job.situation, 0}),
                   experience.outcomes.upper_bound({job.situation, ~Team{0}}));
}

double slabs_per_item(const Job& job) { return static_cast<double>(job.slabs) / job.items; }

/// A device's pieces, added up. Work is in slabs of the mean weight.
struct Sum {
  double slabs = 0;
  double work = 0;
  /// The time of those that were timed, and the work that it paid for: a piece narrower than the
  /// device counts as the device's width.
  Seconds kernel = 0;
  double paid = 0;
};

PerDevice<Sum> sums_of(const Job& job, const Profile& profile, const PerDevice<Usage>& usage) {
  PerDevice<Sum> sums(usage.size());
  for (std::size_t d = 0; d < usage.size(); ++d) {
    for (const auto& [span, kernel] : usage[d].pieces) {
      const auto slabs = static_cast<double>(span.size());
      const double weight = span.size() == job.slabs ? 1 : profile.weight(span, job.slabs);
      sums[d].slabs += slabs;
      sums[d].work += slabs * weight;
      sums[d].kernel += kernel;
      if (kernel > 0) sums[d].paid += std::max(slabs, job.devices[d].width) * weight;
    }
  }
  return sums;
}

}  // namespace

void Experience::inform(Job& job) const {
  job.profile = profile;
  for (std::size_t d = 0; d < std::min(rates.size(), job.devices.size()); ++d) {
    job.devices[d].compute = rates[d].compute / slabs_per_item(job);
    job.devices[d].hoped = !rates[d].sure;
  }
}

const Outcome* Experience::outcome(const Job& job, Team team) const {
  const auto found = outcomes.find({job.situation, team});
  return found == outcomes.end() ? nullptr : &found->second;
}

const Outcome* Experience::latest(const Job& job) const {
  const auto [begin, end] = in_situation(*this, job);
  const auto found = std::ranges::max_element(
      begin, end, {}, [](const auto& entry) { return entry.second.tried_at; });
  return found == end ? nullptr : &found->second;
}

Seconds Experience::rate_in_a_team(const Job& job, std::size_t device) const {
  const auto [begin, end] = in_situation(*this, job);
  const auto found = std::ranges::find_if(begin, end, [&](const auto& entry) {
    return !std::has_single_bit(entry.first.second) && entry.second.rates[device] > 0;
  });
  return found == end ? 0 : found->second.rates[device];
}

void Experience::learn(const Job& job, const Plan& plan, const PerDevice<Usage>& usage,
                       Seconds duration, unsigned launches) {
  const Seconds elapsed = std::max(duration > 0 ? duration : plan.estimate, 1e-7) * launches;
  spent += elapsed;
  if (!std::has_single_bit(plan.team)) learn_profile(job, usage);
  learn_rates(job, usage);
  // A device that was offered a trial has had its turn, even if it was too slow to take any.
  for (std::size_t d = 0; d < rates.size(); ++d) {
    if (has(plan.probes, d)) rates[d].sampled_at = spent;
  }
  if (plan.probes == 0) learn_outcome(job, plan.team, usage, duration, elapsed);
}

void Experience::learn_profile(const Job& job, const PerDevice<Usage>& usage) {
  const auto part = [&](Slabs at) {
    return static_cast<double>(at) / static_cast<double>(job.slabs);
  };
  std::vector<Profile::Sample> samples;
  for (std::size_t d = 0; d < usage.size(); ++d) {
    const DeviceCost& cost = job.devices[d];
    for (const auto& [span, kernel] : usage[d].pieces) {
      const bool telling =
          kernel > 2 * cost.piece && static_cast<double>(span.size()) >= cost.width;
      if (telling) samples.push_back({d, part(span.begin), part(span.end), kernel});
    }
  }
  profile.refit(samples, usage.size());
}

void Experience::learn_rates(const Job& job, const PerDevice<Usage>& usage) {
  // A larger change than this means that the arguments changed the work, on every device.
  constexpr double kJump = 3;

  rates.resize(job.devices.size());
  const PerDevice<Sum> sums = sums_of(job, profile, usage);
  const auto sample = [&](std::size_t d) {
    return sums[d].kernel / sums[d].paid * slabs_per_item(job);
  };
  const std::size_t busiest = std::ranges::max_element(sums, {}, &Sum::work) - sums.begin();
  // An old rate may simply have been wrong. Scaling all by it would keep their ratios wrong for
  // ever.
  const Seconds latest = std::ranges::max(rates, {}, &KernelRate::sampled_at).sampled_at;
  const auto is_fresh = [&](const KernelRate& rate) {
    return rate.sure && latest > 0 && rate.sampled_at == latest;
  };
  if (sums[busiest].paid > 0 && is_fresh(rates[busiest])) {
    const double change = sample(busiest) / rates[busiest].compute;
    const Seconds kernel = sums[busiest].kernel;
    // A short kernel may only have been cold, and one that hides behind transfers is timed roughly.
    const Seconds least = std::max(2 * job.cold_start() + 4 * job.devices[busiest].latency,
                                   usage[busiest].finish / 2);
    const bool matters = std::max(kernel, kernel / change) > least;
    if (matters && (change > kJump || change < 1 / kJump)) {
      for (KernelRate& rate : rates) rate.compute *= change;
      outcomes.clear();
    }
  }
  for (std::size_t d = 0; d < usage.size(); ++d) {
    if (sums[d].paid == 0) continue;
    const KernelRate old = rates[d];
    const Seconds overhead = std::max(job.devices[d].latency, 2 * job.devices[d].piece) *
                             static_cast<double>(usage[d].pieces.size());
    if (sums[d].kernel < 4 * overhead && sums[d].slabs < static_cast<double>(job.slabs) / 4) {
      // Such a time is mostly overhead, and only a limit. Hope earns the device a larger piece.
      rates[d] = {old.sure ? std::min(old.compute, sample(d)) : sample(d) / kHope, spent, old.sure};
    } else {
      const bool similar = old.sure && sample(d) > old.compute / kJump &&
                           (is_fresh(old) || sample(d) < old.compute * kJump);
      rates[d] = {similar ? (old.compute + sample(d)) / 2 : sample(d), spent, true};
    }
  }
}

void Experience::learn_outcome(const Job& job, Team team, const PerDevice<Usage>& usage,
                               Seconds duration, Seconds elapsed) {
  const PerDevice<Sum> sums = sums_of(job, profile, usage);
  const Outcome* previous = latest(job);
  Outcome& outcome = outcomes[{job.situation, team}];
  const bool is_back = previous != &outcome;
  outcome.tried_at = (previous ? previous->tried_at : 0) + elapsed;
  outcome.rates.resize(usage.size());
  outcome.shares.resize(usage.size());
  bool telling = duration > 0;
  for (std::size_t d = 0; d < usage.size(); ++d) {
    const DeviceCost& cost = job.devices[d];
    outcome.shares[d] = sums[d].work / static_cast<double>(job.slabs);
    // Queueing and one-off moves say nothing about the next launch.
    const double moved = std::max(sums[d].slabs - cost.held, 0.0);
    telling &=
        sums[d].slabs == 0 || cost.busy + cost.move_setup + cost.move * moved <= 0.05 * duration;
  }
  if (!telling) return outcome.stint.add_unseen();
  if (is_back) {
    outcome.returns = std::min(outcome.returns + !outcome.stint.times.empty(), 3U);
    outcome.stint = {};
  }
  const bool settled = outcome.stint.cold >= 2;
  outcome.stint.add(duration, job.items);
  for (std::size_t d = 0; d < usage.size(); ++d) {
    // A member that one bad launch has left with nothing could never correct it.
    if (sums[d].slabs == 0) {
      outcome.rates[d] = 0;
      continue;
    }
    // The pace that it kept is scaled from the work that it had to work of the mean weight.
    DeviceCost cost = job.devices[d];
    cost.compute = rates[d].compute / slabs_per_item(job);
    const Pace mean = steady_pace(cost, job.slabs);
    cost.compute *= sums[d].work / sums[d].slabs;
    const double scale = mean.rate / steady_pace(cost, job.slabs).rate;
    const Seconds working =
        std::max(usage[d].finish - mean.fixed - job.handoff, usage[d].finish / 4);
    const Seconds rate =
        scale * working / std::max(sums[d].slabs, cost.width) * slabs_per_item(job);
    Seconds& known = outcome.rates[d];
    // A cold launch says little against what was known, and is no base for the next figure.
    if (known > 0 && is_back) {
      known = std::min(known, rate);
    } else {
      known = known > 0 && settled ? (known + std::min(rate, 2 * known)) / 2 : rate;
    }
  }
}

}  // namespace yoke::scheduler
