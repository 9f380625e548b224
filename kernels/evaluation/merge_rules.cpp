#include "kernels/evaluation/merge_rules.hpp"

#include <numeric>

namespace yoke::kernels {
namespace {

using scheduler::Bytes;
using scheduler::Combine;
using scheduler::MergeRule;
using scheduler::Region;

MergeRule rule_of(const Touch& touch) {
  const Access& access = *touch.access;
  Bytes width = access.width;
  if (width == 0) {
    const ImageShape image = touch.binding->image.value_or(ImageShape{.pixel_bytes = 1});
    width = std::gcd(std::gcd(image.pixel_bytes, 8), std::gcd(image.row_pitch, image.slice_pitch));
  }
  return {touch.region, access.kind == Access::Kind::accumulate ? access.combine : Combine::store,
          width, (touch.binding->offset + touch.binding->pointer) % width};
}

bool same_elements(const MergeRule& a, const MergeRule& b) {
  return a.combine == b.combine && a.width == b.width && a.origin == b.origin;
}

/// Joins one pair of rules that are alike or overlap, if there is one. Different writes to the same
/// bytes become stores of the widest element that each of them changes whole.
bool join_a_pair(std::vector<MergeRule>& rules) {
  for (auto a = rules.begin(); a != rules.end(); ++a) {
    for (auto b = a + 1; b != rules.end(); ++b) {
      if (!same_elements(*a, *b)) {
        if (!a->region.intersects(b->region)) continue;
        a->combine = Combine::store;
        a->width = std::gcd(std::gcd(a->width, b->width), a->origin - b->origin);
        a->origin %= a->width;
      }
      widen(a->region, b->region);
      rules.erase(b);
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<MergeRule> merge_rules(const std::vector<Touch>& touches, int allocation,
                                   const Region& written) {
  if (written.empty()) return {};
  std::vector<MergeRule> rules;
  Region read;
  for (const Touch& touch : touches) {
    if (touch.binding->allocation != allocation) continue;
    if (!touch.access->writes()) {
      widen(read, touch.region);
      continue;
    }
    MergeRule rule = rule_of(touch);
    const auto alike = std::ranges::find_if(
        rules, [&](const MergeRule& other) { return same_elements(rule, other); });
    if (alike == rules.end()) {
      rules.push_back(std::move(rule));
    } else {
      widen(alike->region, rule.region);
    }
  }
  while (join_a_pair(rules)) {
  }
  for (MergeRule& rule : rules) {
    if (rule.combine != Combine::store && rule.region.intersects(read)) {
      rule.combine = Combine::store;
    }
  }
  // What is left of `written` are filled gaps, which nothing changes.
  if (rules.size() == 1 && (rules.front().combine == Combine::store || !written.intersects(read))) {
    rules.front().region = written;
    return rules;
  }
  Region gaps = written;
  for (MergeRule& rule : rules) {
    rule.region &= written;
    gaps -= rule.region;
  }
  if (!gaps.empty()) rules.push_back({.region = gaps});
  return rules;
}

bool is_combined(const Touch& touch, const std::vector<MergeRule>& rules) {
  if (touch.access->kind != Access::Kind::accumulate) return false;
  // Touches that are alike share one rule, so they are all combined or none is.
  const MergeRule own = rule_of(touch);
  return std::ranges::any_of(rules,
                             [&](const MergeRule& rule) { return same_elements(own, rule); });
}

}  // namespace yoke::kernels
