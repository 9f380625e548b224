#include "samples/problems/nbody.hpp"

#include "samples/bench/workload.hpp"

namespace samples::bench::nbody_workload {

using namespace nbody;

/// Two steps leave both steps' positions behind, so any body can be checked through both.
bool verify(const Data& data) {
  const auto last = data.as<Vector>(0), velocities = data.as<Vector>(1),
             between = data.as<Vector>(2);
  const auto first =
      tabulate(last.size(), [&](std::size_t i) { return position_at(i, last.size()); });
  return holds(last.size(), 256, [&](std::size_t i) {
    const Body once = advanced({first[i], velocity_at(i)}, first);
    return agree({between[i], once.velocity}, once) &&
           agree({last[i], velocities[i]}, advanced(once, between));
  });
}

/// The work grows with the size: 256 pairs of bodies for each element.
Job make(std::size_t size) {
  const std::size_t n = round_up(16 * side_of(size), kTile);
  return {.source = kSource,
          .kernel = "advance",
          .arrays = {input(
                         n, [n](std::size_t i) { return position_at(i, n); }, Array::Use::both),
                     input(n, velocity_at, Array::Use::both), output<Vector>(n)},
          .launch =
              [n](auto& kernel, auto arrays, Call call) {
                kernel.launch(range(n), arrays[2 * call.step], arrays[1], arrays[2 - 2 * call.step],
                              kDt, kSoftening);
              },
          .verify = verify,
          .resident = true,
          .steps = 2};
}

const Registration kRegistration("nbody", {make});

}  // namespace samples::bench::nbody_workload
