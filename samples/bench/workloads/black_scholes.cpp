#include "samples/problems/black_scholes.hpp"

#include "samples/bench/workload.hpp"

namespace samples::bench::black_scholes_workload {

using namespace black_scholes;

void on_cpu(const Data& data, Part options) {
  price({.end = {options.size(), 1, 1}}, data.as<float>(0), data.as<float>(1), data.as<float>(2),
        data.as<float>(3), data.as<float>(4), kRate, kVolatility);
}

Job make(std::size_t n) {
  return {
      .source = kSource,
      .kernel = "price",
      .arrays = {input(n, spot_at).each(1), input(n, strike_at).each(1), input(n, years_at).each(1),
                 output<float>(n).each(1), output<float>(n).each(1)},
      .units = n,
      .launch =
          [](auto& kernel, auto arrays, Call call) {
            kernel.launch({call.units.size()}, arrays[0], arrays[1], arrays[2], arrays[3],
                          arrays[4], kRate, kVolatility);
          },
      .verify =
          [](const Data& data) { return verify(data.as<float>(3), data.as<float>(4), kChecked); },
      .on_cpu = on_cpu,
      .choose = [](const yoke::Kernel& kernel) { return kernel.with_native(price); }};
}

const Registration kRegistration("black-scholes", {make, 64 * kMi});

}  // namespace samples::bench::black_scholes_workload
