#include "samples/problems/heat.hpp"

#include "samples/bench/workload.hpp"

namespace samples::bench::heat_workload {

constexpr int kSteps = 1000;

Job make(std::size_t cells) {
  const auto plate = std::make_shared<const heat::Plate>(cells, kSteps);
  return {.source = heat::kSource,
          .kernel = "diffuse",
          .arrays = {input(
                         plate->cells(), [=](std::size_t i) { return plate->start_at(i); },
                         Array::Use::both),
                     output<float>(plate->cells())},
          .launch =
              [=](auto& kernel, auto arrays, Call call) {
                kernel.launch(plate->range(), arrays[call.step % 2], arrays[1 - call.step % 2],
                              plate->side, plate->side);
              },
          .verify =
              [=](const Data& data) { return plate->verify(data.as<float>(kSteps % 2), kChecked); },
          .resident = true,
          .steps = kSteps};
}

const Registration kRegistration("heat", {make, 64 * kMi});

}  // namespace samples::bench::heat_workload
