#include "scheduler/plan.hpp"

#include <cmath>
#include <numeric>

namespace yoke::scheduler {

PerDevice<Slabs> apportion(const PerDevice<double>& weights, Slabs slabs) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  PerDevice<Slabs> shares;
  double so_far = 0;
  Slabs given = 0;
  for (const double weight : weights) {
    so_far += weight;
    const double cut = std::round(so_far / total * static_cast<double>(slabs));
    const Slabs end = so_far >= total ? slabs : std::min(static_cast<Slabs>(cut), slabs);
    shares.push_back(end - given);
    given = end;
  }
  return shares;
}

}  // namespace yoke::scheduler
