#include "kernels/explanation.hpp"

#include <fmt/format.h>

#include <sstream>

#include "kernels/evaluation/spans.hpp"

namespace yoke::kernels {
namespace {

using scheduler::Footprint;
using scheduler::Region;

/// The arguments that share an allocation.
struct Memory {
  std::string names;
  Region bytes;
};

std::vector<Memory> memories_of(const KernelSummary& kernel, const LaunchModel& model) {
  std::vector<Memory> memories(model.whole().size());
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const Binding& binding = model.bindings()[i];
    if (binding.allocation == Binding::kNoAllocation) continue;
    Memory& memory = memories[binding.allocation];
    memory.names += (memory.names.empty() ? "" : " = ") + kernel.parameters[i].name;
    memory.bytes |= Region(binding.offset, binding.offset + binding.size);
  }
  return memories;
}

const char* describe(Travel::Kind kind) {
  switch (kind) {
    case Travel::Kind::partitioned:
      return "partitioned: each device gets the part that it uses";
    case Travel::Kind::replicated:
      return "replicated: each device gets a copy";
    case Travel::Kind::merged:
      return "merged: what each device changed is joined at the end";
    case Travel::Kind::combined:
      return "combined: each device's atomics are joined at the end";
    default:
      return "untouched";
  }
}

void print_footprints(std::ostream& out, const std::vector<Memory>& memories,
                      const Footprints& footprints) {
  for (std::size_t a = 0; a < memories.size(); ++a) {
    const Footprint& footprint = footprints[a];
    const auto print = [&](const char* verb, const Region& region) {
      if (region.empty()) return;
      out << fmt::format("    {:<11}{} ", verb, memories[a].names);
      if (region == memories[a].bytes) {
        out << "(all of it)\n";
      } else {
        out << region << '\n';
      }
    };
    print("reads", footprint.read);
    print("overwrites", footprint.overwritten);
    print("may write", footprint.write - footprint.overwritten);
  }
}

}  // namespace

std::string explanation(const KernelSummary& kernel, const LaunchModel& model, unsigned pieces) {
  const scheduler::Grid& grid = model.grid();
  const Verdict& verdict = model.verdict();
  const std::vector<Memory> memories = memories_of(kernel, model);
  std::ostringstream out;
  const auto sizes = [&](const scheduler::Index3& index) {
    return fmt::to_string(fmt::join(index.begin(), index.begin() + grid.dimensions, " x "));
  };
  out << fmt::format("{}: {} work-items in groups of {}\n", kernel.name, sizes(grid.global),
                     sizes(grid.local));
  if (const std::optional<Overrun>& overrun = model.overrun()) {
    out << fmt::format("  {} is too short: {} writes as far as {} bytes\n",
                       kernel.parameters[overrun->parameter].name, overrun->where, overrun->needed);
  }
  const scheduler::Groups groups = grid.groups(verdict.dimension);
  if (!verdict.splits() || groups == 1) {
    out << "  runs whole: "
        << (verdict.splits() ? "there is one work-group" : verdict.whole_because)
        << "\n  the launch, in bytes\n";
    print_footprints(out, memories, model.whole());
    return out.str();
  }
  out << fmt::format("  splits along dimension {}, which has {} groups", verdict.dimension, groups);
  out << (verdict.granule > 1 ? fmt::format(", at multiples of {}\n", verdict.granule) : "\n");
  for (std::size_t a = 0; a < memories.size(); ++a) {
    const Travel& travel = verdict.travel[a];
    out << fmt::format("  {} is {}\n", memories[a].names, describe(travel.kind));
    if (!travel.cause.empty()) out << "    " << travel.cause << '\n';
  }
  for (const scheduler::Span& span : even_spans(groups, verdict.granule, pieces)) {
    out << fmt::format("  groups [{}, {}), in bytes\n", span.begin, span.end);
    print_footprints(out, memories, model.footprints(grid.slab(verdict.dimension, span)));
  }
  return out.str();
}

}  // namespace yoke::kernels
