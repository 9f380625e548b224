// Follows a kernel's control flow: when each block runs, and what its phis and loops make.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "kernels/helper/induction.hpp"
#include "kernels/helper/values.hpp"

namespace yoke::kernels::helper {

class Flow {
 public:
  /// Translates every instruction into `values`. The function's loops are in simplified and closed
  /// form (one way in, one way back, and values leave through phis).
  Flow(const llvm::Function& function, const llvm::LoopInfo& loops, Graph& graph,
       Conditions& conditions, Values& values);

  Condition guard(const llvm::BasicBlock* block) const { return guards_.lookup(block); }
  /// The counter of the block's innermost loop, or 0.
  NodeId counter(const llvm::BasicBlock* block) const { return counter(loops_.getLoopFor(block)); }

 private:
  using Edge = std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>;

  NodeId counter(const llvm::Loop* loop) const {
    return loop != nullptr ? inductions_.at(loop).counter() : 0;
  }
  void visit_blocks(const llvm::Loop* loop);
  void visit_loop(const llvm::Loop& loop);
  void leave(const llvm::Loop& loop, Condition entered);
  void join(const llvm::BasicBlock& block);
  void visit_body(const llvm::BasicBlock& block);

  const llvm::LoopInfo& loops_;
  Graph& graph_;
  Conditions& conditions_;
  Values& values_;
  /// By loop (null for none), in reverse post-order: its own blocks and its inner loops' headers.
  llvm::DenseMap<const llvm::Loop*, std::vector<const llvm::BasicBlock*>> order_;
  llvm::DenseMap<const llvm::BasicBlock*, Condition> guards_;
  llvm::DenseMap<Edge, Condition> edges_;
  std::map<const llvm::Loop*, Induction> inductions_;
};

}  // namespace yoke::kernels::helper
