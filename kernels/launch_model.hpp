// One launch as the analysis sees it: what its pieces touch, and whether and how it may be split.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/summary.hpp"
#include "scheduler/footprint.hpp"

namespace yoke::kernels {

/// Pixel (x, y, z) lies at x * pixel_bytes + y * row_pitch + z * slice_pitch. The layer of any
/// array image is z, so a 1-D array has height 1 and `depth` layers.
struct ImageShape {
  std::int64_t width = 1;
  std::int64_t height = 1;
  std::int64_t depth = 1;
  scheduler::Bytes pixel_bytes = 0;
  scheduler::Bytes row_pitch = 0;
  scheduler::Bytes slice_pitch = 0;

  bool operator==(const ImageShape&) const = default;
};

/// One argument. Buffers that overlap are ranges of one allocation.
struct Binding {
  static constexpr int kNoAllocation = -1;

  /// A by-value argument, in the parameter's own type. A sampler is a uint32 of Clang's CLK_*
  /// bits, of which only the lowest matters here: set for normalised coordinates.
  std::string value;
  /// A buffer argument: its allocation, counted from 0, and its bytes there.
  int allocation = kNoAllocation;
  scheduler::Bytes offset = 0;
  scheduler::Bytes size = 0;
  /// If set, the user's word on which bytes of the argument a box of global ids may touch.
  std::function<scheduler::Region(const scheduler::Box& items)> declared;
  /// An image argument's layout within its bytes. Without it, any access touches them all.
  std::optional<ImageShape> image;
  /// Where the pointer stands within its bytes. Only one into shared virtual memory can reach back.
  scheduler::Bytes pointer = 0;
  /// The user's word that no kernel writes these bytes.
  bool read_only = false;
};

/// Footprints by allocation, as offsets into the allocation.
using Footprints = std::vector<scheduler::Footprint>;

/// How an allocation gets to and from the devices of a split launch.
struct Travel {
  enum class Kind { untouched, partitioned, replicated, merged, combined };

  /// From sample pieces, so an estimate; nothing about correctness depends on it.
  Kind kind = Kind::untouched;
  /// The access that forces replication or a merge, as "file:line: what it does".
  std::string cause;
  /// Estimates too: what every piece needs however small it is, and what pieces write in common.
  scheduler::Bytes replicated_bytes = 0;
  scheduler::Bytes merged_bytes = 0;
  /// Disjoint rules that cover all that the launch may write.
  std::vector<scheduler::MergeRule> rules;
};

struct Verdict {
  /// Empty if any pieces along `dimension`, cut at multiples of `granule` groups, are safe on
  /// separate memories. Otherwise why the launch runs whole, as "file:line: cause" where a line is
  /// to blame.
  std::string whole_because;
  unsigned dimension = 0;
  scheduler::Groups granule = 1;
  /// By allocation.
  std::vector<Travel> travel;

  bool splits() const { return whole_because.empty(); }
};

/// A write that certainly happens, and lies beyond its argument.
struct Overrun {
  std::size_t parameter = 0;
  /// How many bytes the argument would need.
  scheduler::Bytes needed = 0;
  /// "file:line".
  std::string where;
};

/// Immutable, and safe to use from several threads.
class LaunchModel {
 public:
  /// `variants` holds the kernel as each device compiles it, all with one signature; footprints
  /// cover every one of them. They must outlive the model. The grid is not empty.
  LaunchModel(std::vector<const KernelSummary*> variants, const scheduler::Grid& grid,
              std::vector<Binding> bindings);
  ~LaunchModel();

  const scheduler::Grid& grid() const;
  const std::vector<Binding>& bindings() const;

  /// The footprints of the whole launch.
  const Footprints& whole() const;

  /// Set only if every variant has one.
  const std::optional<Overrun>& overrun() const;

  /// The footprints of a box of groups, which lie within `whole()` and within the arguments.
  /// Small repeating gaps in `read` and `write` are filled, since moving them is cheaper than
  /// skipping them, and for that reason `overwritten` has no small repeating runs among such gaps.
  Footprints footprints(const scheduler::Box& groups) const;

  /// Worked out on first use, so that a launch too small to split never pays for it.
  const Verdict& verdict() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace yoke::kernels
