#include "samples/problems/dot.hpp"

#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::dot_workload {

SAMPLES_VECTORISED void sum_tiles(const Data& data, std::size_t length) {
  const auto x = data.as<float>(0), y = data.as<float>(1), partial = data.as<float>(2);
  for (std::size_t tile = 0; tile < partial.size(); ++tile) {
    const std::size_t end = std::min(x.size(), (tile + 1) * length);
    float sum = 0;
    for (std::size_t i = tile * length; i < end; ++i) sum += x[i] * y[i];
    partial[tile] = sum;
  }
}

/// Every contender stops at the partial sums, of which there are few.
Job make(std::size_t n) {
  const Tiles tiles(n);
  return {.source = dot::kSource,
          .kernel = "dot_product",
          .arrays = {input(n, dot::x_at).each(tiles.length), input(n, dot::y_at).each(tiles.length),
                     output<float>(tiles.count).each(1)},
          .units = tiles.count,
          .launch =
              [=](auto& kernel, auto arrays, Call call) {
                kernel.launch(Tiles::range(call.units.size()), arrays[0], arrays[1], arrays[2],
                              tiles.elements_in(call.units.begin, call.units.end), tiles.length);
              },
          .verify =
              [=](const Data& data) {
                return holds(tiles.count, 1024, [&](std::size_t tile) {
                  const std::size_t first = tile * tiles.length;
                  return dot::verify(data.as<float>(2)[tile], first,
                                     first + tiles.elements_in(tile, tile + 1));
                });
              },
          .on_cpu = [=](const Data& data, Part) { sum_tiles(data, tiles.length); }};
}

const Registration kRegistration("dot", {make});

}  // namespace samples::bench::dot_workload
