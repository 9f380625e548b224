// Host tasks and launches, ordered only by the buffers they touch, overlap from frame to frame.
#include "samples/problems/tone_map.hpp"

#include <atomic>
#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/sample.hpp"

using namespace samples;

static bool sample(const Settings& settings) {
  const std::size_t pixels = settings.size;
  std::atomic<int> right_frames = 0;

  yoke::Runtime runtime;
  const yoke::Kernel kernel = runtime.build(tone_map::kSource).kernel("tone_map");
  // One slot for each of the three stages.
  constexpr int kSlots = 3;
  const auto raw_slots = runtime.buffer<std::uint16_t>(kSlots * pixels);
  const auto shown_slots = runtime.buffer<float>(kSlots * pixels);

  yoke::Event last;
  for (int frame = 0; frame < settings.steps; ++frame) {
    const auto raw = raw_slots.slice(frame % kSlots * pixels, pixels);
    const auto shown = shown_slots.slice(frame % kSlots * pixels, pixels);
    const auto capture = [frame](std::span<std::uint16_t> sensor) {
      for (std::size_t i = 0; i < sensor.size(); ++i) sensor[i] = tone_map::raw_at(frame, i);
    };
    const auto inspect = [frame, &right_frames](std::span<const float> picture) {
      if (tone_map::verify(frame, picture)) ++right_frames;
    };
    runtime.task(capture, yoke::writes(raw));
    last = kernel.launch({pixels}, raw, shown, tone_map::kGain);
    runtime.task(inspect, yoke::reads(shown));
  }
  runtime.finish();

  std::cout << last.report() << '\n';
  return right_frames == settings.steps;
}

int main(int argc, char** argv) {
  return run(argc, argv, "Captures, tone-maps and inspects frames of --size pixels.",
             {.size = 1920 * 1080, .steps = 24}, sample);
}
