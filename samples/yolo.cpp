// A launch returns at once, so the host prepares the next frame while the devices decode this one.
#include "samples/problems/yolo.hpp"

#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/sample.hpp"

using namespace samples;

static bool sample(const Settings& settings) {
  const std::size_t candidates = yolo::candidates_for(settings.size);
  std::vector<std::int8_t> tensor(candidates * yolo::kChannels), next(tensor.size());
  std::vector<float> boxes(candidates * yolo::kBox), scores(candidates * yolo::kScores);
  const auto prepare = [&](int frame) {
    fill(std::span(next), [&](std::size_t i) { return yolo::tensor_at(frame, i); });
  };

  yoke::Runtime runtime;
  const yoke::Kernel decode = runtime.build(yolo::kSource).kernel("decode");
  // The same vectors serve every frame, so pinning them pays.
  const std::array pins{runtime.pin(tensor), runtime.pin(next), runtime.pin(boxes),
                        runtime.pin(scores)};

  bool right = true;
  prepare(0);
  for (int frame = 0; frame < settings.steps; ++frame) {
    tensor.swap(next);
    const yoke::Launch decoding =
        decode.launch(yolo::range(candidates), tensor, boxes, scores,
                      static_cast<unsigned>(candidates), yolo::kScale, yolo::kZeroPoint);
    const bool last = frame + 1 == settings.steps;
    if (!last) prepare(frame + 1);
    decoding.wait();

    right &= yolo::verify(frame, boxes, scores);
    if (last) std::cout << decoding.report() << '\n';
  }
  return right;
}

int main(int argc, char** argv) {
  return run(argc, argv, "Decodes YOLOv3 output tensors of about --size int8 elements.",
             {.size = 4 << 20, .steps = 8}, sample);
}
