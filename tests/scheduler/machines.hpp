// Imagined machines for the simulator.
#pragma once

#include <cmath>

#include "scheduler/simulator.hpp"

namespace machines {

using namespace yoke::scheduler;

/// A device in host memory that would take `alone` for all of `slabs`.
inline DeviceCost device(Seconds alone, Slabs slabs) {
  return {.peak = 1000 * 256 * static_cast<double>(slabs) / alone,
          .latency = 20e-6,
          .piece = 5e-6,
          .compute = alone / static_cast<double>(slabs)};
}

/// The same behind a link that would take `transfer` each way.
inline DeviceCost linked(Seconds alone, Seconds transfer, Slabs slabs) {
  DeviceCost cost = device(alone, slabs);
  cost.upload = cost.download = transfer / static_cast<double>(slabs);
  cost.largest_transfer = std::max<Slabs>(slabs / 128, 1);
  return cost;
}

inline Scenario scenario(Slabs slabs, PerDevice<DeviceCost> devices) {
  return {{.slabs = slabs,
           .items = 256.0 * static_cast<double>(slabs),
           .handoff = 40e-6,
           .devices = std::move(devices)}};
}

/// 2 to 16 devices whose speeds differ up to 1000 times, with properties that mislead by up to 3
/// times, slow links, replicated inputs, noise and uneven work.
inline Scenario random_scenario(unsigned seed) {
  std::mt19937 engine(seed);
  const auto unit = [&] { return static_cast<double>(engine()) / std::mt19937::max(); };
  const auto between = [&](double low, double high) { return low * std::pow(high / low, unit()); };
  const auto slabs = static_cast<Slabs>(between(1 << 13, 1 << 20));
  const Seconds fastest = between(2e-3, 2);
  const double spread = between(1, 1000);
  Scenario result = scenario(slabs, {});
  for (unsigned d = 0, count = 2 + engine() % 15; d < count; ++d) {
    const Seconds alone = fastest * (d == 0 ? 1 : between(1, spread));
    DeviceCost cost =
        unit() < 0.3 ? device(alone, slabs) : linked(alone, fastest * between(0.02, 20), slabs);
    cost.peak *= between(1 / 3.0, 3);
    cost.latency = between(10e-6, 200e-6);
    cost.piece = cost.latency / 4;
    cost.width = std::floor(between(1, 32));
    if (unit() < 0.3) cost.setup = cost.upload * static_cast<double>(slabs) * between(0.001, 0.05);
    result.job.devices.insert(result.job.devices.begin() + engine() % (d + 1), cost);
  }
  result.noise = 0.1 * unit();
  result.link_error = between(0.7, 1.4);
  const double kind = unit();
  const double peak = between(2, 30);
  const double centre = unit();
  for (int i = 0; kind < 0.5 && i < 64; ++i) {
    const double at = i / 63.0;
    // A hill as in a fractal, a ramp as in a triangular matrix, or rows of any length.
    result.weights.push_back(kind < 0.2 ? 1 + peak * std::exp(-40 * (at - centre) * (at - centre))
                             : kind < 0.35 ? 1 + peak * (centre < 0.5 ? at : 1 - at)
                                           : between(1, 4));
  }
  return result;
}

}  // namespace machines
