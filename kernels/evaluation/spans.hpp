#pragma once

#include <vector>

#include "scheduler/grid.hpp"

namespace yoke::kernels {

/// Cuts `groups` into at most `most` spans of nearly one size, at multiples of `granule`.
inline std::vector<scheduler::Span> even_spans(scheduler::Groups groups, scheduler::Groups granule,
                                               scheduler::Groups most) {
  const scheduler::Groups slabs = (groups - 1) / granule + 1;
  const scheduler::Groups count = std::min(slabs, most);
  const auto cut = [&](scheduler::Groups i) {
    return std::min(groups, (slabs / count * i + std::min(i, slabs % count)) * granule);
  };
  std::vector<scheduler::Span> spans(count);
  for (scheduler::Groups i = 0; i < count; ++i) spans[i] = {cut(i), cut(i + 1)};
  return spans;
}

}  // namespace yoke::kernels
