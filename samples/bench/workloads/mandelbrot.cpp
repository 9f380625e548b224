#include "samples/problems/mandelbrot.hpp"

#include "samples/bench/workload.hpp"

namespace samples::bench::mandelbrot_workload {

using namespace mandelbrot;

/// A unit is one row of work-groups.
constexpr std::size_t kBand = 8;

Job make(std::size_t pixels) {
  const int side = side_of(pixels);
  const std::size_t width = side;
  return {.source = kSource,
          .kernel = "mandelbrot",
          .arrays = {output<int>(width * width).each(kBand * width)},
          .units = divide_up(width, kBand),
          .launch =
              [=](auto& kernel, auto arrays, Call call) {
                const int first = static_cast<int>(call.units.begin * kBand);
                const int rows = static_cast<int>(std::min(call.units.end * kBand, width)) - first;
                kernel.launch(range(side, rows), arrays[0], side, first, rows, pitch(side), kLimit);
              },
          .verify = [=](const Data& data) { return verify(data.as<int>(0), side, kChecked); },
          .on_cpu =
              [=](const Data& data, Part bands) {
                std::size_t pixel = bands.begin * kBand * width;
                for (int& count : data.as<int>(0)) count = count_at(pixel++, side);
              }};
}

const Registration kRegistration("mandelbrot", {make, 64 * kMi});

}  // namespace samples::bench::mandelbrot_workload
