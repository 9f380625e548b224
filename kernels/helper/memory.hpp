#pragma once

#include <llvm/IR/Function.h>

#include "kernels/accesses.hpp"
#include "kernels/helper/budget.hpp"
#include "kernels/helper/declarations.hpp"

namespace yoke::kernels::helper {

/// As "file:line".
std::string place_of(const llvm::Function& function);

/// What an inlined kernel does to global memory. Sets `follows_pointers`, and `written`,
/// `alignment` and `shapes_footprints` of the parameters, to what the code shows.
Accesses find_accesses(llvm::Function& function, const Builtins& builtins, KernelSummary& kernel,
                       Budget& budget);

}  // namespace yoke::kernels::helper
