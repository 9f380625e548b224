#include "samples/problems/yolo.hpp"

#include "samples/bench/workload.hpp"
#include "samples/support/vectorised.hpp"

namespace samples::bench::yolo_workload {

using namespace yolo;

SAMPLES_VECTORISED void on_cpu(const Data& data, Part images) {
  for (std::size_t i = 0; i < images.size() * kCandidates; ++i) {
    const std::int8_t* in = &data.as<std::int8_t>(0)[i * kChannels];
    float* scores = &data.as<float>(2)[i * kScores];
    for (std::size_t c = 0; c < kBox; ++c)
      data.as<float>(1)[i * kBox + c] = box<float>(in[c], i, c);
#pragma omp simd
    for (std::size_t c = 0; c < kScores; ++c) scores[c] = score<float>(in[kBox + c]);
  }
}

Job make(std::size_t elements) {
  const std::size_t n = candidates_for(elements);
  return {.source = kSource,
          .kernel = "decode",
          .arrays = {input(n * kChannels, [](std::size_t i) { return tensor_at(0, i); })
                         .each(kCandidates * kChannels),
                     output<float>(n * kBox).each(kCandidates * kBox),
                     output<float>(n * kScores).each(kCandidates * kScores)},
          .units = n / kCandidates,
          .launch =
              [](auto& kernel, auto arrays, Call call) {
                const auto candidates = static_cast<unsigned>(call.units.size() * kCandidates);
                kernel.launch(range(candidates), arrays[0], arrays[1], arrays[2], candidates,
                              kScale, kZeroPoint);
              },
          .verify =
              [](const Data& data) {
                return verify(0, data.as<float>(1), data.as<float>(2), kChecked);
              },
          .on_cpu = on_cpu};
}

const Registration kRegistration("yolo", {make});

}  // namespace samples::bench::yolo_workload
