#include "kernels/helper/analysis.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Pass.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Utils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "kernels/helper/memory.hpp"

namespace yoke::kernels::helper {
namespace {

/// In steps of the budget. It allows a kernel some 100,000 instructions.
constexpr std::size_t kInstructionCost = 20;
constexpr std::size_t kMaxBlocks = 10000;

/// Puts variables in registers and loops in canonical form. Optimisations would assume that there
/// is no undefined behaviour, and drivers differ in what they make of it.
void simplify(llvm::Function& function, bool loops) {
  if (function.size() > kMaxBlocks) throw GivingUp("the kernel has too many branches to analyse");
  llvm::removeUnreachableBlocks(function);
  llvm::legacy::FunctionPassManager passes(function.getParent());
  passes.add(llvm::createSROAPass());
  if (loops) {
    passes.add(llvm::createLoopSimplifyPass());
    passes.add(llvm::createLCSSAPass());
  }
  passes.doInitialization();
  passes.run(function);
  passes.doFinalization();
}

class Inliner {
 public:
  void flatten(llvm::Function& function, Budget& budget) {
    if (flat_.contains(&function)) return;
    if (llvm::is_contained(open_, &function)) throw GivingUp("the kernel is recursive");
    open_.push_back(&function);
    const auto close = llvm::make_scope_exit([&] { open_.pop_back(); });
    std::vector<llvm::CallBase*> calls;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee != nullptr && !callee->isDeclaration()) calls.push_back(call);
    }
    for (llvm::CallBase* call : calls) {
      flatten(*call->getCalledFunction(), budget);
      budget.spend(call->getCalledFunction()->getInstructionCount() * kInstructionCost / 2);
      // A call that stays is one that the analysis does not know.
      llvm::InlineFunctionInfo details;
      llvm::InlineFunction(*call, details);
    }
    simplify(function, false);
    flat_.insert(&function);
  }

 private:
  llvm::DenseSet<const llvm::Function*> flat_;
  std::vector<const llvm::Function*> open_;
};

}  // namespace

std::vector<KernelSummary> analyse(llvm::Module& module, const Declarations& declarations) {
  std::vector<KernelSummary> kernels = declarations.kernels;
  Inliner inliner;
  for (KernelSummary& kernel : kernels) {
    llvm::Function* function = module.getFunction(kernel.name);
    if (function == nullptr || function->isDeclaration() ||
        function->arg_size() != kernel.parameters.size()) {
      kernel.unknown_because = "Clang made no code for the kernel";
      continue;
    }
    try {
      Budget budget;
      inliner.flatten(*function, budget);
      budget.spend(function->getInstructionCount() * kInstructionCost / 2);
      simplify(*function, true);
      kernel.accesses = std::make_shared<const Accesses>(
          find_accesses(*function, declarations.builtins, kernel, budget));
    } catch (const GivingUp& reason) {
      kernel.unknown_because = place_of(*function) + ": " + reason.what();
    }
  }
  return kernels;
}

}  // namespace yoke::kernels::helper
