#include "kernels/helper/values.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace yoke::kernels::helper {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::Value;

}  // namespace

unsigned lane_bits(const llvm::Type* type) {
  if (type->isPointerTy()) return 64;
  return type->isIntOrIntVectorTy() && type->getScalarSizeInBits() <= 64
             ? type->getScalarSizeInBits()
             : 0;
}

unsigned lane_count(const llvm::Type* type) {
  const auto* vector = dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

llvm::SmallVector<const Value*, 2> origins(const Value* pointer) {
  llvm::SmallVector<const Value*, 2> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects;
}

const Builtin* Values::builtin(const Value* instruction) const {
  const auto* call = dyn_cast<llvm::CallInst>(instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr) return nullptr;
  const auto found = builtins_.find(std::string_view(callee->getName()));
  return found == builtins_.end() ? nullptr : &found->second;
}

NodeId Values::leaf(const Value* value, unsigned lane) {
  const unsigned bits = lane_bits(value->getType());
  if (isa<llvm::UndefValue>(value)) return graph_.unspecified();
  if (value->getType()->isPointerTy()) {
    if (const auto* argument = dyn_cast<llvm::Argument>(value); argument && lane == kOriginLane) {
      return graph_.constant(argument->getArgNo() + 1);
    }
    const bool is_start =
        isa<llvm::Argument, llvm::GlobalVariable, llvm::ConstantPointerNull>(value);
    return is_start ? 0 : graph_.unknown(bits);
  }
  if (const auto* argument = dyn_cast<llvm::Argument>(value)) {
    return graph_.add({.op = Op::argument,
                       .bits = static_cast<std::uint8_t>(bits),
                       .index = argument->getArgNo(),
                       .value = lane * bits / 8});
  }
  if (const auto* constant = dyn_cast<llvm::Constant>(value);
      constant && value->getType()->isVectorTy()) {
    if (const llvm::Constant* element = constant->getAggregateElement(lane))
      return leaf(element, 0);
  }
  const auto* number = dyn_cast<llvm::ConstantInt>(value);
  return number != nullptr ? graph_.constant(number->getSExtValue()) : graph_.unknown(bits);
}

NodeId Values::node(const Value* value, unsigned lane) {
  if (lane_bits(value->getType()) == 0) return graph_.unknown(64, counter_);
  Lanes& lanes = lanes_[value];
  if (lanes.empty()) {
    for (unsigned i = 0; i < node_count(value->getType()); ++i) lanes.push_back(leaf(value, i));
  }
  return lanes[std::min<std::size_t>(lane, lanes.size() - 1)];
}

Condition Values::points_into(const Value* pointer, const llvm::Argument& argument) {
  return conditions_.is_set(
      graph_.flag(Op::equal, number(pointer, true, kOriginLane), node(&argument, kOriginLane)));
}

void Values::translate(const Instruction& instruction, NodeId counter) {
  const unsigned bits = lane_bits(instruction.getType());
  if (bits == 0) return;
  counter_ = counter;
  const bool operands_fit = llvm::all_of(instruction.operands(), [](const Value* operand) {
    return operand->getType()->getScalarSizeInBits() <= 64;
  });
  Lanes lanes;
  for (unsigned lane = 0; lane < node_count(instruction.getType()); ++lane) {
    const Known known = operands_fit ? lane_of(instruction, lane) : std::nullopt;
    lanes.push_back(known ? *known : graph_.unknown(bits, counter));
  }
  set(&instruction, std::move(lanes));
}

Values::Known Values::lane_of(const Instruction& instruction, unsigned lane) {
  const auto operand = [&](unsigned i) { return instruction.getOperand(i); };
  const auto index = [&](unsigned i) { return graph_.constant_value(node(operand(i))); };
  switch (instruction.getOpcode()) {
    case Instruction::Alloca:
      return 0;
    case Instruction::BitCast:
      if (lane_bits(operand(0)->getType()) != lane_bits(instruction.getType())) return std::nullopt;
      [[fallthrough]];
    case Instruction::Trunc:
    case Instruction::AddrSpaceCast:
    case Instruction::Freeze:
      return node(operand(0), lane);
    case Instruction::ZExt:
    case Instruction::SExt: {
      const bool is_signed = instruction.getOpcode() == Instruction::SExt;
      if (lane_bits(operand(0)->getType()) > 1) return number(operand(0), is_signed, lane);
      return conditions_.choose(is_true(operand(0), lane), graph_.constant(is_signed ? -1 : 1), 0);
    }
    case Instruction::Select:
      return conditions_.choose(is_true(operand(0), lane), node(operand(1), lane),
                                node(operand(2), lane));
    case Instruction::ExtractElement:
      return index(1) ? Known(node(operand(0), *index(1))) : std::nullopt;
    case Instruction::InsertElement:
      return index(2) ? Known(node(operand(*index(2) == lane ? 1 : 0), lane)) : std::nullopt;
    case Instruction::ShuffleVector: {
      const int source = llvm::cast<llvm::ShuffleVectorInst>(instruction).getMaskValue(lane);
      const unsigned width = lane_count(operand(0)->getType());
      return source < 0 ? graph_.unspecified() : node(operand(source / width), source % width);
    }
    case Instruction::ICmp:
      return comparison(llvm::cast<llvm::ICmpInst>(instruction), lane);
    case Instruction::GetElementPtr:
      if (lane == kOriginLane) return node(operand(0), lane);
      return offset(llvm::cast<llvm::GetElementPtrInst>(instruction));
    case Instruction::Load:
      return loaded(llvm::cast<llvm::LoadInst>(instruction), lane);
    default:
      if (const auto* operation = dyn_cast<llvm::BinaryOperator>(&instruction)) {
        return arithmetic(*operation, lane);
      }
      if (const auto* hint = dyn_cast<llvm::IntrinsicInst>(&instruction);
          hint != nullptr && hint->getIntrinsicID() == llvm::Intrinsic::expect) {
        return node(operand(0));
      }
      const Builtin* callee = builtin(&instruction);
      return callee ? called(llvm::cast<llvm::CallInst>(instruction), *callee, lane) : std::nullopt;
  }
}

Values::Known Values::arithmetic(const llvm::BinaryOperator& operation, unsigned lane) {
  const Value* left = operation.getOperand(0);
  const Value* right = operation.getOperand(1);
  const auto opcode = operation.getOpcode();
  if (operation.isBitwiseLogicOp() && lane_bits(operation.getType()) == 1) {
    const Condition x = is_true(left, lane);
    const Condition y = is_true(right, lane);
    return conditions_.flag(opcode == Instruction::And ? conditions_.both(x, y)
                            : opcode == Instruction::Or
                                ? conditions_.either(x, y)
                                : conditions_.select(x, conditions_.opposite(y), y));
  }
  const NodeId a = node(left, lane);
  const NodeId b = node(right, lane);
  const auto on_numbers = [&](Op op, bool is_signed) {
    return graph_.make(op, number(left, is_signed, lane), number(right, is_signed, lane));
  };
  switch (opcode) {
    case Instruction::Add:
      return graph_.make(Op::add, a, b);
    case Instruction::Sub:
      return graph_.make(Op::subtract, a, b);
    case Instruction::Mul:
      return graph_.make(Op::multiply, a, b);
    case Instruction::SDiv:
    case Instruction::UDiv:
      return on_numbers(Op::divide, opcode == Instruction::SDiv);
    case Instruction::SRem:
    case Instruction::URem:
      return on_numbers(Op::remainder, opcode == Instruction::SRem);
    case Instruction::Shl:
      return graph_.make(Op::shift_left, a, number(right, false, lane));
    case Instruction::AShr:
    case Instruction::LShr:
      return graph_.make(Op::shift_right, number(left, opcode == Instruction::AShr, lane),
                         number(right, false, lane));
    case Instruction::And:
      return on_numbers(Op::bit_and, true);
    case Instruction::Or:
    case Instruction::Xor: {
      // a + b counts the common bits twice; `or` keeps them once, and `xor` not at all.
      const NodeId common = graph_.make(Op::multiply, on_numbers(Op::bit_and, true),
                                        graph_.constant(opcode == Instruction::Or ? 1 : 2));
      return graph_.make(Op::subtract, on_numbers(Op::add, true), common);
    }
    default:
      return std::nullopt;
  }
}

Values::Known Values::comparison(const llvm::ICmpInst& compare, unsigned lane) {
  const Value* left = compare.getOperand(0);
  const Value* right = compare.getOperand(1);
  const bool pointers = left->getType()->isPtrOrPtrVectorTy();
  if (pointers && (origins(left).size() != 1 || origins(left) != origins(right) ||
                   !isa<llvm::Argument, llvm::AllocaInst>(origins(left).front()))) {
    return std::nullopt;
  }
  const bool is_signed = pointers || !compare.isUnsigned();
  NodeId a = number(left, is_signed, lane);
  NodeId b = number(right, is_signed, lane);
  const auto predicate = compare.getPredicate();
  if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isLE(predicate)) std::swap(a, b);
  const Condition holds =
      conditions_.is_set(graph_.flag(compare.isEquality() ? Op::equal : Op::less, a, b));
  const bool negated = predicate == llvm::ICmpInst::ICMP_NE || compare.isNonStrictPredicate();
  return conditions_.flag(negated ? conditions_.opposite(holds) : holds);
}

Values::Known Values::offset(const llvm::GetElementPtrInst& address) {
  const llvm::DataLayout& layout = address.getModule()->getDataLayout();
  NodeId result = node(address.getPointerOperand());
  for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
    const Value* index = step.getOperand();
    NodeId bytes = 0;
    if (llvm::StructType* record = step.getStructTypeOrNull()) {
      const std::uint64_t field = llvm::cast<llvm::ConstantInt>(index)->getZExtValue();
      bytes = graph_.constant(layout.getStructLayout(record)->getElementOffset(field));
    } else {
      bytes = graph_.make(Op::multiply,
                          lane_bits(index->getType()) == 64 ? node(index) : number(index, true),
                          graph_.constant(layout.getTypeAllocSize(step.getIndexedType())));
    }
    result = graph_.make(Op::add, result, bytes);
  }
  return result;
}

}  // namespace yoke::kernels::helper
