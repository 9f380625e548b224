#include <fmt/core.h>

#include "samples/bench/experiments/experiments.hpp"
#include "samples/bench/race.hpp"
#include "samples/support/data.hpp"

namespace samples::bench {
namespace {

// Its length can be set to match the host's stage, and a compiler cannot shorten it.
constexpr const char* kStirSource = R"(
kernel void stir(global const uint* in, global uint* out, int rounds) {
  size_t i = get_global_id(0);
  uint value = in[i];
  for (int round = 0; round < rounds; ++round) value = (value ^ (value >> 15)) * 2654435761u;
  out[i] = value;
})";

constexpr int kFrames = 48, kSlots = 4;

unsigned captured(int frame, std::size_t i) { return static_cast<unsigned>(noise(frame, i)); }

bool stirred(std::span<const unsigned> out, int frame, int rounds, std::size_t checked) {
  return holds(out.size(), checked, [&](std::size_t i) {
    unsigned value = captured(frame, i);
    for (int round = 0; round < rounds; ++round) value = (value ^ (value >> 15)) * 2654435761U;
    return out[i] == value;
  });
}

class Pipeline {
 public:
  Pipeline(yoke::Runtime& runtime, std::size_t pixels)
      : runtime_(runtime),
        program_(runtime.build(kStirSource)),
        stir_(program_.kernel("stir")),
        camera_(runtime.buffer<int>(1)) {
    program_.wait();
    for (int slot = 0; slot < kSlots; ++slot) {
      in_.push_back(runtime.buffer<unsigned>(pixels));
      out_.push_back(runtime.buffer<unsigned>(pixels));
    }
  }

  /// The host's stage. Frames come from one camera, so they cannot be captured side by side.
  void capture(int frame) {
    const auto fill_frame = [frame](std::span<int>, std::span<unsigned> pixels) {
      for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = captured(frame, i);
    };
    runtime_.task(fill_frame, yoke::modifies(camera_), yoke::writes(in_[frame % kSlots]));
  }

  /// The devices' stage, from the host's memory back to it.
  void process(int frame) {
    const auto &in = in_[frame % kSlots], &out = out_[frame % kSlots];
    stir_.launch({in.size()}, in, out, rounds);
    runtime_.task([](std::span<const unsigned>) {}, yoke::reads(out));
  }

  /// Seconds per frame, where `stage` submits one frame's work.
  double time(int frames, const std::function<void(int)>& stage) {
    return seconds_of([&] {
             for (int frame = 0; frame < frames; ++frame) stage(frame);
             runtime_.finish();
           }) /
           frames;
  }

  double time_host(int frames) {
    return time(frames, [&](int frame) { capture(frame); });
  }

  double time_devices(int frames) {
    return time(frames, [&](int frame) {
      in_[frame % kSlots].modify();
      process(frame);
      runtime_.finish();
    });
  }

  double time_both() {
    for (const auto& out : out_) std::ranges::fill(out.write(), 0);
    const double seconds = time(kFrames, [&](int frame) {
      capture(frame);
      process(frame);
    });
    for (int frame = kFrames - kSlots; frame < kFrames; ++frame) {
      const auto out = out_[frame % kSlots].read();
      if (!stirred(out.span(), frame, rounds, 256)) throw std::runtime_error("the result is wrong");
    }
    return seconds;
  }

  int rounds = 1;

 private:
  yoke::Runtime& runtime_;
  yoke::Program program_;
  yoke::Kernel stir_;
  yoke::Buffer<int> camera_;
  std::vector<yoke::Buffer<unsigned>> in_, out_;
};

/// Sets the kernel's length so that both stages take about as long.
void balance(Pipeline& pipeline) {
  pipeline.time_host(kSlots);
  pipeline.time_devices(kSlots);
  const double target = pipeline.time_host(2 * kSlots);
  for (int attempt = 0; attempt < 24; ++attempt) {
    const double factor = target / pipeline.time_devices(2 * kSlots);
    const int rounds =
        static_cast<int>(std::clamp(pipeline.rounds * std::min(factor, 8.0) + 0.5, 1.0, 1e6));
    if (std::abs(factor - 1) < 0.03 || (factor < 1 && rounds == pipeline.rounds)) return;
    pipeline.rounds = rounds + (rounds == pipeline.rounds);
  }
}

}  // namespace

void measure_pipeline(Machine& machine, Result& result) {
  result.bytes = 2 * sizeof(unsigned) * result.size;
  Pipeline pipeline(machine.runtime(), result.size);
  progress(result, "balancing the stages");
  balance(pipeline);

  progress(result, "timing");
  const int runs = machine.settings().repetitions;
  std::vector<double> host, devices, both;
  for (int run = 0; run < runs; ++run) {
    host.push_back(pipeline.time_host(2 * kSlots));
    devices.push_back(pipeline.time_devices(2 * kSlots));
    both.push_back(pipeline.time_both());
  }
  const auto add = [&](const char* name, const std::vector<double>& times, std::string note) {
    result.rows.push_back(
        {.contender = name, .seconds = median(times), .runs = runs, .note = std::move(note)});
  };
  add("host stage", host, "per frame");
  add("device stage", devices,
      fmt::format("per frame, with transfers; {} rounds", pipeline.rounds));
  add("pipeline", both, fmt::format("per frame, over {} frames", kFrames));
  result.add_ratio("device stage", "host stage");
  result.figures.push_back(
      {"pipeline / the sum of its stages", median(both) / (median(host) + median(devices))});
}

}  // namespace samples::bench
