#include "scheduler/simulator.hpp"

#include <bit>
#include <numeric>
#include <queue>
#include <stdexcept>
#include <utility>

#include "scheduler/dispatcher.hpp"
#include "scheduler/planner.hpp"

namespace yoke::scheduler {
namespace {

struct Landing {
  Seconds time;
  std::size_t device;
  Span piece;
  Seconds kernel;

  bool operator>(const Landing& other) const { return time > other.time; }
};

/// When each stage of a device's pipeline is next free.
struct Pipeline {
  Seconds upload = 0;
  Seconds compute = 0;
  Seconds download = 0;
  bool started = false;
};

PerDevice<Pace> true_paces(const Job& job) {
  PerDevice<Pace> paces;
  for (const DeviceCost& cost : job.devices) paces.push_back(steady_pace(cost, job.slabs));
  return paces;
}

}  // namespace

double Simulator::jitter() {
  return 1 + scenario.noise * (static_cast<double>(random_()) / (std::mt19937::max() / 2.0) - 1);
}

double Simulator::work(Span span) const {
  const std::vector<double>& weights = scenario.weights;
  if (weights.empty()) return static_cast<double>(span.size());
  const double part = static_cast<double>(scenario.job.slabs) / static_cast<double>(weights.size());
  double total = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double begin = std::max(static_cast<double>(span.begin), part * static_cast<double>(i));
    const double end = std::min(static_cast<double>(span.end), part * static_cast<double>(i + 1));
    total += weights[i] * std::max(end - begin, 0.0);
  }
  return total * static_cast<double>(weights.size()) /
         std::accumulate(weights.begin(), weights.end(), 0.0);
}

Simulated Simulator::run(const Job& job, Plan plan, const PolicyChoice& policy) {
  Dispatcher dispatcher(job, make_policy(policy, job, plan));
  Simulated result{.plan = std::move(plan),
                   .usage = {},
                   .pieces = PerDevice<std::vector<Span>>(job.devices.size())};
  std::vector<Pipeline> pipelines(job.devices.size());
  std::priority_queue<Landing, std::vector<Landing>, std::greater<>> landings;
  Seconds now = std::has_single_bit(result.plan.team) ? 0 : job.handoff;

  const auto issue = [&](std::size_t d, Span piece) {
    const DeviceCost& cost = scenario.job.devices[d];
    Pipeline& stage = pipelines[d];
    const auto slabs = static_cast<double>(piece.size());
    const Seconds setup = std::exchange(stage.started, true) ? 0 : cost.busy + cost.setup;
    stage.upload = std::max(stage.upload, now + std::max(cost.latency - cost.piece, 0.0)) + setup +
                   cost.upload * slabs * jitter();
    const Seconds start = std::max(stage.compute, stage.upload) + cost.piece;
    Seconds kernel = cost.compute * work(piece) * std::max(cost.width / slabs, 1.0) * jitter();
    for (const Scenario::Slowdown& slowdown : scenario.slowdowns) {
      if (slowdown.device == d)
        kernel += (slowdown.factor - 1) * std::clamp(start + kernel - slowdown.time, 0.0, kernel);
    }
    stage.compute = start + kernel;
    stage.download = std::max(stage.download, stage.compute) + cost.download * slabs * jitter();
    landings.push({stage.download, d, piece, kernel});
    result.pieces[d].push_back(piece);
  };
  while (!dispatcher.complete()) {
    // A device that turns work down may change what the others want, so all ask twice.
    for (int round = 0; round < 2; ++round) {
      for (std::size_t d = 0; d < job.devices.size(); ++d) {
        if (!has(result.plan.team, d)) continue;
        for (Span piece; !(piece = dispatcher.next(d, now)).empty();) issue(d, piece);
      }
    }
    if (landings.empty()) throw std::logic_error("no device takes the remaining slabs");
    const Landing landing = landings.top();
    landings.pop();
    now = landing.time;
    dispatcher.finished(landing.device, landing.piece, {now, landing.kernel});
  }
  result.duration = now;
  result.usage = dispatcher.usage();
  return result;
}

Simulated Simulator::launch(const PolicyChoice& policy) {
  Job job = scenario.job;
  for (DeviceCost& cost : job.devices) {
    cost.compute = 0;
    for (Seconds* link : {&cost.setup, &cost.upload, &cost.download}) *link *= scenario.link_error;
  }
  experience_.inform(job);
  Plan plan = policy.kind == PolicyChoice::Kind::adaptive ? plan_launch(job, experience_)
                                                          : plan_fixed(policy, job, ~Team{0});
  Simulated result = run(job, std::move(plan), policy);
  experience_.learn(job, result.plan, result.usage, result.duration);
  return result;
}

Seconds Simulator::best_alone() const {
  Seconds best = kNever;
  for (std::size_t d = 0; d < scenario.job.devices.size(); ++d) {
    Simulator quiet(scenario, 0);
    quiet.scenario.noise = 0;
    best = std::min(best, quiet.run(scenario.job, plan_alone(scenario.job, d), {}).duration);
  }
  return best;
}

Seconds Simulator::clairvoyant() const {
  PerDevice<Pace> paces = true_paces(scenario.job);
  for (Pace& pace : paces) pace.fixed += scenario.job.handoff;
  return std::min(finish_together(paces, static_cast<double>(scenario.job.slabs)), best_alone());
}

}  // namespace yoke::scheduler
