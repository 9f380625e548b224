#include "kernels/evaluation/lattice_region.hpp"

namespace yoke::kernels {
namespace {

using scheduler::Bytes;
using scheduler::Region;

/// Interleaved copies beyond this many make a Region large.
constexpr Wide kMaxInterleaved = 8;
constexpr Wide kMaxOffset = power_of_two(58);

/// Drops the values of each stride that cannot land in `target`. Returns whether any are left.
bool trim(Lattice& offsets, Interval target) {
  Wide last = offsets.last();
  for (Stride& stride : offsets.strides) {
    if (last < target.low || offsets.first > target.high) return false;
    const Wide extent = stride.step * (stride.count - 1);
    if (offsets.first + extent > target.high) {
      const Wide dropped = stride.count - 1 - (target.high - offsets.first) / stride.step;
      stride.count -= dropped;
      last -= dropped * stride.step;
    }
    if (last < target.low) return false;
    if (last - stride.step * (stride.count - 1) < target.low) {
      const Wide dropped = stride.count - 1 - (last - target.low) / stride.step;
      stride.count -= dropped;
      offsets.first += dropped * stride.step;
    }
  }
  return last >= target.low && offsets.first <= target.high;
}

/// One stride that covers both.
Stride joined(const Stride& a, const Stride& b) {
  const Wide step = common_divisor(a.step, b.step);
  return {step, (a.step * (a.count - 1) + b.step * (b.count - 1)) / step + 1};
}

/// Sorts the strides, and joins those that interleave or continue each other.
void simplify(Lattice& offsets, Wide bytes) {
  auto& strides = offsets.strides;
  strides.erase(std::remove_if(strides.begin(), strides.end(),
                               [](const Stride& stride) { return stride.count == 1; }),
                strides.end());
  if (strides.size() < 2) return;
  std::ranges::sort(strides, {}, &Stride::step);
  Wide extent = bytes;
  bool solid = true;
  for (std::size_t i = 0; i < strides.size(); ++i) {
    const Stride stride = strides[i];
    if (!solid) {
      const Stride& inner = strides[i - 1];
      const bool continues =
          stride.step % inner.step == 0 && stride.step <= inner.step * inner.count;
      const bool tangled =
          stride.step < extent && (stride.count > kMaxInterleaved || i + 1 < strides.size());
      if (continues || tangled) {
        offsets.exact = offsets.exact && continues;
        strides[i - 1] = joined(inner, stride);
        strides.erase(strides.begin() + i);
        return simplify(offsets, bytes);
      }
    }
    solid = solid && stride.step <= extent;
    extent += stride.step * (stride.count - 1);
  }
}

}  // namespace

Region region_of(Lattice& offsets, Bytes bytes, Bytes size, Bytes gap) {
  const auto everything = [&] {
    offsets.exact = false;
    return Region(0, size);
  };
  const Wide last = offsets.last();
  const bool inside = offsets.first >= 0 && last + bytes <= size;
  if (!inside) {
    if (offsets.first < kAnyValue.low || last > kAnyValue.high) return everything();
    if (!trim(offsets, {1 - bytes, size - 1})) return {};
    if (offsets.first < -kMaxOffset || offsets.last() > kMaxOffset) return everything();
  }
  simplify(offsets, bytes);

  const auto first = static_cast<Bytes>(offsets.first);
  Bytes run = bytes;
  auto stride = offsets.strides.begin();
  for (; stride != offsets.strides.end() && stride->step <= run + gap; ++stride) {
    offsets.exact = offsets.exact && stride->step <= run;
    run += static_cast<Bytes>(stride->step * (stride->count - 1));
  }
  if (stride == offsets.strides.end()) {
    return {std::max<Bytes>(first, 0), std::min(first + run, size)};
  }
  Region region(first, first + run);
  for (; stride != offsets.strides.end(); ++stride) {
    region = region.repeated(static_cast<Bytes>(stride->count), static_cast<Bytes>(stride->step));
  }
  if (!inside) region = region.clipped(0, size);
  return region;
}

}  // namespace yoke::kernels
