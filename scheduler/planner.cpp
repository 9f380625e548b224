#include "scheduler/planner.hpp"

#include <bit>
#include <cmath>

namespace yoke::scheduler {
namespace {

/// A smaller share gains less than a misjudged piece would lose.
constexpr double kLeastShare = 0.012;
/// What a team must gain over one device, and new shares over the last ones.
constexpr double kWorthwhile = 1.02;
/// The part of a kernel's time that may go into measuring again what was left out.
constexpr double kTrialBudget = 0.01;
/// How much a team slows transfers that need the cores on which one of its kernels runs.
constexpr double kCrowding = 2;

/// `pace` behind the device's queue, and with its part of the cost of moving data for good.
Pace from_now(Pace pace, const DeviceCost& cost) {
  pace.fixed += cost.busy + cost.move_setup / cost.horizon;
  pace.held = cost.held;
  pace.move = cost.move / cost.horizon;
  return pace;
}

class Planner {
 public:
  Planner(const Job& job, const Experience& experience)
      : job_(job),
        experience_(experience),
        latest_(experience.latest(job)),
        slabs_(static_cast<double>(job.slabs)) {
    for (std::size_t d = 0; d < count(); ++d) {
      const DeviceCost& cost = job.devices[d];
      if (cost.contends) contenders_ |= only(d);
      if (cost.usable) usable_ |= only(d);
      if (cost.usable && !cost.late) ready_ |= only(d);
      if (cost.usable && !cost.late && cost.known()) known_ |= only(d);
    }
  }

  Plan plan() const {
    if (std::has_single_bit(usable_)) {
      Plan plan = plan_alone(job_, std::countr_zero(usable_));
      plan.why = Plan::Why::only_device;
      return plan;
    }
    if (known_ == 0) return first_plan();
    Plan best = best_known();
    for (std::size_t d = 0; d < count(); ++d) {
      if (has(usable_ & ~best.team, d)) consider_trial(best, d);
    }
    return best;
  }

 private:
  std::size_t count() const { return job_.devices.size(); }

  /// Nothing has been measured: all devices start on small pieces, if there are enough slabs for
  /// that to cost little.
  Plan first_plan() const {
    Plan best{.estimate = kNever};
    for (std::size_t d = 0; d < count(); ++d) {
      if (!has(ready_, d)) continue;
      Plan alone = plan_alone(job_, d);
      alone.estimate += job_.devices[d].compile;
      if (alone.estimate < best.estimate) best = std::move(alone);
    }
    best.why = Plan::Why::unmeasured;
    const double width = job_.devices[std::countr_zero(best.team)].width;
    if (slabs_ >= 16 * std::max(width, 1.0)) best.team = best.probes = usable_;
    return best;
  }

  Plan best_known() const {
    Plan best{.estimate = kNever};
    Plan retrial{.estimate = kNever};
    const auto offer = [&](Plan plan, double margin) {
      if (plan.estimate * margin < best.estimate) std::swap(best, plan);
      if (plan.estimate < retrial.estimate && due(plan, best)) retrial = std::move(plan);
    };
    for (std::size_t d = 0; d < count(); ++d) {
      if (!has(known_, d)) continue;
      Plan alone = evaluate(only(d));
      // A team can make up for a false hope. Alone, only a very short launch may bet on one.
      const Seconds risk =
          job_.devices[d].hoped ? (kHope - 1) * job_.devices[d].compute * slabs_ : 0;
      if (risk > job_.cold_start()) alone.estimate += risk;
      offer(std::move(alone), 1);
    }
    if (!std::has_single_bit(known_) && has_work_to_share(best)) {
      const Team all = worthwhile(known_);
      if (std::popcount(all) > 1) offer(evaluate(all), kWorthwhile);
      const Team calm = all & ~contenders_;
      if (calm != all && std::popcount(calm) > 1) offer(evaluate(calm), kWorthwhile);
    }
    if (!due(retrial, best)) return best;
    retrial.why = Plan::Why::trial;
    return retrial;
  }

  /// However long a launch takes, more devices can only share its kernel and its transfers.
  bool has_work_to_share(const Plan& plan) const {
    if (!std::has_single_bit(plan.team)) return true;
    const DeviceCost& cost = job_.devices[std::countr_zero(plan.team)];
    const Seconds slab = cost.compute * (cost.hoped ? kHope : 1) + cost.upload + cost.download;
    const Seconds work = slab * slabs_ + cost.move * (slabs_ - cost.held);
    return job_.slabs > 1 && std::min(work, plan.estimate) > job_.handoff;
  }

  /// Whether a runner-up has waited long enough to be given another launch.
  bool due(const Plan& plan, const Plan& best) const {
    const Seconds loss =
        std::max(plan.estimate - best.estimate, 0.1 * best.estimate) + job_.cold_start();
    return !job_.data_stays && plan.estimate < 3 * best.estimate && loss < savings(plan.team);
  }

  /// What may be lost on another stint of `team`. It is less for one that has had several.
  Seconds savings(Team team) const {
    const Outcome* outcome = experience_.outcome(job_, team);
    const Seconds clock = latest_ ? latest_->tried_at : 0;
    if (!outcome) return kTrialBudget * clock;
    return kTrialBudget * (clock - outcome->tried_at) / (1 + 2 * outcome->returns);
  }

  /// `team` without the devices that would add too little.
  Team worthwhile(Team team) const {
    PerDevice<Pace> paces(count());
    for (std::size_t d = 0; d < count(); ++d) {
      const DeviceCost& cost = job_.devices[d];
      if (has(team, d)) paces[d] = from_now(steady_pace(cost, job_.slabs), cost);
    }
    const Seconds finish = finish_together(paces, slabs_);
    for (std::size_t d = 0; d < count(); ++d) {
      if (paces[d].slabs_by(finish) < std::max(job_.among_many(kLeastShare) * slabs_, 0.75))
        team &= ~only(d);
    }
    return team;
  }

  Plan evaluate(Team team) const {
    const bool alone = std::has_single_bit(team);
    const Outcome* outcome = experience_.outcome(job_, team);
    Plan plan{.why = alone ? Plan::Why::fastest_alone : Plan::Why::fastest_together, .team = team};
    plan.paces.resize(count());
    PerDevice<Pace> now(count());
    for (std::size_t d = 0; d < count(); ++d) {
      if (!has(team, d)) continue;
      DeviceCost cost = job_.devices[d];
      if (cost.copies && (team & contenders_) != 0) {
        cost.upload *= kCrowding;
        cost.download *= kCrowding;
      }
      Pace& pace = plan.paces[d] = steady_pace(cost, job_.slabs);
      if (!alone) pace.fixed += job_.handoff;
      if (!alone && outcome && outcome->rates[d] > 0) {
        pace.rate = outcome->rates[d] * job_.items / slabs_;
      }
      now[d] = from_now(pace, cost);
    }
    const Seconds steady = finish_together(plan.paces, slabs_);
    const Seconds finish = finish_together(now, slabs_);
    plan.estimate = expected(team, outcome, steady) + finish - steady;
    plan.shares = shares(now, finish, alone ? nullptr : outcome);
    return plan;
  }

  /// What a team should take in the steady state: the model's figure until launches have spoken.
  /// Until they are warm the figure is hopeful, so that a good plan gets its chance, but only one
  /// team at a time may live on hope.
  Seconds expected(Team team, const Outcome* outcome, Seconds modelled) const {
    if (!outcome)
      return std::has_single_bit(team) ? untried_alone(std::countr_zero(team), modelled) : modelled;
    const Stint& stint = outcome->stint;
    if (stint.times.empty()) return modelled;
    const Seconds seen = stint.typical() * job_.items;
    if (stint.warm || (outcome != latest_ && latest_->stint.warming())) return seen;
    const Seconds cold = job_.cold_start() + std::clamp(seen - modelled, 0.1 * seen, 0.4 * seen);
    const Seconds hoped = seen - std::min(cold, 0.75 * seen) / stint.cold;
    const bool cheap =
        stint.is_short && seen - modelled < std::max(2 * job_.cold_start(), modelled);
    return cheap ? std::min(hoped, modelled) : hoped;
  }

  Seconds untried_alone(std::size_t device, Seconds modelled) const {
    const Seconds in_team = experience_.rate_in_a_team(job_, device) * job_.items;
    if (in_team == 0) return modelled;
    // Alone it has all the cores, and the data of a short launch may stay in its caches.
    if (job_.devices[device].contends) return (modelled < 20e-3 ? 0.3 : 0.65) * modelled;
    return modelled < 10 * job_.cold_start() ? modelled : std::max(modelled, in_team / kCrowding);
  }

  /// Shares that finish together, unless those of the last launch are nearly as good.
  PerDevice<Slabs> shares(const PerDevice<Pace>& paces, Seconds finish, const Outcome* last) const {
    PerDevice<double> weights;
    if (last && job_.data_stays) {
      Seconds unchanged = 0;
      for (std::size_t d = 0; d < count(); ++d) {
        weights.push_back(last->shares[d]);
        if (weights[d] > 0) unchanged = std::max(unchanged, paces[d].time(weights[d] * slabs_));
      }
      if (unchanged <= kWorthwhile * finish) return apportion(weights, job_.slabs);
      weights.clear();
    }
    for (const Pace& pace : paces) weights.push_back(pace.slabs_by(finish * (1 + 1e-9)));
    return apportion(weights, job_.slabs);
  }

  /// Gives a device that `plan` leaves out a chance to show what it can do, if that is promising
  /// or cheap. A piece of a short launch would show little but its overhead, so there the device
  /// gets all of it, if that is not too much of a risk.
  void consider_trial(Plan& plan, std::size_t device) const {
    const DeviceCost& cost = job_.devices[device];
    const Guess bounds = guess(job_, device);
    const Pace hopeful = from_now(steady_pace(bounds.hopeful, job_.slabs), cost);
    Pace fearful = steady_pace(bounds.fearful, job_.slabs);
    fearful.fixed += cost.busy + cost.move_setup;
    fearful.held = cost.held;
    fearful.move = 2 * cost.move;  // there and back
    const Seconds sampled_at = cost.known() ? experience_.rates[device].sampled_at : 0;
    const Seconds budget = kTrialBudget * (experience_.spent - sampled_at) - cost.compile;
    const Seconds daring = std::max(2e-3, experience_.spent / 4);
    const bool untried = !cost.known();
    const bool divisible = has_work_to_share(plan) && plan.estimate > 2 * job_.handoff;

    const bool may_stand_in = !cost.late && plan.why != Plan::Why::trial && plan.probes == 0 &&
                              (!divisible || plan.estimate < 3 * job_.cold_start());
    // Otherwise it would lose, however fast its kernel may have become.
    if (may_stand_in &&
        hopeful.fixed + (cost.upload + cost.download) * slabs_ <= 0.9 * plan.estimate) {
      const Seconds delay = fearful.time(slabs_) - plan.estimate;
      const bool promising = untried && hopeful.time(slabs_) < 0.9 * plan.estimate;
      if (promising ? delay <= daring
                    : std::max(delay, plan.estimate) <= std::min(budget, savings(only(device)))) {
        plan = plan_alone(job_, device);
        plan.why = Plan::Why::trial;
        return;
      }
    }
    if (!divisible) return;
    const Seconds delay = std::max(fearful.time(std::max(cost.width, 1.0)) - plan.estimate, 0.0);
    const bool promising = untried && hopeful.slabs_by(plan.estimate) > 0.05 * slabs_;
    // A device that does well on its piece stays in, even where the team is known to be worse.
    const auto affordable = [&] {
      const Seconds loss = delay + job_.cold_start() / 2 + 0.2 * plan.estimate;
      if (loss > budget || untried || cost.late || plan.probes != 0) return loss <= budget;
      return loss + evaluate(plan.team | only(device)).estimate - plan.estimate <= budget;
    };
    if (promising ? delay <= daring : affordable()) {
      plan.team |= only(device);
      plan.probes |= only(device);
    }
  }

  const Job& job_;
  const Experience& experience_;
  const Outcome* latest_;
  double slabs_;
  Team contenders_ = 0;
  Team usable_ = 0;
  Team ready_ = 0;
  Team known_ = 0;
};

}  // namespace

Plan plan_launch(const Job& job, const Experience& experience) {
  return Planner(job, experience).plan();
}

void chain(Job& job) {
  Seconds round_trip = 0;
  for (DeviceCost& cost : job.devices) {
    if (cost.usable) round_trip = std::max(round_trip, cost.latency);
    cost.latency = std::min(cost.latency, cost.piece);
  }
  job.handoff += round_trip;
  job.situation |= 1U << 31;
}

Plan plan_alone(const Job& job, std::size_t device) {
  Plan plan{.team = only(device)};
  plan.paces.resize(job.devices.size());
  plan.shares.resize(job.devices.size());
  plan.shares[device] = job.slabs;
  const Pace pace = steady_pace(guess(job, device).hopeful, job.slabs);
  if (job.devices[device].known()) plan.paces[device] = pace;
  plan.estimate = from_now(pace, job.devices[device]).time(static_cast<double>(job.slabs));
  return plan;
}

}  // namespace yoke::scheduler
