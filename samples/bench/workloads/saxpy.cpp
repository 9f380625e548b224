#include "samples/problems/saxpy.hpp"

#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::saxpy_workload {

SAMPLES_VECTORISED void on_cpu(const Data& data, Part) {
  const auto x = data.as<float>(0), y = data.as<float>(1);
  for (std::size_t i = 0; i < y.size(); ++i) y[i] += saxpy::kA * x[i];
}

Job make(std::size_t n) {
  return {
      .source = saxpy::kSource,
      .kernel = "saxpy",
      .arrays = {input(n, saxpy::x_at).each(1), input(n, saxpy::y_at, Array::Use::both).each(1)},
      .units = n,
      .launch =
          [](auto& kernel, auto arrays, Call call) {
            kernel.launch({call.units.size()}, saxpy::kA, arrays[0], arrays[1]);
          },
      .verify = [](const Data& data) { return saxpy::verify(data.as<float>(1), 1, kChecked); },
      .on_cpu = on_cpu};
}

const Registration kRegistration("saxpy", {make});

}  // namespace samples::bench::saxpy_workload
