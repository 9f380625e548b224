// Gives the nodes of one kernel their values, for one box of work-groups.
#pragma once

#include "kernels/accesses.hpp"
#include "kernels/evaluation/domain.hpp"
#include "kernels/launch_model.hpp"

namespace yoke::kernels {

class Evaluator {
 public:
  Evaluator(const std::vector<Node>& nodes, const scheduler::Grid& grid,
            const std::vector<Binding>& bindings, const scheduler::Box& groups);

  /// Calls visit(access, offsets) for each case of each access that can happen in `scope`.
  template <typename Visit>
  void walk(const Scope& scope, const Visit& visit) {
    for (const Access& access : scope.accesses) {
      in_each_case(true, [&] {
        exactly_ = access.writes();
        const Linear address = value(access.address);
        if (!domain_.empty()) visit(access, domain_.lattice(address));
      });
    }
    for (const Scope& inner : scope.scopes) {
      in_each_case(false, [&] {
        exactly_ = true;
        assume(inner.condition, true);
        if (!domain_.empty()) walk(inner, visit);
      });
    }
  }

 private:
  struct Checkpoint {
    Domain::Checkpoint domain;
    std::size_t values;
  };
  struct Known {
    Known(NodeId id, const Linear& form) : node(id), value(form) {}

    NodeId node;
    Linear value;
  };
  /// A condition as `margin` >= 0, == 0 or != 0.
  struct Test {
    enum class Kind { nonnegative, zero, nonzero };
    Kind kind;
    Linear margin;
  };
  /// The highest value that a loop's counter can have.
  struct Limit {
    Wide iterations;
    /// Where it is known for each work-item; never negative.
    std::optional<Linear> per_item;
  };

  /// With `keep_values`, a body that assumed nothing leaves its values for the next one.
  template <typename Body>
  void in_each_case(bool keep_values, const Body& body) {
    const Checkpoint start = checkpoint();
    Cases cases;
    Cases* const outer = domain_.choose_from(&cases);
    do {
      body();
      if (!keep_values || cases.branched() || domain_.changed_since(start.domain)) restore(start);
    } while (cases.advance());
    domain_.choose_from(outer);
  }

  /// Runs `body` on a supposition, without cases, and forgets all that it did.
  template <typename Body>
  auto suppose(const Body& body) {
    const Checkpoint start = checkpoint();
    Cases* const outer = domain_.choose_from(nullptr);
    auto result = body();
    domain_.choose_from(outer);
    restore(start);
    return result;
  }

  Checkpoint checkpoint() const { return {domain_.checkpoint(), known_.size()}; }
  void restore(const Checkpoint& point);
  void bind(NodeId id, const Linear& value);

  Linear value(NodeId id);
  Linear compute(const Node& node);
  Linear compute_binary(const Node& node);
  Linear argument(const Node& node);
  Linear image_shape(const Node& node);
  Linear work_item(const Node& node);
  Linear select(const Node& node);

  Test test(NodeId condition, bool holds);
  std::optional<bool> decide(const Test& test) const;
  void assume(NodeId condition, bool holds);

  // In loops.cpp.
  void enter(const Node& loop);
  Linear last(const Node& loop);
  Limit limit(const Node& loop);
  Limit limit_by(const Node& loop, NodeId condition);
  bool ends_at(const Node& loop, NodeId condition, const Linear& iteration);
  std::optional<Linear> linear_margin(const Node& loop, NodeId condition, const Linear& counter);

  const std::vector<Node>& nodes_;
  const scheduler::Grid& grid_;
  const std::vector<Binding>& bindings_;
  Domain domain_;
  std::array<Linear, 3> global_id_;
  /// The values so far, as a stack, and for each node its place there plus one.
  boost::container::small_vector<Known, 48> known_;
  boost::container::small_vector<std::uint32_t, 128> places_;
  bool exactly_ = false;
  std::size_t steps_ = 0;
};

}  // namespace yoke::kernels
