#include "samples/bench/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace samples::bench {
namespace {

/// Gives `device` ever more of the work, at the cost of those in `base`. Returns mixes by share.
std::map<double, Mix> add_device(const Mix& base, std::size_t device, double alone,
                                 const std::function<double(const Mix&)>& time) {
  std::map<double, Mix> tried;
  double best_share = 0, best = HUGE_VAL;
  const auto measure = [&](double share) {
    Mix mix = base;
    for (double& other : mix.shares) other *= 1 - share;
    mix.shares[device] = share;
    mix.seconds = time(mix);
    tried[share] = mix;
    if (mix.seconds < best) std::tie(best_share, best) = std::pair(share, mix.seconds);
    return mix.seconds;
  };

  // Steps are in odds, which suit a share of 1/800 as well as one of 1/2. Where the work is
  // uneven, the best share can be many times the fair one.
  const double fair = base.seconds / alone;
  double step = 1.5;
  for (double odds = fair / (step * step * step); odds < 8; odds *= step) {
    const double seconds = measure(odds / (1 + odds));
    if (odds > 0.99 * fair && seconds > 1.2 * std::min(best, base.seconds)) break;
  }
  // Where no mix comes near the devices without this one, a finer one will not either.
  for (int round = 0; round < 2 && best < 1.1 * base.seconds; ++round) {
    step = std::sqrt(step);
    const double odds = best_share / (1 - best_share);
    for (const double near : {odds / step, odds * step}) measure(near / (1 + near));
  }
  return tried;
}

}  // namespace

std::string Mix::policy() const {
  std::string text;
  for (const double share : shares) {
    text += (text.empty() ? "shares:" : ",") + std::to_string(std::lround(std::ceil(1e5 * share)));
  }
  return text;
}

std::vector<Mix> sweep(const std::vector<double>& alone,
                       const std::function<double(const Mix&)>& time) {
  std::vector<std::size_t> order(alone.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t device) { return alone[device]; });

  Mix best{std::vector<double>(alone.size()), alone[order[0]]};
  best.shares[order[0]] = 1;
  std::vector<Mix> mixes;
  for (std::size_t rank = 1; rank < order.size() && std::isfinite(alone[order[rank]]); ++rank) {
    for (const auto& [share, mix] : add_device(best, order[rank], alone[order[rank]], time)) {
      mixes.push_back(mix);
      if (mix.seconds < best.seconds) best = mix;
    }
  }
  std::ranges::sort(mixes, {}, &Mix::seconds);
  return mixes;
}

}  // namespace samples::bench
