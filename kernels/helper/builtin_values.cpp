// The results of OpenCL's built-in functions, where they are plain integer arithmetic.
#include <llvm/ADT/StringSwitch.h>

#include "kernels/helper/values.hpp"

namespace yoke::kernels::helper {

Values::Known Values::work_item(const llvm::CallInst& call, std::string_view name) {
  const auto along = [&](Op op, unsigned d) { return graph_.add({.op = op, .index = d}); };
  if (name == "get_work_dim") return along(Op::dimensions, 0);
  if (name == "get_global_linear_id" || name == "get_local_linear_id") {
    const bool global = name == "get_global_linear_id";
    NodeId linear = 0;
    for (unsigned d = 3; d-- > 0;) {
      const NodeId id =
          global ? graph_.make(Op::subtract, along(Op::global_id, d), along(Op::global_offset, d))
                 : along(Op::local_id, d);
      const NodeId size = along(global ? Op::global_size : Op::local_size, d);
      linear = graph_.make(Op::add, graph_.make(Op::multiply, linear, size), id);
    }
    return linear;
  }
  const Op op = llvm::StringSwitch<Op>(name)
                    .Case("get_global_id", Op::global_id)
                    .Case("get_local_id", Op::local_id)
                    .Case("get_group_id", Op::group_id)
                    .Case("get_global_size", Op::global_size)
                    .Cases("get_local_size", "get_enqueued_local_size", Op::local_size)
                    .Case("get_num_groups", Op::group_count)
                    .Case("get_global_offset", Op::global_offset)
                    .Default(Op::unknown);
  if (op == Op::unknown) return std::nullopt;
  const NodeId dimension = number(call.getArgOperand(0), false);
  const bool is_size = op == Op::global_size || op == Op::local_size || op == Op::group_count;
  NodeId result = graph_.constant(is_size ? 1 : 0);
  for (unsigned d = 3; d-- > 0;) {
    result = graph_.make(Op::select, graph_.make(Op::equal, dimension, graph_.constant(d)),
                         along(op, d), result);
  }
  return result;
}

Values::Known Values::image_query(const llvm::CallInst& call, std::string_view name,
                                  unsigned lane) {
  const auto* image = llvm::dyn_cast<llvm::Argument>(call.getArgOperand(0));
  const unsigned field = llvm::StringSwitch<unsigned>(name)
                             .Case("get_image_width", 0)
                             .Case("get_image_height", 1)
                             .Cases("get_image_depth", "get_image_array_size", 2)
                             .Case("get_image_dim", lane)
                             .Default(3);
  if (image == nullptr || field > 2) return std::nullopt;
  return image_field(graph_, image->getArgNo(), static_cast<ImageField>(field));
}

Values::Known Values::called(const llvm::CallInst& call, const Builtin& builtin, unsigned lane) {
  const std::string_view name = builtin.name;
  if (name.starts_with("get_image_")) return image_query(call, name, lane);
  if (name.starts_with("get_")) return work_item(call, name);
  const auto is_integer = [](const llvm::Value* v) { return v->getType()->isIntOrIntVectorTy(); };
  if (!llvm::all_of(call.args(), is_integer)) return std::nullopt;

  const auto argument = [&](unsigned i) {
    return number(call.getArgOperand(i), builtin.operands[i].is_signed, lane);
  };
  const auto clamp = [&](NodeId x, NodeId low, NodeId high) {
    return graph_.make(Op::minimum, graph_.make(Op::maximum, x, low), high);
  };
  const auto saturated = [&](NodeId x) {
    const unsigned bits = lane_bits(call.getType());
    const std::int64_t high = ~std::uint64_t{0} >> (64 - bits + (builtin.returns_signed ? 1 : 0));
    return clamp(x, graph_.constant(builtin.returns_signed ? -high - 1 : 0),
                 graph_.as_integer(false, bits, graph_.constant(high)));
  };
  if (name == "min") return graph_.make(Op::minimum, argument(0), argument(1));
  if (name == "max") return graph_.make(Op::maximum, argument(0), argument(1));
  if (name == "clamp") return clamp(argument(0), argument(1), argument(2));
  if (name == "abs" || name == "abs_diff") {
    const NodeId other = name == "abs" ? 0 : argument(1);
    return graph_.make(Op::select, graph_.make(Op::less, argument(0), other),
                       graph_.make(Op::subtract, other, argument(0)),
                       graph_.make(Op::subtract, argument(0), other));
  }
  // Sums of narrower numbers cannot wrap in 64 bits.
  if (lane_bits(call.getType()) < 64) {
    if (name == "add_sat") return saturated(graph_.make(Op::add, argument(0), argument(1)));
    if (name == "sub_sat") return saturated(graph_.make(Op::subtract, argument(0), argument(1)));
  }
  if (name == "mul24" || name == "mad24") {
    // Drivers differ on factors that need more than 24 bits.
    const std::int64_t low = builtin.returns_signed ? -(1 << 23) : 0;
    const auto factor = [&](unsigned i) {
      return graph_.only_within(argument(i), low, low + (1 << 24) - 1);
    };
    return graph_.make(Op::add, graph_.make(Op::multiply, factor(0), factor(1)),
                       name == "mad24" ? argument(2) : 0);
  }
  if (name == "select") {
    // A vector's lanes are chosen by their sign bits.
    const NodeId mask = number(call.getArgOperand(2), true, lane);
    const bool vector = call.getType()->isVectorTy();
    const Condition test = conditions_.is_set(graph_.flag(vector ? Op::less : Op::equal, mask, 0));
    return conditions_.choose(test, argument(vector ? 1 : 0), argument(vector ? 0 : 1));
  }
  if (name == "any" || name == "all") {
    const llvm::Value* vector = call.getArgOperand(0);
    Condition holds = name == "all" ? Condition::always : Condition::never;
    for (unsigned i = 0; i < lane_count(vector->getType()); ++i) {
      const Condition set = conditions_.is_set(graph_.flag(Op::less, number(vector, true, i), 0));
      holds = name == "all" ? conditions_.both(holds, set) : conditions_.either(holds, set);
    }
    return conditions_.flag(holds);
  }
  if (name.starts_with("convert_")) {
    return name.find("_sat") == std::string_view::npos ? argument(0) : saturated(argument(0));
  }
  return std::nullopt;
}

}  // namespace yoke::kernels::helper
