// Every device reads all positions each step; velocities stay where they are computed.
#include "samples/problems/nbody.hpp"

#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/sample.hpp"

using namespace samples;

static bool sample(const Settings& settings) {
  const std::size_t n = round_up(settings.size, nbody::kTile);
  auto expected = tabulate(n, [&](std::size_t i) {
    return nbody::Body{nbody::position_at(i, n), nbody::velocity_at(i)};
  });

  yoke::Runtime runtime;
  const yoke::Kernel advance = runtime.build(nbody::kSource).kernel("advance");
  auto position = runtime.buffer<nbody::Vector>(n), next = runtime.buffer<nbody::Vector>(n);
  const auto velocity = runtime.buffer<nbody::Vector>(n);
  std::ranges::transform(expected, position.write().begin(), &nbody::Body::position);
  std::ranges::transform(expected, velocity.write().begin(), &nbody::Body::velocity);

  yoke::Event last;
  for (int step = 0; step < settings.steps; ++step) {
    last = advance.launch(nbody::range(n), position, velocity, next, nbody::kDt, nbody::kSoftening);
    std::swap(position, next);
  }

  // The host runs the same simulation meanwhile.
  for (int step = 0; step < settings.steps; ++step) {
    const auto before = tabulate(n, [&](std::size_t i) { return expected[i].position; });
    fill(std::span(expected), [&](std::size_t i) { return nbody::advanced(expected[i], before); });
  }

  std::cout << last.report() << '\n';
  const auto positions = position.read(), velocities = velocity.read();
  return holds(n, kEvery, [&](std::size_t i) {
    return nbody::agree({positions[i], velocities[i]}, expected[i]);
  });
}

int main(int argc, char** argv) {
  return run(argc, argv, "Simulates about --size bodies under gravity.", {.size = 4096, .steps = 8},
             sample);
}
