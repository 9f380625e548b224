#include "samples/problems/blur.hpp"

#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::blur_workload {

/// A unit is one row of work-groups.
constexpr std::size_t kBand = 8, kHalo = 2;

/// The rows above a part's own that come with its input.
std::size_t rows_above(Part bands) { return bands.begin == 0 ? 0 : kHalo; }

constexpr const char* kPartSource = R"(
kernel void part(global const uchar4* in, global uchar4* out, int width, int height) {
  blur(in, out - get_global_offset(1) * width, width, height);
})";

/// Blurs `rows` of `in` into the start of `out`, down the columns and then along the row.
SAMPLES_VECTORISED void blur_rows(const std::uint8_t* in, std::uint8_t* out, int width, int height,
                                  Part rows) {
  constexpr std::array<std::uint16_t, 5> kWeights{1, 4, 6, 4, 1};
  const std::size_t pitch = 4 * static_cast<std::size_t>(width);
  std::vector<std::uint16_t> sums(pitch + 16);
  for (std::size_t y = rows.begin; y < rows.end; ++y, out += pitch) {
    std::ranges::fill(sums, 0);
    for (int tap = 0; tap < 5; ++tap) {
      const std::uint8_t* row =
          in + std::clamp(static_cast<int>(y) + tap - 2, 0, height - 1) * pitch;
      for (std::size_t i = 0; i < pitch; ++i) sums[8 + i] += kWeights[tap] * row[i];
    }
    for (std::size_t i = 0; i < 8; ++i) {
      sums[i] = sums[8 + i % 4];
      sums[8 + pitch + i] = sums[4 + pitch + i % 4];
    }
    const std::uint16_t* sum = sums.data();
#pragma omp simd
    for (std::size_t i = 0; i < pitch; ++i) {
      out[i] =
          (128 + sum[i] + 4 * sum[i + 4] + 6 * sum[i + 8] + 4 * sum[i + 12] + sum[i + 16]) >> 8;
    }
  }
}

Job make(std::size_t pixels) {
  const int side = side_of(pixels);
  const std::size_t width = side, n = width * width;
  const auto with_halo = [=](Part bands) {
    return Part{(bands.begin * kBand - rows_above(bands)) * width,
                std::min(n, (bands.end * kBand + kHalo) * width)};
  };
  const auto height_of = [=](Part bands) {
    return static_cast<int>(with_halo(bands).size() / width);
  };
  return {.source = blur::kSource,
          .kernel = "blur",
          .arrays = {input(n, [=](std::size_t i) { return blur::card_at(i, side); }).cut(with_halo),
                     output<Pixel>(n).each(kBand * width)},
          .units = divide_up(width, kBand),
          .launch =
              [=](auto& kernel, auto arrays, Call) {
                kernel.launch(blur::range(side, side), arrays[0], arrays[1], side, side);
              },
          .verify =
              [=](const Data& data) {
                return blur::verify(data.as<Pixel>(0), data.as<Pixel>(1), side, side, kChecked);
              },
          .on_cpu =
              [=](const Data& data, Part bands) {
                const std::size_t first = rows_above(bands);
                blur_rows(data.as<std::uint8_t>(0).data(), data.as<std::uint8_t>(1).data(), side,
                          height_of(bands), {first, first + data.as<Pixel>(1).size() / width});
              },
          .part_kernel = {{kPartSource, [=](const PlainKernel& kernel, auto arrays, Call call) {
                             const auto range =
                                 blur::range(side, static_cast<int>(call.units.size() * kBand));
                             kernel.launch(range.offset({0, rows_above(call.units)}), arrays[0],
                                           arrays[1], side, height_of(call.units));
                           }}}};
}

const Registration kRegistration("blur", {make});

}  // namespace samples::bench::blur_workload
