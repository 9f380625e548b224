#include "scheduler/pace.hpp"

#include <cmath>

namespace yoke::scheduler {
namespace {

Seconds slowest_stage(const DeviceCost& cost) {
  return std::max({cost.compute, cost.upload, cost.download});
}

/// The stages that a pipeline hides, except in its first and last piece.
Seconds hidden_stages(const DeviceCost& cost) {
  return cost.compute + cost.upload + cost.download - slowest_stage(cost);
}

}  // namespace

double Pace::slabs_by(Seconds deadline) const {
  const Seconds left = deadline - fixed;
  if (!(left >= least)) return 0;
  const double unmoved = left / rate;
  if (unmoved <= held || move == 0) return unmoved;
  return std::min((left + move * held) / (rate + move), held + (left - least) / move);
}

Slabs pipeline_piece(const DeviceCost& cost, Slabs slabs) {
  const auto total = static_cast<double>(slabs);
  double size = total;
  if (cost.upload + cost.download > 0) {
    // k pieces cost k overheads and leave 1/k of the hidden stages exposed.
    const double pieces = std::sqrt(hidden_stages(cost) * total / std::max(cost.piece, 1e-7));
    if (pieces >= 2) size = total / std::floor(pieces);
    size = std::min(size, static_cast<double>(cost.largest_transfer));
    // Each piece ends in a part-filled device, which matters as far as the kernel sets the pace.
    if (cost.known()) size = std::max(size, 8 * cost.width * cost.compute / slowest_stage(cost));
  }
  const Slabs rounded = size >= total ? slabs : static_cast<Slabs>(std::ceil(size));
  return std::clamp<Slabs>(rounded, 1, cost.largest_piece);
}

Pace steady_pace(const DeviceCost& cost, Slabs slabs) {
  const Slabs size = pipeline_piece(cost, slabs);
  const auto piece = static_cast<double>(size);
  Pace pace{.fixed = cost.latency + cost.setup, .least = cost.compute * cost.width};
  if (size < slabs) {
    pace.fixed += hidden_stages(cost) * piece;
    pace.rate = slowest_stage(cost) + cost.piece / piece;
  } else {
    pace.rate = cost.compute + cost.upload + cost.download;
  }
  pace.rate = std::max(pace.rate, 1e-18);
  return pace;
}

Seconds finish_together(std::span<const Pace> paces, double slabs) {
  Seconds late = kNever;
  int members = 0;
  for (const Pace& pace : paces) {
    late = std::min(late, pace.time(slabs));
    members += pace.takes_part();
  }
  if (members < 2) return late;
  Seconds early = 0;
  for (int step = 0; step < 20; ++step) {
    const Seconds middle = (early + late) / 2;
    double done = 0;
    for (const Pace& pace : paces) done += pace.slabs_by(middle);
    (done >= slabs ? late : early) = middle;
  }
  return late;
}

Guess guess(const Job& job, std::size_t device) {
  // Measured speeds lie within about these factors of what the devices' properties suggest.
  constexpr double kFaster = 4;
  constexpr double kSlower = 10;
  // With nothing measured, a kernel is taken to be of middling weight.
  constexpr double kOperationsPerItem = 1000;

  Guess result{job.devices[device], job.devices[device]};
  if (result.hopeful.known()) return result;
  double operations = kNever;
  for (const DeviceCost& other : job.devices) {
    if (other.known()) operations = std::min(operations, other.compute * other.peak);
  }
  if (operations == kNever) operations = kOperationsPerItem * job.items / double(job.slabs);
  result.hopeful.compute = operations / result.hopeful.peak / kFaster;
  result.fearful.compute = operations / result.fearful.peak * kSlower;
  return result;
}

}  // namespace yoke::scheduler
