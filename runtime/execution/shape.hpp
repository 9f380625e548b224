// All that launches with the same grid, sizes and index-forming scalars have in common.
#pragma once

#include "kernels/launch_model.hpp"
#include "runtime/execution/call.hpp"

namespace yoke::core {

using scheduler::Slabs;
using scheduler::Span;
using scheduler::Team;

/// How a launch is cut into slabs.
struct Layout {
  Slabs slabs = 1;
  /// Null in the ideal layout, which has a slab for each work-group and is only for planning.
  const kernels::Verdict* verdict = nullptr;
  std::string whole_because{};
};

class Shape {
 public:
  /// What the whole launch does with one allocation.
  struct Use {
    scheduler::Footprint whole;
    /// The bytes whose old values it needs.
    Region need{};
    Bytes need_bytes = 0;
    Bytes write_bytes = 0;
    /// The ranges by which it is ordered among other work.
    Region read_hull{};
    Region write_hull{};
    Bytes alignment = 1;

    /// Whether a device needs the allocation at all. A kernel can ask an image for its size.
    bool touched = false;
  };

  /// The last decision, while it is simple enough to repeat without thought.
  struct Routine {
    Team among = 0;
    scheduler::PolicyChoice::Kind policy{};
    std::size_t device = 0;
    scheduler::Plan::Why why{};
    unsigned streak = 0;
    /// How many launches may repeat it, and how many of those are left.
    unsigned granted = 0;
    unsigned left = 0;
    Seconds kernel = 0;
  };

  /// From the kernel's recent shapes if possible. Throws ArgumentError.
  static std::shared_ptr<Shape> of(const KernelChoice& choice, const scheduler::Grid& grid,
                                   const Call& call, std::span<const detail::Argument> arguments);

  const scheduler::Grid& grid() const { return model_.grid(); }
  const std::vector<Use>& uses() const { return uses_; }
  const std::optional<kernels::Overrun>& overrun() const { return model_.overrun(); }
  bool declared() const { return declared_; }

  const Layout& ideal_layout() const { return ideal_; }
  /// Analyses the launch on first use, which takes far longer than a small launch does.
  const Layout& layout();
  bool has_layout() const { return has_layout_; }
  /// The work-groups and footprints of some slabs of layout().
  scheduler::Box box(Span slabs) const;
  kernels::Footprints footprints(Span slabs) const;

  /// Why a device that has finished building cannot run the launch; empty if it can.
  std::string objection(const Device& device, const KernelState& kernel) const;
  /// Those of `team` that have finished building and have no objection.
  Team able(const Devices& devices, const KernelState& kernel, Team team);

  /// Guarded by the mutex of the kernel's history.
  Routine routine;

 private:
  using Key = boost::container::small_vector<std::uint64_t, 48>;
  Shape(const KernelState& kernel, const scheduler::Grid& grid, const Call& call,
        std::span<const detail::Argument> arguments, Key key);
  static Key key_of(const KernelState& kernel, const scheduler::Grid& grid, const Call& call);

  Key key_;
  kernels::LaunchModel model_;
  std::vector<Use> uses_;
  std::vector<ImageLayout> images_;
  Bytes local_bytes_ = 0;
  Bytes largest_constant_ = 0;
  bool declared_ = false;
  bool indirect_ = false;
  Layout ideal_;
  Layout layout_;
  std::once_flag laying_out_;
  std::atomic<bool> has_layout_ = false;
  std::atomic<Team> judged_ = 0;
  std::atomic<Team> able_ = 0;
};

}  // namespace yoke::core
