#include "scheduler/profile.hpp"

#include <cmath>
#include <numeric>
#include <vector>

namespace yoke::scheduler {
namespace {

constexpr auto kParts = static_cast<double>(Profile::kParts);

/// Calls `function(part, length)` for each part that [begin, end) overlaps.
template <class Function>
void each_part(double begin, double end, Function function) {
  for (auto part = static_cast<std::size_t>(begin * kParts); part < Profile::kParts; ++part) {
    const auto at = static_cast<double>(part);
    if (at >= end * kParts) break;
    function(part, std::min(end, (at + 1) / kParts) - std::max(begin, at / kParts));
  }
}

/// Each sample's time over what the profile and its device's overall speed predict.
std::vector<double> ratios(const Profile& profile, std::span<const Profile::Sample> samples,
                           std::size_t devices) {
  std::vector<double> time(devices), work(devices), result;
  for (const Profile::Sample& sample : samples) {
    time[sample.device] += sample.time;
    work[sample.device] += result.emplace_back(profile.work(sample.begin, sample.end));
  }
  for (std::size_t i = 0; i < samples.size(); ++i) {
    result[i] = samples[i].time / (result[i] * time[samples[i].device] / work[samples[i].device]);
  }
  return result;
}

}  // namespace

double Profile::work(double begin, double end) const {
  double total = 0;
  each_part(begin, end, [&](std::size_t part, double length) { total += weights[part] * length; });
  return total;
}

double Profile::place(double work) const {
  double left = work * kParts;
  for (std::size_t part = 0; part < weights.size(); left -= weights[part++]) {
    if (left < weights[part]) return (static_cast<double>(part) + left / weights[part]) / kParts;
  }
  return 1;
}

double Profile::weight(Span span, std::uint64_t slabs) const {
  const double begin = static_cast<double>(span.begin) / static_cast<double>(slabs);
  const double end = static_cast<double>(span.end) / static_cast<double>(slabs);
  return end > begin ? work(begin, end) / (end - begin) : 1;
}

// Speeds and weights are fitted in turn: each part is scaled by the mean ratio of its samples.
void Profile::refit(std::span<const Sample> samples, std::size_t devices) {
  constexpr double kNoise = 0.1;
  constexpr int kRounds = 40;
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<double> ratio = ratios(*this, samples, devices);
    std::array<double, Profile::kParts> scaled{}, covered{};
    double misfit = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      each_part(samples[i].begin, samples[i].end, [&](std::size_t part, double length) {
        scaled[part] += ratio[i] * length;
        covered[part] += length;
      });
    }
    std::array<double, Profile::kParts> next = weights;
    for (std::size_t part = 0; part < next.size(); ++part) {
      if (covered[part] > 0)
        next[part] = std::max(weights[part] * scaled[part] / covered[part], 1e-3);
      misfit += std::abs(next[part] - weights[part]) / kParts;
    }
    if (misfit < (round == 0 ? kNoise : kNoise / 50)) return;
    const double mean = std::accumulate(next.begin(), next.end(), 0.0) / kParts;
    for (std::size_t part = 0; part < next.size(); ++part) weights[part] = next[part] / mean;
  }
}

}  // namespace yoke::scheduler
