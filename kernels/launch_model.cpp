#include "kernels/launch_model.hpp"

#include <mutex>
#include <stdexcept>

#include "kernels/evaluation/launch.hpp"
#include "kernels/evaluation/verdict.hpp"

namespace yoke::kernels {
namespace {

using scheduler::Box;
using scheduler::Footprint;
using scheduler::Region;

/// Gaps up to this size are cheaper to move than to skip.
constexpr scheduler::Bytes kSmallGap = 128;
constexpr std::size_t kMaxCertainComplexity = 256;

/// Without an analysis, a `const` in the signature proves nothing: a cast may drop it.
bool may_write(const KernelSummary& kernel, std::size_t index, const Binding& binding) {
  const Parameter& parameter = kernel.parameters[index];
  return parameter.written ||
         (!kernel.accesses && parameter.kind == ParameterKind::global && !binding.read_only);
}

/// Adds what one variant touches. `overwritten` gets all that it certainly writes.
void add_variant(const Launch& launch, const KernelSummary& kernel, const Box& groups,
                 Footprints& footprints, std::optional<Overrun>* overrun) {
  if (kernel.accesses) {
    launch.trace(
        kernel, groups, kSmallGap,
        [&](const Access& access, const Region& region, bool certain) {
          Footprint& footprint = footprints[launch.bindings[access.parameter].allocation];
          if (access.possible && access.reads()) widen(footprint.read, region);
          if (access.possible && access.writes()) widen(footprint.write, region);
          if (certain && footprint.overwritten.complexity() < kMaxCertainComplexity) {
            footprint.overwritten |= region;
          }
        },
        overrun);
    return;
  }
  for (std::size_t i = 0; i < launch.bindings.size(); ++i) {
    const Binding& binding = launch.bindings[i];
    if (binding.allocation == Binding::kNoAllocation) continue;
    const Region all(binding.offset, binding.offset + binding.size);
    footprints[binding.allocation].read |= all;
    if (may_write(kernel, i, binding)) footprints[binding.allocation].write |= all;
  }
}

Footprints evaluate(const Launch& launch, const Box& groups, std::size_t allocations,
                    std::optional<Overrun>* overrun = nullptr) {
  Footprints result(allocations);
  add_variant(launch, *launch.variants.front(), groups, result, overrun);
  for (std::size_t v = 1; v < launch.variants.size(); ++v) {
    if (launch.variants[v] == launch.variants.front()) continue;
    Footprints other(allocations);
    std::optional<Overrun> others;
    add_variant(launch, *launch.variants[v], groups, other, overrun ? &others : nullptr);
    if (overrun && !others) overrun->reset();
    for (std::size_t a = 0; a < allocations; ++a) {
      widen(result[a].read, other[a].read);
      widen(result[a].write, other[a].write);
      result[a].overwritten &= other[a].overwritten;
    }
  }
  return result;
}

/// The bytes of an allocation that the launch may read, or write, at all.
Region argument_bytes(const Launch& launch, std::size_t allocation, bool writing) {
  Region bytes;
  for (std::size_t i = 0; i < launch.bindings.size(); ++i) {
    const Binding& binding = launch.bindings[i];
    const auto writes = [&](const KernelSummary* kernel) { return may_write(*kernel, i, binding); };
    if (binding.allocation == static_cast<int>(allocation) &&
        (!writing || std::ranges::any_of(launch.variants, writes))) {
      bytes |= Region(binding.offset, binding.offset + binding.size);
    }
  }
  return bytes;
}

void fill_small_gaps(Region& region) {
  if (!region.empty() && !region.solid()) region = region.without_gaps(kSmallGap);
}

void confine(Region& region, const Region& bounds) {
  if (!bounds.contains(region)) region &= bounds;
}

/// Narrows what is certainly written to what needs no preloading. Where that would leave a fine
/// comb to preload, as `out[2 * i]` does, one plain copy of it all is quicker.
void settle_overwritten(Footprint& footprint, const Region& read_by_anyone) {
  Region& overwritten = footprint.overwritten;
  confine(overwritten, footprint.write);
  overwritten -= read_by_anyone;
  if (overwritten.empty() || overwritten.solid()) return;
  overwritten -= (footprint.write - overwritten).without_gaps(kSmallGap);
}

}  // namespace

struct LaunchModel::State {
  Launch launch;
  Footprints whole;
  std::optional<Overrun> overrun;
  /// By allocation: whether the launch leaves holes in what it writes. If not, a gap in a piece's
  /// writes is another piece's, and filling it would force a merge.
  boost::container::small_vector<bool, 16> writes_have_gaps;
  std::once_flag verdict_reached;
  Verdict verdict;
};

LaunchModel::LaunchModel(std::vector<const KernelSummary*> variants, const scheduler::Grid& grid,
                         std::vector<Binding> bindings)
    : state_(std::make_unique<State>()) {
  int allocations = 0;
  for (const Binding& binding : bindings) {
    allocations = std::max(allocations, binding.allocation + 1);
  }
  const auto matches = [&](const KernelSummary* kernel) {
    return kernel->parameters.size() == bindings.size();
  };
  if (variants.empty() || !std::ranges::all_of(variants, matches)) {
    throw std::invalid_argument("a launch model needs one binding for each kernel parameter");
  }
  state_->launch = {std::move(variants), grid, std::move(bindings)};
  state_->whole = evaluate(state_->launch, grid.whole(), allocations, &state_->overrun);
  for (std::size_t a = 0; a < state_->whole.size(); ++a) {
    Footprint& footprint = state_->whole[a];
    const auto shared = std::ranges::count(state_->launch.bindings, a, &Binding::allocation) > 1;
    state_->writes_have_gaps.push_back(!footprint.write.solid());
    fill_small_gaps(footprint.read);
    fill_small_gaps(footprint.write);
    // A filled gap may lie between two arguments.
    if (shared) {
      confine(footprint.read, argument_bytes(state_->launch, a, false));
      confine(footprint.write, argument_bytes(state_->launch, a, true));
    }
    settle_overwritten(footprint, footprint.read);
  }
}

LaunchModel::~LaunchModel() = default;

const scheduler::Grid& LaunchModel::grid() const { return state_->launch.grid; }
const std::vector<Binding>& LaunchModel::bindings() const { return state_->launch.bindings; }
const Footprints& LaunchModel::whole() const { return state_->whole; }
const std::optional<Overrun>& LaunchModel::overrun() const { return state_->overrun; }

Footprints LaunchModel::footprints(const Box& groups) const {
  const Footprints& all = whole();
  if (groups == grid().whole()) return all;
  if (groups.volume() == 0) return Footprints(all.size());
  Footprints result = evaluate(state_->launch, groups, all.size());
  for (std::size_t a = 0; a < result.size(); ++a) {
    Footprint& footprint = result[a];
    fill_small_gaps(footprint.read);
    if (state_->writes_have_gaps[a]) fill_small_gaps(footprint.write);
    confine(footprint.read, all[a].read);
    confine(footprint.write, all[a].write);
    settle_overwritten(footprint, all[a].read);
  }
  return result;
}

const Verdict& LaunchModel::verdict() const {
  std::call_once(state_->verdict_reached,
                 [&] { state_->verdict = reach_verdict(state_->launch, *this); });
  return state_->verdict;
}

}  // namespace yoke::kernels
