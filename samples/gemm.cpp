// Local memory, barriers and group ids work in a split launch as they do on one device.
#include "samples/problems/gemm.hpp"

#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/sample.hpp"

using namespace samples;

static bool sample(const Settings& settings) {
  const std::size_t n = gemm::order_for(settings.size);
  const std::vector<float> a = tabulate(n * n, gemm::a_at), b = tabulate(n * n, gemm::b_at);
  std::vector<float> c(n * n);

  yoke::Runtime runtime;
  const yoke::Kernel kernel = runtime.build(gemm::kSource).kernel("gemm");
  std::cout << kernel.launch(gemm::range(n, n), a, b, c, static_cast<int>(n)).report() << '\n';
  return gemm::verify(a, b, c, n);
}

int main(int argc, char** argv) {
  return run(argc, argv, "Multiplies two square matrices of about --size elements.",
             {.size = 768 * 768}, sample);
}
