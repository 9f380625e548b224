// Turns pipes into pointers, and their built-in functions into those of pipes.cl.
#pragma once

#include "kernels/helper/call_graph.hpp"
#include "kernels/helper/editor.hpp"

namespace yoke::kernels::helper {

/// The local variable through which a work-group shares a reservation.
constexpr const char* kGroupReservation = "__yoke_reservation";

bool reserves_for_group(std::string_view builtin);

struct LoweredPipes {
  /// What must come before and after the user's code; empty if it has no pipes.
  std::string prologue;
  std::string epilogue;
};

LoweredPipes lower_pipes(clang::ASTContext& context, const CallGraph& graph, Editor& editor);

}  // namespace yoke::kernels::helper
