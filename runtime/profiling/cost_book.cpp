#include "runtime/profiling/cost_book.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace yoke::scheduler {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stint, is_short, cold, warm, times)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, stint, returns, rates, shares, tried_at)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelRate, compute, sampled_at, sure)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile, weights)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Experience, rates, profile, outcomes, spent)
}  // namespace yoke::scheduler

namespace yoke::core {
namespace {

using scheduler::Experience;

bool plausible(double value) { return value == 0 || (value > 1e-30 && value < 1e12); }

bool plausible(const Experience& experience, std::size_t devices) {
  const auto all = [&](const std::vector<double>& values) {
    return values.size() == devices &&
           std::ranges::all_of(values, [](double v) { return plausible(v); });
  };
  return experience.rates.size() == devices && plausible(experience.spent) &&
         std::ranges::all_of(experience.profile.weights,
                             [](double w) { return w > 1e-6 && w < 1e3; }) &&
         std::ranges::all_of(experience.rates,
                             [](const auto& rate) {
                               return plausible(rate.compute) && plausible(rate.sampled_at);
                             }) &&
         std::ranges::all_of(experience.outcomes, [&](const auto& entry) {
           const scheduler::Outcome& outcome = entry.second;
           const scheduler::Stint& stint = outcome.stint;
           return (stint.cold > 0) != stint.times.empty() && (stint.cold > 0 || !stint.warm) &&
                  stint.cold < 8 && outcome.returns < 8 &&
                  std::ranges::all_of(stint.times, [](double t) { return plausible(t); }) &&
                  plausible(outcome.tried_at) && all(outcome.rates) && all(outcome.shares) &&
                  std::ranges::max(outcome.shares) > 0;
         });
}

}  // namespace

Experience& History::at(double items, bool native) {
  const int size = std::ilogb(items) + (native ? 100 : 0);
  const auto [place, is_new] = experiences.try_emplace(size);
  for (const int step : {-1, 1, -2, 2}) {
    const auto near = experiences.find(size + step);
    if (!is_new || near == experiences.end() || !place->second.rates.empty()) continue;
    for (const scheduler::KernelRate& rate : near->second.rates)
      place->second.rates.push_back({rate.compute, 0, rate.sure});
  }
  return place->second;
}

std::string encode(const History::Experiences& experiences) {
  return nlohmann::json(experiences).dump();
}

History::Experiences decode_experiences(std::string_view bytes, std::size_t devices) {
  try {
    auto experiences = nlohmann::json::parse(bytes).get<History::Experiences>();
    std::erase_if(experiences,
                  [&](const auto& entry) { return !plausible(entry.second, devices); });
    return experiences;
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

std::shared_ptr<History> CostBook::history(const std::string& program_digest,
                                           const std::string& kernel) {
  constexpr std::size_t kMostKept = 1024;
  const std::string key = DiskCache::key({"costs 2", machine_, program_digest, kernel});
  const std::lock_guard lock(mutex_);
  if (const auto known = histories_.find(key); known != histories_.end()) return known->second;
  if (histories_.size() % kMostKept == kMostKept - 1) {
    std::erase_if(histories_, [&](const auto& entry) {
      save(entry.first, *entry.second);
      return entry.second.use_count() == 1;
    });
  }
  auto history = std::make_shared<History>();
  if (const auto saved = cache_.get(key))
    history->experiences = decode_experiences(*saved, devices_);
  return histories_[key] = history;
}

void CostBook::save(const std::string& key, History& history) const {
  std::unique_lock lock(history.mutex);
  if (!std::exchange(history.changed, false)) return;
  const std::string bytes = encode(history.experiences);
  lock.unlock();
  cache_.put(key, bytes);
}

void CostBook::save() {
  const std::lock_guard lock(mutex_);
  for (const auto& [key, history] : histories_) save(key, *history);
}

}  // namespace yoke::core
