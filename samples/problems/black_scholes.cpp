// Built with -ffast-math, which lets the compiler call the C library's vector functions.
#include "samples/problems/black_scholes.hpp"

#include "samples/support/vectorised.hpp"

namespace samples::black_scholes {

SAMPLES_VECTORISED void price(const yoke::Piece& piece, std::span<const float> spot,
                              std::span<const float> strike, std::span<const float> years,
                              std::span<float> call, std::span<float> put, float rate,
                              float volatility) {
  const auto cdf = [](float x) { return 0.5f * std::erfc(-x / std::numbers::sqrt2_v<float>); };
#pragma omp simd
  for (std::size_t i = piece.begin[0]; i < piece.end[0]; ++i) {
    const float spread = volatility * std::sqrt(years[i]);
    const float d = (std::log(spot[i] / strike[i]) + rate * years[i]) / spread + 0.5f * spread;
    const float discounted = strike[i] * std::exp(-rate * years[i]);
    const float value = spot[i] * cdf(d) - discounted * cdf(d - spread);
    call[i] = value;
    put[i] = value + discounted - spot[i];
  }
}

}  // namespace samples::black_scholes
