#include "scheduler/experience.hpp"

namespace yoke::scheduler {
namespace {

/// Noise mostly adds time, so good news is believed at once and bad news gradually.
Seconds blend(Seconds old, Seconds sample) {
  return old > 0 ? std::min(sample, 0.7 * old + 0.3 * std::min(sample, 2 * old)) : sample;
}

double slabs_per_item(const Job& job) { return static_cast<double>(job.slabs) / job.items; }

}  // namespace

void Experience::inform(Job& job) const {
  for (std::size_t d = 0; d < std::min(rates.size(), job.devices.size()); ++d) {
    job.devices[d].compute = rates[d].compute / slabs_per_item(job);
  }
}

const Outcome* Experience::outcome(const Job& job, Team team) const {
  const auto found = outcomes.find({job.situation, team});
  return found == outcomes.end() ? nullptr : &found->second;
}

void Experience::learn_rates(const Job& job, const PerDevice<Usage>& usage) {
  // A larger change than this means that the arguments changed the work, on every device.
  constexpr double kJump = 3;

  rates.resize(job.devices.size());
  const auto sample = [&](std::size_t d) {
    return std::max(usage[d].kernel, 1e-9) / usage[d].paid_slabs * slabs_per_item(job);
  };
  const std::size_t busiest = std::ranges::max_element(usage, {}, &Usage::slabs) - usage.begin();
  if (usage[busiest].paid_slabs > 0 && rates[busiest].compute > 0) {
    const double change = sample(busiest) / rates[busiest].compute;
    const bool matters = std::max(usage[busiest].kernel, usage[busiest].kernel / change) >
                         4 * job.devices[busiest].latency;
    if (matters && (change > kJump || change < 1 / kJump)) {
      for (KernelRate& rate : rates) rate.compute *= change;
      outcomes.clear();
    }
  }
  for (std::size_t d = 0; d < usage.size(); ++d) {
    if (usage[d].paid_slabs == 0) continue;
    const Seconds old = rates[d].compute;
    rates[d] = {old > 0 && sample(d) > old / kJump ? (old + sample(d)) / 2 : sample(d), spent};
  }
}

void Experience::learn_outcome(const Job& job, Team team, const PerDevice<Usage>& usage,
                               Seconds duration) {
  for (std::size_t d = 0; d < usage.size(); ++d) {
    const DeviceCost& cost = job.devices[d];
    if (usage[d].slabs == 0) continue;
    // Queueing and one-off moves say nothing about the next launch.
    const double moved = std::max(static_cast<double>(usage[d].slabs) - cost.held, 0.0);
    if (cost.busy + cost.move_setup + cost.move * moved > 0.05 * duration) return;
  }
  Outcome& outcome = outcomes[{job.situation, team}];
  const bool stale = spent - outcome.tried_at > 8 * duration;
  const Seconds total = duration / job.items;
  outcome.total = stale ? total : blend(outcome.total, total);
  outcome.rates.resize(usage.size());
  outcome.shares.resize(usage.size());
  for (std::size_t d = 0; d < usage.size(); ++d) {
    const auto slabs = static_cast<double>(usage[d].slabs);
    outcome.shares[d] = slabs / static_cast<double>(job.slabs);
    if (usage[d].slabs == 0) continue;
    const Seconds fixed = steady_pace(job.devices[d], job.slabs).fixed + job.handoff;
    const Seconds working = std::max(usage[d].finish - fixed, usage[d].finish / 4);
    const Seconds rate = working / std::max(slabs, job.devices[d].width) * slabs_per_item(job);
    Seconds& known = outcome.rates[d];
    known = known > 0 && outcome.trials > 1 ? (known + std::min(rate, 2 * known)) / 2 : rate;
  }
  ++outcome.trials;
  outcome.tried_at = spent;
}

}  // namespace yoke::scheduler
