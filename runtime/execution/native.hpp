#pragma once

#include "runtime/execution/request.hpp"

namespace yoke::core {

/// Runs the kernel's C++ body over a box of work-groups, in parallel if `divisible`.
void run_native(const Request& request, const scheduler::Box& groups, bool divisible);

}  // namespace yoke::core
