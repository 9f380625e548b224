// The assignment step of k-means: each point finds the nearest of a few centres.
#include <array>

#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::nearest_workload {

constexpr const char* kSource = R"(
kernel void nearest(global const float4* points, constant float4* centres, global uchar* labels,
                    int count) {
  size_t i = get_global_id(0);
  float least = INFINITY;
  int label = 0;
  for (int c = 0; c < count; ++c) {
    float4 apart = points[i] - centres[c];
    float square = dot(apart, apart);
    if (square < least) least = square, label = c;
  }
  labels[i] = label;
})";

using Point = std::array<float, 4>;
constexpr int kCentres = 32;

template <unsigned Stream>
Point point_at(std::size_t i) {
  return {uniform(Stream, i, -1, 1), uniform(Stream + 1, i, -1, 1), uniform(Stream + 2, i, -1, 1),
          uniform(Stream + 3, i, -1, 1)};
}

float square_between(const Point& a, const Point& b) {
  float sum = 0;
  for (int axis = 0; axis < 4; ++axis) sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
  return sum;
}

SAMPLES_VECTORISED void on_cpu(const Data& data, Part units) {
  const auto points = data.as<Point>(0), centres = data.as<Point>(1);
  // Blocks of points, so that the innermost loop is over points and fills the vectors.
  constexpr std::size_t kBlock = 256;
  for (std::size_t first = 0; first < units.size(); first += kBlock) {
    const std::size_t count = std::min(kBlock, units.size() - first);
    std::array<float, kBlock> least;
    std::array<int, kBlock> labels{};
    least.fill(std::numeric_limits<float>::max());
    for (int c = 0; c < kCentres; ++c) {
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) {
        const float square = square_between(points[first + i], centres[c]);
        labels[i] = square < least[i] ? c : labels[i];
        least[i] = std::min(square, least[i]);
      }
    }
    std::copy_n(labels.begin(), count, &data.as<std::uint8_t>(2)[first]);
  }
}

/// Rounding may settle a near tie either way.
bool verify(const Data& data) {
  const auto points = data.as<Point>(0), centres = data.as<Point>(1);
  return holds(points.size(), kChecked, [&](std::size_t i) {
    const std::uint8_t label = data.as<std::uint8_t>(2)[i];
    return label < kCentres && std::ranges::none_of(centres, [&](const Point& centre) {
             return square_between(points[i], centre) <
                    square_between(points[i], centres[label]) - 1e-5f;
           });
  });
}

Job make(std::size_t n) {
  return {.source = kSource,
          .kernel = "nearest",
          .arrays = {input(n, point_at<1>).each(1), input(kCentres, point_at<5>),
                     output<std::uint8_t>(n).each(1)},
          .units = n,
          .launch =
              [](auto& kernel, auto arrays, Call call) {
                kernel.launch({call.units.size()}, arrays[0], arrays[1], arrays[2], kCentres);
              },
          .verify = verify,
          .on_cpu = on_cpu};
}

const Registration kRegistration("nearest", {make, 32 * kMi});

}  // namespace samples::bench::nearest_workload
