// The lightest map: all of its time goes into moving the data.
#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::scale_workload {

constexpr const char* kSource = R"(
kernel void scale(global const float* x, global float* y) {
  size_t i = get_global_id(0);
  y[i] = 2.5f * x[i] + 1;
})";

float x_at(std::size_t i) { return uniform(1, i, -1, 1); }

SAMPLES_VECTORISED void on_cpu(const Data& data, Part) {
  std::ranges::transform(data.as<float>(0), data.as<float>(1).begin(),
                         [](float x) { return 2.5f * x + 1; });
}

Job make(std::size_t n) {
  return {.source = kSource,
          .kernel = "scale",
          .arrays = {input(n, x_at).each(1), output<float>(n).each(1)},
          .units = n,
          .launch = [](auto& kernel, auto arrays,
                       Call call) { kernel.launch({call.units.size()}, arrays[0], arrays[1]); },
          .verify =
              [n](const Data& data) {
                return holds(n, kChecked, [&](std::size_t i) {
                  return close(data.as<float>(1)[i], 2.5 * x_at(i) + 1, 1e-6);
                });
              },
          .on_cpu = on_cpu};
}

const Registration kRegistration("scale", {make});

}  // namespace samples::bench::scale_workload
