#include "kernels/evaluation/communication.hpp"

#include <fmt/core.h>

#include "kernels/evaluation/merge_rules.hpp"
#include "kernels/evaluation/spans.hpp"

namespace yoke::kernels {

using scheduler::Groups;
using scheduler::Region;

namespace {

/// The helper follows what ends a loop through one argument at a time. Where two overlap, any read
/// could feed the loop's exit.
std::string loop_fed_by_alias(const std::vector<Touch>& touches) {
  for (const Touch& read : touches) {
    if (!read.access->steers_loop) continue;
    if (std::ranges::any_of(touches, [&](const Touch& write) {
          return write.access->writes() && write.binding != read.binding &&
                 write.binding->allocation == read.binding->allocation &&
                 write.region.intersects(read.region);
        })) {
      return fmt::format("a loop that may wait ({})", read.access->where);
    }
  }
  return {};
}

}  // namespace

Communication::Communication(const Launch& launch, const std::vector<Touch>& whole,
                             const std::vector<Travel>& travel)
    : launch_(launch), travel_(travel) {
  for (const KernelSummary* kernel : launch.variants) {
    if (synchronises_.empty()) synchronises_ = kernel->accesses->synchronises;
  }
  if (synchronises_.empty()) synchronises_ = loop_fed_by_alias(whole);
  std::vector<Region> written(travel.size());
  for (const Touch& touch : whole) {
    if (speaks(touch)) widen(written[touch.binding->allocation], touch.region);
  }
  possible_ = std::ranges::any_of(whole, [&](const Touch& touch) {
    return listens(touch) && touch.region.intersects(written[touch.binding->allocation]);
  });
}

bool Communication::listens(const Touch& touch) const {
  return touch.access->reads() && (!synchronises_.empty() || touch.access->steers_loop) &&
         !is_combined(touch, travel_[touch.binding->allocation].rules);
}

bool Communication::speaks(const Touch& touch) const {
  return touch.access->writes() && !is_combined(touch, travel_[touch.binding->allocation].rules);
}

std::string Communication::describe(const Touch& listener) const {
  const Access& access = *listener.access;
  const std::string& name = listener.parameter->name;
  if (access.kind == Access::Kind::exchange) {
    return fmt::format("{}: an atomic on '{}' exchanges values with other work-groups",
                       access.where, name);
  }
  if (access.kind == Access::Kind::accumulate) {
    return fmt::format("{}: an atomic on '{}' may share its bytes with another kind of access",
                       access.where, name);
  }
  if (access.steers_loop) {
    return fmt::format("{}: a loop may wait for what another work-group writes to '{}'",
                       access.where, name);
  }
  return fmt::format("{}: may read what another work-group writes to '{}', in a kernel with {}",
                     access.where, name, synchronises_);
}

std::string Communication::between_slabs(unsigned dimension, Groups granule) const {
  const Groups groups = launch_.grid.groups(dimension);
  std::vector<std::vector<Touch>> slabs;
  for (const scheduler::Span& span : even_spans(groups, granule, groups)) {
    slabs.push_back(launch_.touches(launch_.grid.slab(dimension, span)));
  }
  // Each slab against all those before it, and then against all those after it.
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<Region> written(travel_.size());
    for (const std::vector<Touch>& slab : slabs) {
      for (const Touch& touch : slab) {
        if (listens(touch) && touch.region.intersects(written[touch.binding->allocation])) {
          return describe(touch);
        }
      }
      for (const Touch& touch : slab) {
        if (speaks(touch)) widen(written[touch.binding->allocation], touch.region);
      }
    }
    std::ranges::reverse(slabs);
  }
  return {};
}

}  // namespace yoke::kernels
