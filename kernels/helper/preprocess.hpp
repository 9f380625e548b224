#pragma once

#include "kernels/helper/build_options.hpp"
#include "kernels/protocol.hpp"

namespace yoke::kernels::helper {

/// The source with includes and macros resolved, and with `#line` directives that keep the user's
/// line numbers. Sets `includes` and `unsettled_macros`, even when it throws CompileError.
std::string preprocess(const Request& request, const BuildOptions& options,
                       ProgramSummary& summary);

}  // namespace yoke::kernels::helper
