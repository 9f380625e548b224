// One step of softened gravity between all pairs of bodies.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <yoke/range.hpp>

#include "samples/support/data.hpp"

namespace samples::nbody {

inline constexpr const char* kSource = R"(
#define TILE 64
kernel void advance(global const float4* position, global float4* velocity, global float4* next,
                    float dt, float softening) {
  local float4 tile[TILE];
  int i = get_global_id(0);
  float4 self = position[i];
  float3 pull = 0;
  for (int t = 0; t < get_num_groups(0); ++t) {
    tile[get_local_id(0)] = position[t * TILE + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) {
      float3 apart = tile[k].xyz - self.xyz;
      float inverse = rsqrt(dot(apart, apart) + softening);
      pull += tile[k].w * inverse * inverse * inverse * apart;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  float4 moving = velocity[i] + (float4)(dt * pull, 0);
  velocity[i] = moving;
  next[i] = self + dt * moving;
})";

/// A float4. A position's last element is the body's mass, and a velocity's is zero.
using Vector = std::array<float, 4>;

struct Body {
  Vector position;
  Vector velocity;
};

inline constexpr std::size_t kTile = 64;
inline constexpr float kDt = 0.05f, kSoftening = 0.05f;

inline yoke::NDRange range(std::size_t bodies) { return yoke::NDRange({bodies}).local({kTile}); }

inline Vector position_at(std::size_t i, std::size_t bodies) {
  return {uniform(1, i, -1, 1), uniform(2, i, -1, 1), uniform(3, i, -1, 1),
          uniform(4, i, 1, 3) / static_cast<float>(bodies)};
}

inline Vector velocity_at(std::size_t i) {
  return {-uniform(2, i, -0.5f, 0.5f), uniform(1, i, -0.5f, 0.5f), 0, 0};
}

inline Body advanced(Body body, std::span<const Vector> positions) {
  std::array<double, 3> pull{};
  for (const Vector& other : positions) {
    const auto apart = [&](int axis) { return double{other[axis]} - body.position[axis]; };
    const double square =
        apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2) + kSoftening;
    const double weight = other[3] / (square * std::sqrt(square));
    for (int axis = 0; axis < 3; ++axis) pull[axis] += weight * apart(axis);
  }
  for (int axis = 0; axis < 3; ++axis) {
    body.velocity[axis] += static_cast<float>(kDt * pull[axis]);
    body.position[axis] += kDt * body.velocity[axis];
  }
  return body;
}

inline bool agree(const Body& actual, const Body& expected) {
  const auto near = [](float a, float b) { return close(a, b, 1e-4); };
  return std::ranges::equal(actual.position, expected.position, near) &&
         std::ranges::equal(actual.velocity, expected.velocity, near);
}

}  // namespace samples::nbody
