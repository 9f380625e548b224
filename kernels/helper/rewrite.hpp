#pragma once

#include "kernels/helper/call_graph.hpp"
#include "kernels/helper/syntax.hpp"

namespace yoke::kernels::helper {

/// Gives every kernel the hidden arguments of piece_frame.hpp, and hands the frame down to every
/// function that asks where in the launch it is.
Rewritten rewrite(clang::ASTContext& context, const CallGraph& graph);

}  // namespace yoke::kernels::helper
