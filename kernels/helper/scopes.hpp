#pragma once

#include "kernels/helper/conditions.hpp"

namespace yoke::kernels::helper {

struct GuardedAccess {
  Access access;
  /// Exactly when it happens.
  Condition guard;
  /// The counter of its innermost loop, or 0.
  NodeId counter;
};

/// Sorts accesses into nested scopes, and keeps just the nodes that those need.
Accesses arrange_in_scopes(Graph& graph, Conditions& conditions,
                           const std::vector<GuardedAccess>& accesses);

}  // namespace yoke::kernels::helper
