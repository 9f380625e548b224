#include "kernels/evaluation/verdict.hpp"

#include <fmt/core.h>

#include <bit>

#include "kernels/evaluation/communication.hpp"
#include "kernels/evaluation/merge_rules.hpp"
#include "kernels/evaluation/spans.hpp"

namespace yoke::kernels {
namespace {

using scheduler::Box;
using scheduler::Bytes;
using scheduler::Groups;
using scheduler::Region;

constexpr Groups kSamplePieces = 4;
/// Proving that groups cannot talk takes an evaluation for each granule.
constexpr Groups kMaxProvedSlabs = 64;

/// A trial split along one dimension.
struct Trial {
  unsigned dimension = 0;
  Groups granule = 1;
  std::vector<Box> pieces;
  /// By allocation: what several pieces write.
  std::vector<Region> shared_writes;
  double cost = 0;
};

/// In bytes: each row of a rectangular copy costs about as much as moving a few hundred.
double transfer_cost(const Region& region) {
  constexpr double kRowCost = 256;
  auto cost = static_cast<double>(region.bytes());
  if (region.solid()) return cost;
  for (const scheduler::Rect& rect : region.rects()) {
    cost += kRowCost * static_cast<double>(rect.rows - 1);
  }
  return cost;
}

Trial try_split(const LaunchModel& model, unsigned dimension, Groups granule) {
  // A merge needs a snapshot, a preload and a comparison.
  constexpr double kMergeCost = 4;
  const Groups groups = model.grid().groups(dimension);
  const Groups slabs = (groups + granule - 1) / granule;
  Trial trial{dimension, granule, {}, std::vector<Region>(model.whole().size()), 1};
  std::vector<Region> written(model.whole().size());
  for (const scheduler::Span& span : even_spans(groups, granule, kSamplePieces)) {
    trial.pieces.push_back(model.grid().slab(dimension, span));
    const Footprints piece = model.footprints(trial.pieces.back());
    for (std::size_t a = 0; a < piece.size(); ++a) {
      const Region shared = piece[a].write & written[a];
      trial.cost += transfer_cost(piece[a].read) + transfer_cost(piece[a].write) +
                    kMergeCost * static_cast<double>(shared.bytes());
      widen(trial.shared_writes[a], shared);
      widen(written[a], piece[a].write);
    }
  }
  // Few slabs replicate less in this trial, but cannot be shared out evenly or pipelined.
  trial.cost *= static_cast<double>(kSamplePieces) / static_cast<double>(trial.pieces.size()) *
                (1 + static_cast<double>(kSamplePieces) / static_cast<double>(slabs));
  return trial;
}

/// The dimensions that have several groups, cheapest first.
std::vector<Trial> ranked_trials(const LaunchModel& model, bool needs_proof) {
  std::vector<Trial> trials;
  for (unsigned dimension = 3; dimension-- > 0;) {
    const Groups groups = model.grid().groups(dimension);
    if (groups == 1 && (dimension > 0 || !trials.empty())) continue;
    const Groups granule = needs_proof ? std::bit_ceil((groups - 1) / kMaxProvedSlabs + 1) : 1;
    trials.push_back(try_split(model, dimension, granule));
  }
  std::ranges::stable_sort(trials, {}, &Trial::cost);
  return trials;
}

/// The access with the most bytes in `region`; of equals, one that depends on data.
std::string blame(const std::vector<Touch>& touches, int allocation, const Region& region,
                  bool writing) {
  const Touch* worst = nullptr;
  std::pair<Bytes, bool> highest{0, true};
  for (const Touch& touch : touches) {
    if (touch.binding->allocation != allocation || touch.access->writes() != writing) continue;
    const std::pair weight{(touch.region & region).bytes(), touch.access->data_dependent};
    if (weight > highest) {
      highest = weight;
      worst = &touch;
    }
  }
  if (worst == nullptr) return {};
  const Access& access = *worst->access;
  const char* verb = !writing                             ? "reads"
                     : access.kind == Access::Kind::write ? "writes"
                                                          : "atomically updates";
  return fmt::format(
      "{}: {} '{}' {}", access.where, verb, worst->parameter->name,
      access.data_dependent ? "at an index that depends on data" : "where other pieces may too");
}

void describe_travel(const Launch& launch, const LaunchModel& model, const Trial& trial,
                     std::vector<Travel>& travel) {
  const Groups groups = launch.grid.groups(trial.dimension);
  const auto smallest_at = [&](Groups group) {
    const Groups begin = group / trial.granule * trial.granule;
    return launch.grid.slab(trial.dimension, {begin, std::min(begin + trial.granule, groups)});
  };
  // Not the last group, which may be all padding.
  const Footprints first = model.footprints(smallest_at(0));
  const Footprints later = model.footprints(smallest_at(groups - 1 - (groups - 1) / 4));
  std::vector<Touch> touches;
  const auto cause = [&](std::size_t allocation, const Region& region, bool writing) {
    if (touches.empty()) touches = launch.touches(trial.pieces[trial.pieces.size() / 2]);
    return blame(touches, static_cast<int>(allocation), region, writing);
  };
  for (std::size_t a = 0; a < travel.size(); ++a) {
    const Region common = groups > trial.granule ? first[a].read & later[a].read : Region();
    travel[a].replicated_bytes = common.bytes();
    travel[a].merged_bytes = trial.shared_writes[a].bytes();
    if (travel[a].merged_bytes > 0) {
      const bool stores = std::ranges::any_of(travel[a].rules, [&](const auto& rule) {
        return rule.combine == scheduler::Combine::store &&
               rule.region.contains(trial.shared_writes[a]);
      });
      const bool atomics = std::ranges::any_of(travel[a].rules, [](const auto& rule) {
        return rule.combine != scheduler::Combine::store;
      });
      travel[a].kind = atomics && !stores ? Travel::Kind::combined : Travel::Kind::merged;
      travel[a].cause = cause(a, trial.shared_writes[a], true);
    } else if (2 * common.bytes() > model.whole()[a].read.bytes()) {
      travel[a].kind = Travel::Kind::replicated;
      travel[a].cause = cause(a, common, false);
    }
  }
}

}  // namespace

Verdict reach_verdict(const Launch& launch, const LaunchModel& model) {
  Verdict verdict;
  for (const scheduler::Footprint& footprint : model.whole()) {
    const bool touched = !footprint.read.empty() || !footprint.write.empty();
    verdict.travel.emplace_back().kind =
        touched ? Travel::Kind::partitioned : Travel::Kind::untouched;
  }
  for (const KernelSummary* kernel : launch.variants) {
    if (kernel->accesses && kernel->accesses->whole_because.empty()) continue;
    verdict.whole_because =
        kernel->accesses ? kernel->accesses->whole_because : kernel->unknown_because;
    if (verdict.whole_because.empty()) verdict.whole_because = "the kernel was not analysed";
    return verdict;
  }

  const std::vector<Touch> whole = launch.touches(launch.grid.whole());
  for (std::size_t a = 0; a < verdict.travel.size(); ++a) {
    verdict.travel[a].rules = merge_rules(whole, static_cast<int>(a), model.whole()[a].write);
  }
  const Communication communication(launch, whole, verdict.travel);
  for (const Trial& trial : ranked_trials(model, communication.possible())) {
    const std::string talk =
        communication.possible() ? communication.between_slabs(trial.dimension, trial.granule) : "";
    if (talk.empty()) {
      verdict.whole_because.clear();
      verdict.dimension = trial.dimension;
      verdict.granule = trial.granule;
      describe_travel(launch, model, trial, verdict.travel);
      break;
    }
    if (verdict.whole_because.empty()) verdict.whole_because = talk;
  }
  return verdict;
}

}  // namespace yoke::kernels
