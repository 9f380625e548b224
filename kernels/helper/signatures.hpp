#pragma once

#include "kernels/helper/call_graph.hpp"
#include "kernels/helper/declarations.hpp"

namespace yoke::kernels::helper {

/// The signatures of the kernels, and of the built-in functions that the program calls.
Declarations read_signatures(clang::ASTContext& context, const CallGraph& graph);

}  // namespace yoke::kernels::helper
