// Runs the planner and the policies on imagined machines, in virtual time.
#pragma once

#include <random>

#include "scheduler/experience.hpp"
#include "scheduler/policy.hpp"

namespace yoke::scheduler {

/// Times are true, and hidden from the scheduler where the runtime could not know them.
struct Scenario {
  /// Each device's `compute` is its time for a slab of average weight.
  Job job;
  /// The relative work in equal parts of the range; empty if it is even.
  std::vector<double> weights{};
  /// Each step takes up to this part more or less than it should.
  double noise = 0;
  /// The links as the scheduler believes them to be, over what they are.
  double link_error = 1;

  /// From `time` into each launch on, a device's kernel takes `factor` times as long.
  struct Slowdown {
    std::size_t device;
    Seconds time;
    double factor;
  };
  std::vector<Slowdown> slowdowns{};
};

struct Simulated {
  Seconds duration = 0;
  Plan plan;
  PerDevice<Usage> usage;
  /// By device, in order.
  PerDevice<std::vector<Span>> pieces;
};

/// One kernel on one machine, launched again and again. What is learned carries over.
class Simulator {
 public:
  Simulator(Scenario initial, unsigned seed) : scenario(std::move(initial)), random_(seed) {}

  /// May be changed between launches.
  Scenario scenario;

  Simulated launch(const PolicyChoice& policy = {});

  /// The time of the best device alone, and of a schedule that knows all times in advance, pays
  /// the same transfers, and divides the work as finely as it likes.
  Seconds best_alone() const;
  Seconds clairvoyant() const;

 private:
  /// The work in `span`, in slabs of average weight.
  double work(Span span) const;
  Simulated run(const Job& job, Plan plan, const PolicyChoice& policy);
  double jitter();

  Experience experience_;
  std::mt19937 random_;
};

}  // namespace yoke::scheduler
