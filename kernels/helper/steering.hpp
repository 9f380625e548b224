#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/LoopInfo.h>

#include "kernels/helper/budget.hpp"

namespace yoke::kernels::helper {

/// The instructions on whose results it may depend whether a loop around them ends, as long
/// as different arguments do not overlap.
llvm::DenseSet<const llvm::Instruction*> steering_instructions(llvm::Function& function,
                                                               const llvm::LoopInfo& loops,
                                                               Budget& budget);

}  // namespace yoke::kernels::helper
