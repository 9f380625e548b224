#include "runtime/execution/declarations.hpp"

namespace yoke::core {
namespace {

using scheduler::Box;
using scheduler::Bytes;
using scheduler::Region;

constexpr std::uint64_t kFar = std::uint64_t{1} << 58;

/// `count` times `bytes`, or somewhere beyond any buffer.
Bytes scaled(std::uint64_t count, std::uint64_t bytes) {
  return static_cast<Bytes>(bytes == 0 ? 0 : std::min(count, kFar / bytes) * bytes);
}

Region neighbourhood(const Box& items, const scheduler::Grid& grid, std::uint64_t radius,
                     Bytes item_bytes) {
  Region region(0, item_bytes);
  Bytes stride = item_bytes;
  for (unsigned d = 0; d < grid.dimensions; ++d) {
    // Rows end where the launch does, but the last dimension goes on as far as the buffer.
    const std::uint64_t extent = grid.offset[d] + grid.global[d];
    const std::uint64_t begin = items.begin[d] - std::min(radius, items.begin[d]);
    std::uint64_t end = items.end[d] + radius;
    if (d + 1 < grid.dimensions) end = std::min(end, extent);
    region = region.repeated(scaled(end - begin, stride) / stride, stride)
                 .shifted(scaled(begin, stride));
    stride = std::max(scaled(extent, stride), stride);
  }
  return region;
}

}  // namespace

std::function<Region(const Box&)> declared_bytes(const detail::Argument& argument,
                                                 const std::shared_ptr<const ByPiece>& by_piece,
                                                 const scheduler::Grid& grid) {
  if (!argument.declaration) return nullptr;
  const std::size_t element = argument.element.bytes;
  if (const auto* near = std::get_if<detail::Neighbourhood>(argument.declaration)) {
    if (near->elements_per_item == 0)
      throw ArgumentError("a declaration needs at least one element per work-item");
    return [grid, radius = std::min<std::uint64_t>(near->radius, kFar),
            bytes = scaled(near->elements_per_item, element)](const Box& items) {
      return neighbourhood(items, grid, radius, bytes);
    };
  }
  if (!by_piece) return nullptr;
  return [element, weak = std::weak_ptr(by_piece)](const Box& items) {
    const std::shared_ptr<const ByPiece> function = weak.lock();
    if (!function) return Region(0, kFar);
    const Elements elements = (*function)(to_piece(items));
    return Region(scaled(elements.begin, element), scaled(elements.end, element));
  };
}

}  // namespace yoke::core
