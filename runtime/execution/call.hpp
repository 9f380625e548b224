// The arguments of one launch: checked, copied, and sorted into allocations.
#pragma once

#include "runtime/execution/declarations.hpp"
#include "runtime/execution/kernel_state.hpp"
#include "runtime/memory/allocation.hpp"

namespace yoke::core {

template <class T>
using PerMemory = boost::container::small_vector<T, 4>;

struct Call {
  struct Argument {
    static constexpr int kNoMemory = -1;
    /// A place in `memories`. Without one, `offset` is into `values`.
    int memory = kNoMemory;
    Bytes offset = 0;
    Bytes size = 0;
    /// Bytes before the pointer that the kernel may reach.
    Bytes behind = 0;
    bool read_only = false;
    /// The user's function, which must not outlive the launch as its Shape may.
    std::shared_ptr<const ByPiece> by_piece{};
  };
  struct Memory {
    std::shared_ptr<Allocation> allocation;
    /// The caller's memory, which is read afresh and gets the result back.
    bool borrowed = false;
    /// Reached through pointers in the data.
    bool indirect = false;
    scheduler::Habit::Use use{};
  };
  struct Reduction {
    std::size_t argument;
    std::size_t count;
    detail::Fold fold;
  };

  boost::container::small_vector<Argument, 8> arguments;
  boost::container::small_vector<std::byte, 64> values;
  PerMemory<Memory> memories;
  std::vector<Reduction> reductions;
};

/// Throws ArgumentError.
Call bind_arguments(Core& core, const KernelChoice& choice, const scheduler::Grid& grid,
                    std::span<const detail::Argument> arguments);

/// The error for what is wrong with one argument.
ArgumentError argument_error(const KernelState& kernel, std::size_t index,
                             const std::string& problem);

}  // namespace yoke::core
