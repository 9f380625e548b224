#include "kernels/helper/pixels.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Constants.h>

#include <cmath>

namespace yoke::kernels::helper {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

/// Sums of a few numbers this small are nearly exact in single precision.
constexpr std::int64_t kMaxCoordinate = 1 << 17;
constexpr unsigned kMaxAdditions = 3;

/// A floating-point number as an integer plus a constant.
struct Real {
  NodeId whole;
  double rest;
};

class Coordinates {
 public:
  Coordinates(Graph& graph, Values& values) : graph_(graph), values_(values) {}

  /// Every pixel, along one axis, that a filter may read at this coordinate.
  NodeId sampled(const Value* coordinate, unsigned lane) {
    if (coordinate->getType()->isIntOrIntVectorTy()) return values_.number(coordinate, true, lane);
    const std::optional<Real> position = real(coordinate, lane, kMaxAdditions);
    if (!position) return graph_.unknown(32);
    const NodeId first = graph_.constant(static_cast<std::int64_t>(std::floor(position->rest)) - 1);
    return graph_.make(Op::add, graph_.make(Op::add, position->whole, first),
                       graph_.fresh(Op::each, graph_.constant(3)));
  }

  Condition is_normalised(const Value* sampler, Conditions& conditions) {
    if (const auto* argument = dyn_cast<llvm::Argument>(sampler)) {
      return conditions.is_set(
          graph_.add({.op = Op::argument, .bits = 32, .index = argument->getArgNo()}));
    }
    const auto* call = dyn_cast<llvm::CallInst>(sampler);
    const bool literal =
        call != nullptr && call->getCalledOperand()->getName() == "__translate_sampler_initializer";
    return literal ? values_.is_true(call->getArgOperand(0)) : Condition::always;
  }

 private:
  Real converted(const Value* integer, bool is_signed, unsigned lane) {
    return {graph_.only_within(values_.number(integer, is_signed, lane), -kMaxCoordinate,
                               kMaxCoordinate),
            0};
  }

  std::optional<Real> real(const Value* value, unsigned lane, unsigned additions) {
    if (!value->getType()->getScalarType()->isFloatTy()) return std::nullopt;
    if (value->getType()->isVectorTy()) {
      if (const Value* element = llvm::findScalarElement(const_cast<Value*>(value), lane)) {
        return real(element, 0, additions);
      }
    }
    if (const auto* constant = dyn_cast<llvm::ConstantFP>(value)) {
      const double number = constant->getValueAPF().convertToFloat();
      return std::abs(number) <= kMaxCoordinate ? std::optional(Real{0, number}) : std::nullopt;
    }
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || instruction->getNumOperands() == 0) return std::nullopt;
    const Value* first = instruction->getOperand(0);
    const unsigned opcode = instruction->getOpcode();
    if (opcode == Instruction::SIToFP || opcode == Instruction::UIToFP) {
      if (lane_bits(first->getType()) > 0) {
        return converted(first, opcode == Instruction::SIToFP, lane);
      }
    } else if (const Builtin* builtin = values_.builtin(value)) {
      if (builtin->name.starts_with("convert_float") && lane_bits(first->getType()) > 0) {
        return converted(first, builtin->operands.front().is_signed, lane);
      }
    } else if (opcode == Instruction::ExtractElement) {
      if (const auto* index = dyn_cast<llvm::ConstantInt>(instruction->getOperand(1))) {
        return real(first, index->getZExtValue(), additions);
      }
    } else if ((opcode == Instruction::FAdd || opcode == Instruction::FSub) && additions > 0) {
      const std::optional<Real> a = real(first, lane, additions - 1);
      const std::optional<Real> b = real(instruction->getOperand(1), lane, additions - 1);
      const bool adds = opcode == Instruction::FAdd;
      if (a && b) {
        return Real{graph_.make(adds ? Op::add : Op::subtract, a->whole, b->whole),
                    adds ? a->rest + b->rest : a->rest - b->rest};
      }
    }
    return std::nullopt;
  }

  Graph& graph_;
  Values& values_;
};

}  // namespace

Pixels touched_pixels(const llvm::CallInst& call, bool writes, unsigned index,
                      const Parameter& image, Graph& graph, Conditions& conditions,
                      Values& values) {
  const bool has_sampler = !writes && !call.getArgOperand(1)->getType()->isIntOrIntVectorTy();
  // Further arguments choose a mipmap level or a sample, of which the shape says nothing.
  if (call.arg_size() != (writes || has_sampler ? 3 : 2)) {
    return {graph.unknown(64), Condition::always};
  }
  const Value* coordinate = call.getArgOperand(has_sampler ? 2 : 1);
  Coordinates coordinates(graph, values);
  const Condition normalised =
      has_sampler ? coordinates.is_normalised(call.getArgOperand(1), conditions) : Condition::never;
  const auto field = [&](ImageField which) { return image_field(graph, index, which); };
  const auto below = [&](NodeId a, NodeId b) {
    return conditions.is_set(graph.flag(Op::less, a, b));
  };

  constexpr std::array kSizes{ImageField::width, ImageField::height, ImageField::depth};
  constexpr std::array kPitches{ImageField::pixel_bytes, ImageField::row_pitch,
                                ImageField::slice_pitch};
  Pixels pixels{graph.fresh(Op::each, field(ImageField::pixel_bytes)), Condition::always};
  for (unsigned lane = 0; lane < image.image_dimensions + (image.image_array ? 1 : 0); ++lane) {
    const unsigned axis = lane == image.image_dimensions ? 2 : lane;
    const NodeId size = field(kSizes[axis]);
    NodeId position = graph.as_integer(
        true, 32,
        conditions.choose(normalised, graph.unknown(32), coordinates.sampled(coordinate, lane)));
    // Layers are clamped even for writes.
    if (writes && lane < image.image_dimensions) {
      pixels.inside = conditions.both(
          pixels.inside,
          conditions.both(conditions.opposite(below(position, 0)), below(position, size)));
    } else {
      position = graph.make(Op::minimum, graph.make(Op::maximum, position, 0),
                            graph.make(Op::subtract, size, graph.constant(1)));
    }
    pixels.address = graph.make(Op::add, pixels.address,
                                graph.make(Op::multiply, position, field(kPitches[axis])));
  }
  return pixels;
}

}  // namespace yoke::kernels::helper
