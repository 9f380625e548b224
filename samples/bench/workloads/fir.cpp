// A filter over a signal: each output reads a window of the input.
#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::fir_workload {

constexpr const char* kSource = R"(
kernel void fir(global const float* signal, constant float* taps, global float* out, int count) {
  size_t i = get_global_id(0);
  float sum = 0;
  for (int t = 0; t < count; ++t) sum += taps[t] * signal[i + t];
  out[i] = sum;
})";

constexpr int kTaps = 16;

float signal_at(std::size_t i) { return uniform(1, i, -1, 1); }
float tap_at(std::size_t t) { return uniform(2, t, -1, 1); }

SAMPLES_VECTORISED void on_cpu(const Data& data, Part) {
  const auto signal = data.as<float>(0), taps = data.as<float>(1), out = data.as<float>(2);
#pragma omp simd
  for (std::size_t i = 0; i < out.size(); ++i) {
    float sum = 0;
#pragma GCC unroll 16
    for (int t = 0; t < kTaps; ++t) sum += taps[t] * signal[i + t];
    out[i] = sum;
  }
}

bool verify(const Data& data) {
  const auto out = data.as<float>(2);
  return holds(out.size(), kChecked, [&](std::size_t i) {
    double sum = 0;
    for (int t = 0; t < kTaps; ++t) sum += double{tap_at(t)} * signal_at(i + t);
    return close(out[i], sum, 1e-5);
  });
}

Job make(std::size_t n) {
  const auto window = [](Part units) { return Part{units.begin, units.end + kTaps - 1}; };
  return {.source = kSource,
          .kernel = "fir",
          .arrays = {input(n + kTaps - 1, signal_at).cut(window), input(kTaps, tap_at),
                     output<float>(n).each(1)},
          .units = n,
          .launch =
              [](auto& kernel, auto arrays, Call call) {
                kernel.launch({call.units.size()}, arrays[0], arrays[1], arrays[2], kTaps);
              },
          .verify = verify,
          .on_cpu = on_cpu};
}

const Registration kRegistration("fir", {make, 64 * kMi});

}  // namespace samples::bench::fir_workload
