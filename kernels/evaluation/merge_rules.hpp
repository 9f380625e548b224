#pragma once

#include "kernels/evaluation/launch.hpp"

namespace yoke::kernels {

/// Disjoint rules that cover `written`, from all the touches of a launch. Atomics get their own
/// operator where nothing else touches their bytes.
std::vector<scheduler::MergeRule> merge_rules(const std::vector<Touch>& touches, int allocation,
                                              const scheduler::Region& written);

/// Whether one of its allocation's rules combines this touch's atomics.
bool is_combined(const Touch& touch, const std::vector<scheduler::MergeRule>& rules);

}  // namespace yoke::kernels
