#include "runtime/execution/kernel_state.hpp"

#include <fmt/core.h>

#include <bit>

namespace yoke::core {

KernelState::KernelState(Core& core, std::shared_ptr<Program> owner, const std::string& kernel_name)
    : program(std::move(owner)) {
  const std::vector<Signature>& all = program->signatures();
  while (index < all.size() && all[index].summary.name != kernel_name) ++index;
  if (index == all.size()) {
    std::string names;
    for (const Signature& other : all) names += (names.empty() ? "" : ", ") + other.summary.name;
    throw ArgumentError(fmt::format("the program has no kernel \"{}\"; it has {}", kernel_name,
                                    names.empty() ? "none" : names));
  }
  history = core.costs.history(program->digest(), kernel_name);
}

KernelChoice KernelChoice::plain(Core& core, std::shared_ptr<Program> program,
                                 const std::string& name) {
  return {std::make_shared<KernelState>(core, std::move(program), name), core.everyone(),
          core.settings.policy};
}

void check_shares(const scheduler::PolicyChoice& policy, scheduler::Team team) {
  if (policy.shares.empty() || std::cmp_equal(policy.shares.size(), std::popcount(team))) return;
  throw SettingError(fmt::format(
      "the policy \"{}\" has {} shares for {} device{}; YOKE_POLICY and with_policy need one for "
      "each",
      policy.text, policy.shares.size(), std::popcount(team), std::popcount(team) == 1 ? "" : "s"));
}

}  // namespace yoke::core
