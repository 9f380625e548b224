// Heat spreading over a square plate whose edge is held at one temperature.
#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <yoke/range.hpp>

#include "samples/support/data.hpp"

namespace samples::heat {

inline constexpr const char* kSource = R"(
kernel void diffuse(global const float* now, global float* next, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  int i = y * width + x;
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    next[i] = 0.25f * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width]);
  } else {
    next[i] = now[i];
  }
})";

/// The plate starts as a sum of the stencil's own standing waves. A step only scales each of them,
/// so the temperature after any number of steps has a closed form.
class Plate {
 public:
  Plate(std::size_t cells, int steps) : side(std::max(3, side_of(cells))) {
    // The last wave changes sign with every step and hardly fades, so a stale halo shows.
    for (const int number : {1, side / 64, side / 8, side / 3, side - 2}) {
      const double angle = std::numbers::pi * number / (side - 1);
      const auto shape = [&](std::size_t i) { return std::sin(angle * static_cast<double>(i)); };
      waves_.push_back({std::pow(std::cos(angle), steps), tabulate(side, shape)});
    }
  }

  yoke::NDRange range() const {
    return yoke::NDRange({round_up(side, 32), round_up(side, 8)}).local({32, 8});
  }
  std::size_t cells() const { return std::size_t{1} * side * side; }

  float start_at(std::size_t cell) const { return static_cast<float>(temperature(cell, false)); }

  bool verify(std::span<const float> end, std::size_t most = kEvery) const {
    return holds(end.size(), most,
                 [&](std::size_t i) { return close(end[i], temperature(i, true), 1e-4); });
  }

  int side;

 private:
  struct Wave {
    double left_at_end;
    std::vector<double> shape;
  };

  double temperature(std::size_t cell, bool at_end) const {
    double sum = 1;
    for (const Wave& wave : waves_) {
      sum += (at_end ? wave.left_at_end : 1) * wave.shape[cell % side] * wave.shape[cell / side];
    }
    return sum;
  }

  std::vector<Wave> waves_;
};

}  // namespace samples::heat
