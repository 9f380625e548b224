#include "kernels/evaluation/launch.hpp"

namespace yoke::kernels {

using scheduler::Region;

void widen(Region& region, const Region& more) {
  constexpr std::size_t kMaxComplexity = 256;
  if (region.empty()) {
    region = more;
  } else if (region.solid() && more.solid() && more.begin_offset() <= region.end_offset() &&
             region.begin_offset() <= more.end_offset()) {
    region = {std::min(region.begin_offset(), more.begin_offset()),
              std::max(region.end_offset(), more.end_offset())};
  } else {
    region |= more;
    if (region.complexity() > kMaxComplexity) region = region.hull();
  }
}

std::vector<Region> Launch::declared_regions(const scheduler::Box& groups) const {
  std::vector<Region> regions;
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    if (!bindings[i].declared) continue;
    regions.resize(bindings.size());
    regions[i] = bindings[i].declared(grid.items(groups));
  }
  return regions;
}

void Launch::note_overrun(const Access& access, const Lattice& offsets,
                          std::optional<Overrun>& overrun) const {
  const Binding& binding = bindings[access.parameter];
  const Wide end = offsets.last() + binding.pointer + access.bytes;
  if (end <= binding.size || end > power_of_two(62) || access.width == 0) return;
  if (!overrun || (overrun->parameter == access.parameter && overrun->needed < end))
    overrun = {access.parameter, static_cast<scheduler::Bytes>(end), access.where};
}

std::vector<Touch> Launch::touches(const scheduler::Box& groups) const {
  std::vector<Touch> result;
  for (const KernelSummary* kernel : variants) {
    trace(*kernel, groups, 0, [&](const Access& access, const Region& region, bool) {
      if (!access.possible) return;
      if (result.empty() || result.back().access != &access) {
        result.push_back(
            {&access, &kernel->parameters[access.parameter], &bindings[access.parameter], {}});
      }
      widen(result.back().region, region);
    });
  }
  return result;
}

}  // namespace yoke::kernels
