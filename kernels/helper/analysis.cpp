#include "kernels/helper/analysis.hpp"

namespace yoke::kernels::helper {

std::vector<KernelSummary> analyse(llvm::Module&, const Declarations& declarations) {
  return declarations.kernels;
}

}  // namespace yoke::kernels::helper
