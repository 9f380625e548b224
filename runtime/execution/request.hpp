#pragma once

#include "runtime/execution/shape.hpp"

namespace yoke::core {

/// A launch as it was submitted: what planning, staging and running all work from.
struct Request {
  Core& core;
  std::shared_ptr<const KernelChoice> choice;
  Call call;
  std::shared_ptr<Shape> shape;

  KernelState& kernel() const { return *choice->kernel; }
  std::size_t memory_count() const { return call.memories.size(); }
  Allocation& allocation(std::size_t memory) const { return *call.memories[memory].allocation; }
  const Shape::Use& use(std::size_t memory) const { return shape->uses()[memory]; }

  /// Whether the host is going to need what the launch writes to a memory.
  scheduler::Habit::Wanted wanted(std::size_t memory) const {
    using Wanted = scheduler::Habit::Wanted;
    if (use(memory).write_bytes == 0) return Wanted::no;
    if (call.memories[memory].borrowed) return Wanted::yes;
    return allocation(memory).with_state([&](const auto&, const scheduler::Habit& habit) {
      return habit.wanted(call.memories[memory].use);
    });
  }
};

}  // namespace yoke::core
