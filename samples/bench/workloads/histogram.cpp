#include "samples/problems/histogram.hpp"

#include "samples/bench/workload.hpp"

namespace samples::bench::histogram_workload {

using histogram::kBins;

void on_cpu(const Data& data, Part) {
  const auto bins = data.as<unsigned>(1);
  for (const std::uint8_t byte : data.as<std::uint8_t>(0)) ++bins[byte];
}

Job make(std::size_t n) {
  const Tiles tiles(n);
  return {.source = histogram::kSource,
          .kernel = "histogram",
          .arrays = {input(n, histogram::byte_at).each(tiles.length),
                     input(
                         kBins, [](std::size_t) { return 0U; }, Array::Use::counters)},
          .units = tiles.count,
          .launch =
              [=](auto& kernel, auto arrays, Call call) {
                kernel.launch(Tiles::range(call.units.size()), arrays[0], arrays[1],
                              tiles.elements_in(call.units.begin, call.units.end), tiles.length);
              },
          .verify =
              [](const Data& data) {
                return std::ranges::equal(data.as<unsigned>(1),
                                          histogram::counts(data.as<std::uint8_t>(0)));
              },
          .on_cpu = on_cpu};
}

const Registration kRegistration("histogram", {make});

}  // namespace samples::bench::histogram_workload
