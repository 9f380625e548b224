#include "samples/problems/gemm.hpp"

#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::gemm_workload {

using gemm::kTile;

/// Each row of B serves a whole tile of rows while it is in the cache.
SAMPLES_VECTORISED void multiply(const Data& data, std::size_t n) {
  const auto a = data.as<float>(0), b = data.as<float>(1), c = data.as<float>(2);
  std::ranges::fill(c, 0.0f);
  for (std::size_t first = 0; first < c.size() / n; first += kTile) {
    for (std::size_t k = 0; k < n; k += 4) {
      for (std::size_t row = first; row < first + kTile; ++row) {
        const float *left = &a[row * n + k], *right = &b[k * n];
#pragma omp simd
        for (std::size_t j = 0; j < n; ++j) {
          c[row * n + j] += left[0] * right[j] + left[1] * right[n + j] +
                            left[2] * right[2 * n + j] + left[3] * right[3 * n + j];
        }
      }
    }
  }
}

template <bool Resident>
Job make(std::size_t elements) {
  const std::size_t n = gemm::order_for(elements);
  return {.source = gemm::kSource,
          .kernel = "gemm",
          .arrays = {input(n * n, gemm::a_at).each(kTile * n), input(n * n, gemm::b_at),
                     output<float>(n * n).each(kTile * n)},
          .units = n / kTile,
          .launch =
              [n](auto& kernel, auto arrays, Call call) {
                kernel.launch(gemm::range(n, call.units.size() * kTile), arrays[0], arrays[1],
                              arrays[2], static_cast<int>(n));
              },
          .verify =
              [n](const Data& data) {
                return gemm::verify(data.as<float>(0), data.as<float>(1), data.as<float>(2), n,
                                    2 * n);
              },
          .resident = Resident,
          .growth = 1.5,
          .on_cpu = [n](const Data& data, Part) { multiply(data, n); }};
}

const Registration kRegistration("gemm", {make<false>, 16 * kMi});
const Registration kResident("gemm-resident", {make<true>, 64 * kMi});

}  // namespace samples::bench::gemm_workload
