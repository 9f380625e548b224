#pragma once

#include "kernels/helper/declarations.hpp"

namespace llvm {
class Module;
}

namespace yoke::kernels::helper {

/// The declared kernels with their accesses, or with why those are unknown. Changes `module`.
std::vector<KernelSummary> analyse(llvm::Module& module, const Declarations& declarations);

}  // namespace yoke::kernels::helper
