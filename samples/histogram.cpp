// Atomics: each device counts into its own copy of the bins, and Yoke adds the copies.
#include "samples/problems/histogram.hpp"

#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/sample.hpp"

using namespace samples;

static bool sample(const Settings& settings) {
  const std::vector<std::uint8_t> data = tabulate(settings.size, histogram::byte_at);
  std::vector<unsigned> bins(histogram::kBins);
  const Tiles tiles(data.size());

  yoke::Runtime runtime;
  const yoke::Kernel kernel = runtime.build(histogram::kSource).kernel("histogram");
  const auto done = kernel.launch(Tiles::range(tiles.count), data, bins,
                                  static_cast<unsigned>(data.size()), tiles.length);
  std::cout << done.report() << '\n';
  return bins == histogram::counts(data);
}

int main(int argc, char** argv) {
  return run(argc, argv, "Counts --size bytes into 256 bins.", {.size = 64 << 20}, sample);
}
