#include "kernels/helper/flow.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Constants.h>

namespace yoke::kernels::helper {

using llvm::BasicBlock;
using llvm::Loop;

Flow::Flow(const llvm::Function& function, const llvm::LoopInfo& loops, Graph& graph,
           Conditions& conditions, Values& values)
    : loops_(loops), graph_(graph), conditions_(conditions), values_(values) {
  llvm::ReversePostOrderTraversal<const llvm::Function*> blocks(&function);
  if (llvm::containsIrreducibleCFG<const BasicBlock*>(blocks, loops)) {
    throw GivingUp("a jump leads into the middle of a loop");
  }
  for (const BasicBlock* block : blocks) {
    const Loop* loop = loops.getLoopFor(block);
    order_[loops.isLoopHeader(block) ? loop->getParentLoop() : loop].push_back(block);
  }
  visit_blocks(nullptr);
}

void Flow::visit_blocks(const Loop* loop) {
  for (const BasicBlock* block : order_.lookup(loop)) {
    if (loops_.isLoopHeader(block)) {
      visit_loop(*loops_.getLoopFor(block));
    } else {
      join(*block);
      visit_body(*block);
    }
  }
}

void Flow::join(const BasicBlock& block) {
  Condition guard = block.isEntryBlock() ? Condition::always : Condition::never;
  for (const BasicBlock* from : llvm::predecessors(&block)) {
    guard = conditions_.either(guard, edges_.lookup({from, &block}));
  }
  guards_[&block] = guard;
  for (const llvm::PHINode& phi : block.phis()) {
    if (lane_bits(phi.getType()) == 0) continue;
    Lanes lanes(node_count(phi.getType()));
    for (unsigned i = 0; i < phi.getNumIncomingValues(); ++i) {
      const BasicBlock* from = phi.getIncomingBlock(i);
      const Condition taken = conditions_.given(edges_.lookup({from, &block}), guard);
      for (unsigned lane = 0; lane < lanes.size(); ++lane) {
        NodeId value = values_.node(phi.getIncomingValue(i), lane);
        for (const Loop* left = loops_.getLoopFor(from); left != nullptr && !left->contains(&block);
             left = left->getParentLoop()) {
          value = inductions_.at(left).after(value);
        }
        lanes[lane] = i == 0 ? value : conditions_.choose(taken, value, lanes[lane]);
      }
    }
    values_.set(&phi, std::move(lanes));
  }
}

void Flow::visit_body(const BasicBlock& block) {
  for (const llvm::Instruction& instruction : block) {
    if (!llvm::isa<llvm::PHINode>(instruction)) values_.translate(instruction, counter(&block));
  }
  // Each way out takes its share of what the ways before it have left.
  Condition rest = guard(&block);
  const auto take = [&](const BasicBlock* to, Condition when) {
    Condition& edge = edges_[{&block, to}];
    edge = conditions_.either(edge, conditions_.both(rest, when));
    rest = conditions_.both(rest, conditions_.opposite(when));
  };
  const llvm::Instruction* terminator = block.getTerminator();
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(terminator)) {
    if (branch->isConditional())
      take(branch->getSuccessor(0), values_.is_true(branch->getCondition()));
    take(branch->getSuccessor(branch->getNumSuccessors() - 1), Condition::always);
  } else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(terminator)) {
    const NodeId value = values_.number(choice->getCondition(), true);
    for (const auto& arm : choice->cases()) {
      const NodeId label = values_.number(arm.getCaseValue(), true);
      take(arm.getCaseSuccessor(), conditions_.is_set(graph_.flag(Op::equal, value, label)));
    }
    take(choice->getDefaultDest(), Condition::always);
  } else if (terminator->getNumSuccessors() > 0) {
    throw GivingUp("the kernel has a computed jump");
  }
}

void Flow::visit_loop(const Loop& loop) {
  const BasicBlock* header = loop.getHeader();
  const BasicBlock* before = loop.getLoopPreheader();
  const BasicBlock* latch = loop.getLoopLatch();
  if (before == nullptr || latch == nullptr) throw GivingUp("the kernel has a computed jump");
  Induction& induction =
      inductions_.try_emplace(&loop, graph_, conditions_, counter(loop.getParentLoop()))
          .first->second;
  const Condition entered = edges_.lookup({before, header});
  guards_[header] = conditions_.both(entered, induction.inside());

  std::vector<const llvm::PHINode*> phis;
  for (const llvm::PHINode& phi : header->phis()) {
    const unsigned bits = lane_bits(phi.getType());
    if (bits == 0) continue;
    phis.push_back(&phi);
    Lanes placeholders(node_count(phi.getType()));
    for (NodeId& lane : placeholders) lane = graph_.unknown(bits, induction.counter());
    values_.set(&phi, std::move(placeholders));
  }
  visit_body(*header);
  visit_blocks(&loop);

  std::vector<Recurrence> recurrences;
  for (const llvm::PHINode* phi : phis) {
    for (unsigned lane = 0; lane < node_count(phi->getType()); ++lane) {
      recurrences.push_back({values_.node(phi, lane), lane_bits(phi->getType()),
                             values_.node(phi->getIncomingValueForBlock(before), lane),
                             values_.node(phi->getIncomingValueForBlock(latch), lane)});
    }
  }
  const Condition goes_on = conditions_.given(edges_.lookup({latch, header}), guard(header));
  const bool tests_first = llvm::all_of(loop.blocks(), [&](const BasicBlock* block) {
    return llvm::none_of(*block, std::mem_fn(&llvm::Instruction::mayReadOrWriteMemory)) ||
           conditions_.implies(guard(block), goes_on);
  });
  induction.close(recurrences, goes_on, tests_first);
  leave(loop, entered);
}

/// Restates the loop's exits as seen from outside: exactly one is taken, in the last iteration.
void Flow::leave(const Loop& loop, Condition entered) {
  llvm::SetVector<Edge> exits;
  for (const BasicBlock* block : loop.blocks()) {
    for (const BasicBlock* to : llvm::successors(block)) {
      if (!loop.contains(to)) exits.insert({block, to});
    }
  }
  Condition rest = entered;
  for (const Edge& exit : exits) {
    Condition taken = Condition::always;
    if (exit != exits.back()) {
      const Condition inside = conditions_.given(edges_.lookup(exit), guard(loop.getHeader()));
      taken = conditions_.is_set(inductions_.at(&loop).after(conditions_.flag(inside)));
    }
    edges_[exit] = conditions_.both(rest, taken);
    rest = conditions_.both(rest, conditions_.opposite(taken));
  }
}

}  // namespace yoke::kernels::helper
