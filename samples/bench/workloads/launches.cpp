// Tiny launches back to back: all of their time is overhead.
#include "samples/bench/workload.hpp"

namespace samples::bench::launches_workload {

constexpr const char* kSource = "kernel void count(global int* x) { ++x[get_global_id(0)]; }";
constexpr int kLaunches = 10'000;

int first_at(std::size_t i) { return static_cast<int>(i); }

Job make(std::size_t n) {
  return {.source = kSource,
          .kernel = "count",
          .arrays = {input(n, first_at, Array::Use::both)},
          .launch = [n](auto& kernel, auto arrays, Call) { kernel.launch({n}, arrays[0]); },
          .verify =
              [n](const Data& data) {
                return holds(n, kChecked, [&](std::size_t i) {
                  return data.as<int>(0)[i] == first_at(i) + kLaunches;
                });
              },
          .resident = true,
          .steps = kLaunches};
}

const Registration kRegistration("launches", {make, 256});

}  // namespace samples::bench::launches_workload
