// A native body: the CPU runs its share as vectorised C++, and other devices run the kernel.
#include "samples/problems/black_scholes.hpp"

#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/sample.hpp"

using namespace samples;

static bool sample(const Settings& settings) {
  using namespace black_scholes;
  const std::size_t n = settings.size;
  const auto spot = tabulate(n, spot_at), strike = tabulate(n, strike_at);
  const auto years = tabulate(n, years_at);
  std::vector<float> call(n), put(n);

  yoke::Runtime runtime;
  const yoke::Kernel kernel = runtime.build(kSource).kernel("price").with_native(price);
  const auto done = kernel.launch({n}, spot, strike, years, call, put, kRate, kVolatility);
  std::cout << done.report() << '\n';
  return verify(call, put);
}

int main(int argc, char** argv) {
  return run(argc, argv, "Prices --size European options.", {.size = 8 << 20}, sample);
}
