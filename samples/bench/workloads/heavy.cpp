// A map of five transcendental functions: nothing to a GPU, and much to a CPU.
#include <cmath>

#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::heavy_workload {

constexpr const char* kSource = R"(
kernel void heavy(global const float* x, global float* y) {
  size_t i = get_global_id(0);
  float v = x[i];
  y[i] = log(v) * exp(-v) + erf(sqrt(v)) + sin(v);
})";

float x_at(std::size_t i) { return uniform(1, i, 0.1f, 3); }

template <class Real>
Real mapped(Real v) {
  return std::log(v) * std::exp(-v) + std::erf(std::sqrt(v)) + std::sin(v);
}

SAMPLES_VECTORISED void on_cpu(const Data& data, Part units) {
  const auto x = data.as<float>(0), y = data.as<float>(1);
#pragma omp simd
  for (std::size_t i = 0; i < units.size(); ++i) y[i] = mapped(x[i]);
}

Job make(std::size_t n) {
  return {.source = kSource,
          .kernel = "heavy",
          .arrays = {input(n, x_at).each(1), output<float>(n).each(1)},
          .units = n,
          .launch = [](auto& kernel, auto arrays,
                       Call call) { kernel.launch({call.units.size()}, arrays[0], arrays[1]); },
          .verify =
              [n](const Data& data) {
                return holds(n, kChecked, [&](std::size_t i) {
                  return close(data.as<float>(1)[i], mapped<double>(x_at(i)), 1e-5);
                });
              },
          .on_cpu = on_cpu};
}

const Registration kRegistration("heavy", {make});

}  // namespace samples::bench::heavy_workload
