// Packed RGB to grey: bytes, three to a work-item.
#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::luma_workload {

constexpr const char* kSource = R"(
kernel void luma(global const uchar* rgb, global uchar* grey) {
  size_t i = get_global_id(0);
  uint3 pixel = convert_uint3(vload3(i, rgb));
  grey[i] = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
})";

std::uint8_t channel_at(std::size_t i) { return noise(1, i); }
std::uint8_t grey_of(unsigned r, unsigned g, unsigned b) {
  return (77 * r + 150 * g + 29 * b) >> 8;
}

SAMPLES_VECTORISED void on_cpu(const Data& data, Part) {
  const auto rgb = data.as<std::uint8_t>(0), grey = data.as<std::uint8_t>(1);
#pragma omp simd
  for (std::size_t i = 0; i < grey.size(); ++i)
    grey[i] = grey_of(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
}

Job make(std::size_t n) {
  return {.source = kSource,
          .kernel = "luma",
          .arrays = {input(3 * n, channel_at).each(3), output<std::uint8_t>(n).each(1)},
          .units = n,
          .launch = [](auto& kernel, auto arrays,
                       Call call) { kernel.launch({call.units.size()}, arrays[0], arrays[1]); },
          .verify =
              [n](const Data& data) {
                return holds(n, kChecked, [&](std::size_t i) {
                  return data.as<std::uint8_t>(1)[i] ==
                         grey_of(channel_at(3 * i), channel_at(3 * i + 1), channel_at(3 * i + 2));
                });
              },
          .on_cpu = on_cpu};
}

const Registration kRegistration("luma", {make});

}  // namespace samples::bench::luma_workload
