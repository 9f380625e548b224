#include "kernels/helper/steering.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/IteratedDominanceFrontier.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Instructions.h>

#include "kernels/helper/values.hpp"

namespace yoke::kernels::helper {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

/// The arguments and variables that an instruction's pointers point into; null stands for any.
llvm::SmallVector<const llvm::Value*, 2> objects_of(const Instruction& instruction) {
  llvm::SmallVector<const llvm::Value*, 2> objects;
  for (const llvm::Value* operand : instruction.operands()) {
    if (!operand->getType()->isPointerTy() || llvm::isa<llvm::Function>(operand)) continue;
    for (const llvm::Value* object : origins(operand)) {
      const bool named = llvm::isa<llvm::Argument, llvm::AllocaInst, llvm::GlobalVariable>(object);
      objects.push_back(named ? object : nullptr);
    }
  }
  return objects;
}

/// A backward slice, within one loop, from the branches that leave it.
class Slice {
 public:
  Slice(const llvm::Loop& loop, llvm::PostDominatorTree& tree, Budget& budget)
      : loop_(loop), tree_(tree), budget_(budget) {
    llvm::SmallVector<BasicBlock*> exiting;
    loop.getExitingBlocks(exiting);
    for (BasicBlock* block : exiting) add_path_to(block);
    // The set grows as it is walked.
    for (std::size_t next = 0; next < instructions_.size(); ++next) follow(*instructions_[next]);
  }

  const llvm::SetVector<Instruction*>& instructions() const { return instructions_; }

 private:
  void add(llvm::Value* value) {
    budget_.spend();
    auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (instruction != nullptr && loop_.contains(instruction)) instructions_.insert(instruction);
  }

  /// Adds the block's branch, and those that decide whether it runs.
  void add_path_to(BasicBlock* block) {
    if (!loop_.contains(block) || !blocks_.insert(block).second) return;
    budget_.spend(loop_.getNumBlocks());
    add(block->getTerminator());
    const llvm::SmallPtrSet<BasicBlock*, 1> start{block};
    llvm::ReverseIDFCalculator frontier(tree_);
    frontier.setDefiningBlocks(start);
    llvm::SmallVector<BasicBlock*> deciding;
    frontier.calculate(deciding);
    for (BasicBlock* decider : deciding) add(decider->getTerminator());
  }

  void follow(Instruction& instruction) {
    for (llvm::Value* operand : instruction.operands()) add(operand);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      for (BasicBlock* from : phi->blocks()) add_path_to(from);
    }
    if (!instruction.mayReadFromMemory()) return;
    const auto objects = objects_of(instruction);
    if (objects.empty()) add_writes_to(nullptr);
    for (const llvm::Value* object : objects) add_writes_to(object);
  }

  /// What is read may have come through memory, from a write in the loop.
  void add_writes_to(const llvm::Value* object) {
    if (!objects_.insert(object).second) return;
    const auto overlaps = [&](const llvm::Value* other) { return !other || other == object; };
    for (BasicBlock* block : loop_.blocks()) {
      for (Instruction& instruction : *block) {
        budget_.spend();
        if (!instruction.mayWriteToMemory() ||
            (object != nullptr && llvm::none_of(objects_of(instruction), overlaps))) {
          continue;
        }
        add(&instruction);
        add_path_to(block);
      }
    }
  }

  const llvm::Loop& loop_;
  llvm::PostDominatorTree& tree_;
  Budget& budget_;
  llvm::SetVector<Instruction*> instructions_;
  llvm::DenseSet<BasicBlock*> blocks_;
  llvm::DenseSet<const llvm::Value*> objects_;
};

}  // namespace

llvm::DenseSet<const Instruction*> steering_instructions(llvm::Function& function,
                                                         const llvm::LoopInfo& loops,
                                                         Budget& budget) {
  llvm::PostDominatorTree tree(function);
  llvm::DenseSet<const Instruction*> result;
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    const Slice slice(*loop, tree, budget);
    result.insert(slice.instructions().begin(), slice.instructions().end());
  }
  return result;
}

}  // namespace yoke::kernels::helper
