#include "kernels/evaluation/evaluator.hpp"

#include <cstring>

#include "kernels/evaluation/arithmetic.hpp"

namespace yoke::kernels {
namespace {

/// After this many values, alternatives are covered by intervals instead of cases.
constexpr std::size_t kBranchingSteps = 20000;

}  // namespace

Evaluator::Evaluator(const std::vector<Node>& nodes, const scheduler::Grid& grid,
                     const std::vector<Binding>& bindings, const scheduler::Box& groups)
    : nodes_(nodes), grid_(grid), bindings_(bindings), places_(nodes.size()) {
  const scheduler::Box items = grid.items(groups);
  for (unsigned d = 0; d < 3; ++d) {
    global_id_[d] = domain_.every({items.begin[d], Wide{items.end[d]} - 1});
  }
}

void Evaluator::restore(const Checkpoint& point) {
  for (; known_.size() > point.values; known_.pop_back()) places_[known_.back().node] = 0;
  domain_.restore(point.domain);
}

void Evaluator::bind(NodeId id, const Linear& value) {
  known_.emplace_back(id, value);
  places_[id] = static_cast<std::uint32_t>(known_.size());
}

Linear Evaluator::value(NodeId id) {
  const Node& node = nodes_[id];
  if (node.op == Op::constant) return node.value;
  if (++steps_ == kBranchingSteps) domain_.stop_branching();
  const bool known = places_[id] != 0;
  Linear result = known ? known_[places_[id] - 1].value : compute(node);
  domain_.settle(result);
  if (!known) bind(id, result);
  return result;
}

Linear Evaluator::compute(const Node& node) {
  const auto [a, b, c] = node.operands;
  switch (node.op) {
    case Op::argument:
      return argument(node);
    case Op::image_shape:
      return image_shape(node);
    case Op::dimensions:
      return grid_.dimensions;
    case Op::unknown: {
      const Wide low = domain_.range(value(b)).low;
      return domain_.some({low, domain_.range(value(c)).high});
    }
    case Op::each: {
      const Linear count = value(a);
      Linear index = domain_.every({0, std::min(domain_.range(count).high - 1, kAnyValue.high)});
      domain_.require(domain_.sum(count + -1, index, -1));
      return index;
    }
    case Op::last:
      return last(node);
    case Op::as_signed:
    case Op::as_unsigned:
      return arithmetic::wrap(domain_, value(a), node.bits, node.op == Op::as_signed);
    case Op::select:
      return select(node);
    default:
      if (node.op >= Op::global_id && node.op <= Op::global_offset) return work_item(node);
      if (node.op >= Op::add && node.op <= Op::maximum) return compute_binary(node);
      return domain_.some(kAnyValue);
  }
}

Linear Evaluator::compute_binary(const Node& node) {
  Linear a = value(node.operands[0]);
  const Linear b = value(node.operands[1]);
  domain_.settle(a);
  switch (node.op) {
    case Op::add:
      return arithmetic::add(domain_, a, b, 1);
    case Op::subtract:
      return arithmetic::add(domain_, a, b, -1);
    case Op::multiply:
      return arithmetic::multiply(domain_, a, b);
    case Op::divide:
      return arithmetic::divide(domain_, a, b).quotient;
    case Op::remainder:
      return arithmetic::divide(domain_, a, b).remainder;
    case Op::shift_left:
      return arithmetic::shift_left(domain_, a, b);
    case Op::shift_right:
      return arithmetic::shift_right(domain_, a, b);
    case Op::bit_and:
      return arithmetic::bit_and(domain_, a, b);
    case Op::minimum:
      return arithmetic::minimum(domain_, a, b, exactly_);
    default:
      return -arithmetic::minimum(domain_, -a, -b, exactly_);
  }
}

Linear Evaluator::argument(const Node& node) {
  const std::string& bytes = bindings_[node.index].value;
  const auto offset = static_cast<std::size_t>(node.value);
  const auto load = [&](auto number) -> Linear {
    if (offset + sizeof number > bytes.size()) return domain_.some(kAnyValue);
    std::memcpy(&number, bytes.data() + offset, sizeof number);
    return number;
  };
  if (node.bits <= 8) return load(std::int8_t{});
  if (node.bits <= 16) return load(std::int16_t{});
  return node.bits <= 32 ? load(std::int32_t{}) : load(std::int64_t{});
}

Linear Evaluator::image_shape(const Node& node) {
  const std::optional<ImageShape>& image = bindings_[node.index].image;
  if (!image) return domain_.some({1, kAnyValue.high});
  const std::array fields{image->width,       image->height,    image->depth,
                          image->pixel_bytes, image->row_pitch, image->slice_pitch};
  return fields[static_cast<std::size_t>(node.value) % fields.size()];
}

Linear Evaluator::work_item(const Node& node) {
  const unsigned d = node.index;
  switch (node.op) {
    case Op::global_id:
      return global_id_[d];
    case Op::global_size:
      return grid_.global[d];
    case Op::group_count:
      return grid_.groups(d);
    case Op::global_offset:
      return grid_.offset[d];
    case Op::local_size:
      if (grid_.global[d] % grid_.local[d] == 0) return grid_.local[d];
      return domain_.some({1, grid_.local[d]});
    default: {
      const Division ids = domain_.divide(global_id_[d] + -Wide{grid_.offset[d]}, grid_.local[d]);
      return node.op == Op::group_id ? ids.quotient : ids.remainder;
    }
  }
}

Linear Evaluator::select(const Node& node) {
  const auto [condition, yes, no] = node.operands;
  if (const std::optional<bool> holds = decide(test(condition, true))) {
    return value(*holds ? yes : no);
  }
  if (const std::optional<unsigned> holds = domain_.choose(2)) {
    assume(condition, *holds != 0);
    return value(*holds != 0 ? yes : no);
  }
  const Linear first = value(yes);
  return arithmetic::either(domain_, first, value(no));
}

Evaluator::Test Evaluator::test(NodeId condition, bool holds) {
  const Node& node = nodes_[condition];
  if (node.op == Op::negation) return test(node.operands[0], !holds);
  if (node.op != Op::less && node.op != Op::equal) {
    return {Test::Kind::nonnegative, domain_.some(kAnyValue)};
  }
  Linear a = value(node.operands[0]);
  const Linear b = value(node.operands[1]);
  domain_.settle(a);
  const Linear excess = domain_.sum(a, b, -1);
  if (node.op == Op::equal) return {holds ? Test::Kind::zero : Test::Kind::nonzero, excess};
  return {Test::Kind::nonnegative, holds ? -excess + -1 : excess};
}

std::optional<bool> Evaluator::decide(const Test& test) const {
  const Interval margins = domain_.range(test.margin);
  if (test.kind == Test::Kind::nonnegative) {
    if (margins.low >= 0 || margins.high < 0) return margins.low >= 0;
  } else if (margins.extent() == 0 || !margins.contains(0)) {
    return margins.contains(0) == (test.kind == Test::Kind::zero);
  }
  return std::nullopt;
}

void Evaluator::assume(NodeId condition, bool holds) {
  if (nodes_[condition].op == Op::loop) return enter(nodes_[condition]);
  const auto [kind, margin] = test(condition, holds);
  if (kind == Test::Kind::nonzero) return domain_.require_nonzero(margin);
  domain_.require(margin);
  if (kind == Test::Kind::zero) domain_.require(-margin);
}

}  // namespace yoke::kernels
