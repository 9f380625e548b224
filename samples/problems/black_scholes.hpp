// Prices European options.
#pragma once

#include <cmath>
#include <numbers>
#include <yoke/range.hpp>

#include "samples/support/data.hpp"

namespace samples::black_scholes {

inline constexpr const char* kSource = R"(
float normal_cdf(float x) { return 0.5f * erfc(-x * M_SQRT1_2_F); }

kernel void price(global const float* spot, global const float* strike, global const float* years,
                  global float* call, global float* put, float rate, float volatility) {
  size_t i = get_global_id(0);
  float spread = volatility * sqrt(years[i]);
  float d = (log(spot[i] / strike[i]) + rate * years[i]) / spread + 0.5f * spread;
  float discounted = strike[i] * exp(-rate * years[i]);
  float value = spot[i] * normal_cdf(d) - discounted * normal_cdf(d - spread);
  call[i] = value;
  put[i] = value + discounted - spot[i];
})";

/// The kernel in C++, which the compiler vectorises. It is defined in black_scholes.cpp.
void price(const yoke::Piece& piece, std::span<const float> spot, std::span<const float> strike,
           std::span<const float> years, std::span<float> call, std::span<float> put, float rate,
           float volatility);

inline constexpr float kRate = 0.02f, kVolatility = 0.3f;
inline float spot_at(std::size_t i) { return uniform(1, i, 5, 30); }
inline float strike_at(std::size_t i) { return uniform(2, i, 1, 100); }
inline float years_at(std::size_t i) { return uniform(3, i, 0.25f, 10); }

inline bool verify(std::span<const float> call, std::span<const float> put,
                   std::size_t most = kEvery) {
  const auto cdf = [](double x) { return (1 + std::erf(x / std::numbers::sqrt2)) / 2; };
  return holds(call.size(), most, [&](std::size_t i) {
    const double spot = spot_at(i), years = years_at(i), spread = kVolatility * std::sqrt(years);
    const double discounted = strike_at(i) * std::exp(-kRate * years);
    const double d1 = std::log(spot / discounted) / spread + spread / 2, d2 = d1 - spread;
    return close(call[i], spot * cdf(d1) - discounted * cdf(d2), 2e-4) &&
           close(put[i], discounted * cdf(-d2) - spot * cdf(-d1), 2e-4);
  });
}

}  // namespace samples::black_scholes
