// The integers and pointers of a kernel's IR as nodes. A pointer is its offset from what it points
// into, with a second node that tells what that is. A vector has a node for each lane.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include "kernels/helper/conditions.hpp"
#include "kernels/helper/declarations.hpp"

namespace yoke::kernels::helper {

using Lanes = llvm::SmallVector<NodeId, 4>;

/// The width of each lane of a type that has nodes, else 0.
unsigned lane_bits(const llvm::Type* type);
unsigned lane_count(const llvm::Type* type);
inline unsigned node_count(const llvm::Type* type) {
  return type->isPointerTy() ? 2 : lane_count(type);
}

/// The objects that a pointer or an image may come from.
llvm::SmallVector<const llvm::Value*, 2> origins(const llvm::Value* pointer);

class Values {
 public:
  Values(Graph& graph, Conditions& conditions, const Builtins& builtins,
         const llvm::DominatorTree& dominators, const llvm::LoopInfo& loops)
      : graph_(graph),
        conditions_(conditions),
        builtins_(builtins),
        dominators_(dominators),
        loops_(loops) {}

  /// Translates an instruction, other than a phi, in the loop that has `counter`.
  void translate(const llvm::Instruction& instruction, NodeId counter);
  void set(const llvm::Value* value, Lanes lanes) { lanes_[value] = std::move(lanes); }

  /// A lane of a constant, an argument or a translated instruction. A scalar is in every lane.
  NodeId node(const llvm::Value* value, unsigned lane = 0);
  NodeId number(const llvm::Value* value, bool is_signed, unsigned lane = 0) {
    return graph_.as_integer(is_signed, lane_bits(value->getType()), node(value, lane));
  }
  Condition is_true(const llvm::Value* value, unsigned lane = 0) {
    return conditions_.is_set(node(value, lane));
  }
  /// When a pointer points into that argument of the kernel.
  Condition points_into(const llvm::Value* pointer, const llvm::Argument& argument);

  /// The built-in function that an instruction calls, or null.
  const Builtin* builtin(const llvm::Value* instruction) const;

 private:
  using Known = std::optional<NodeId>;
  using Bounds = std::pair<std::int64_t, std::int64_t>;

  /// The lane of a pointer that holds its argument's number plus one, or 0 for other memory.
  static constexpr unsigned kOriginLane = 1;

  NodeId leaf(const llvm::Value* value, unsigned lane);
  Known lane_of(const llvm::Instruction& instruction, unsigned lane);
  Known arithmetic(const llvm::BinaryOperator& operation, unsigned lane);
  Known comparison(const llvm::ICmpInst& compare, unsigned lane);
  Known offset(const llvm::GetElementPtrInst& address);

  // In loaded_values.cpp.
  Known loaded(const llvm::LoadInst& load, unsigned lane);
  Known struct_field(const llvm::LoadInst& load, const llvm::Argument& argument, unsigned lane);
  Known table_entry(const llvm::LoadInst& load, const llvm::Constant& table);
  Known listed_element(const llvm::LoadInst& load, const llvm::AllocaInst& array, unsigned lane);

  // In builtin_values.cpp.
  Known called(const llvm::CallInst& call, const Builtin& builtin, unsigned lane);
  Known work_item(const llvm::CallInst& call, std::string_view name);
  Known image_query(const llvm::CallInst& call, std::string_view name, unsigned lane);

  Graph& graph_;
  Conditions& conditions_;
  const Builtins& builtins_;
  const llvm::DominatorTree& dominators_;
  const llvm::LoopInfo& loops_;
  std::map<std::pair<const llvm::Constant*, const llvm::Type*>, std::optional<Bounds>>
      table_bounds_;
  llvm::DenseMap<const llvm::Value*, Lanes> lanes_;
  NodeId counter_ = 0;
};

/// A field of the shape of the image that is the kernel's parameter `parameter`.
inline NodeId image_field(Graph& graph, unsigned parameter, ImageField field) {
  return graph.add(
      {.op = Op::image_shape, .index = parameter, .value = static_cast<std::int64_t>(field)});
}

}  // namespace yoke::kernels::helper
