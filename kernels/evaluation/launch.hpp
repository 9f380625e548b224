// Turns the accesses of a launch into regions of its allocations.
#pragma once

#include "kernels/accesses.hpp"
#include "kernels/evaluation/evaluator.hpp"
#include "kernels/evaluation/lattice_region.hpp"
#include "kernels/launch_model.hpp"

namespace yoke::kernels {

/// Adds to a region that may be too large, but must stay cheap to work with.
void widen(scheduler::Region& region, const scheduler::Region& more);

/// What one access may touch.
struct Touch {
  const Access* access;
  const Parameter* parameter;
  const Binding* binding;
  scheduler::Region region;
};

struct Launch {
  std::vector<const KernelSummary*> variants;
  scheduler::Grid grid;
  std::vector<Binding> bindings;

  /// Calls visit(access, region, certain) with regions of the access's allocation, in which gaps
  /// of up to `read_gap` bytes are filled for plain reads. `kernel` has accesses. An overrun
  /// is stored at `overrun`, if that is given.
  template <typename Visit>
  void trace(const KernelSummary& kernel, const scheduler::Box& groups, scheduler::Bytes read_gap,
             const Visit& visit, std::optional<Overrun>* overrun = nullptr) const {
    const std::vector<scheduler::Region> declared = declared_regions(groups);
    Evaluator evaluator(kernel.accesses->nodes, grid, bindings, groups);
    evaluator.walk(kernel.accesses->body, [&](const Access& access, Lattice offsets) {
      const Binding& binding = bindings[access.parameter];
      if (overrun && access.certain && offsets.exact) note_overrun(access, offsets, *overrun);
      if (binding.allocation == Binding::kNoAllocation) return;
      if (!access.possible && !offsets.exact) return;
      offsets.first += binding.pointer;
      scheduler::Region region =
          region_of(offsets, access.bytes, binding.size, access.writes() ? 0 : read_gap);
      if (binding.declared) region &= declared[access.parameter];
      if (binding.offset != 0) region = region.shifted(binding.offset);
      if (!region.empty()) visit(access, region, access.certain && offsets.exact);
    });
  }

  /// Every possible access of every variant, with no gaps filled.
  std::vector<Touch> touches(const scheduler::Box& groups) const;

  void note_overrun(const Access& access, const Lattice& offsets,
                    std::optional<Overrun>& overrun) const;

  /// By parameter; empty if nothing is declared.
  std::vector<scheduler::Region> declared_regions(const scheduler::Box& groups) const;
};

}  // namespace yoke::kernels
