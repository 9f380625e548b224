// Decodes the quantised 13 x 13 head of YOLOv3 into boxes and scores, for a batch of images.
#pragma once

#include <array>
#include <cmath>
#include <yoke/range.hpp>

#include "samples/support/data.hpp"

namespace samples::yolo {

inline constexpr const char* kSource = R"(
#define GRID 13
#define STRIDE 32
#define CHANNELS 85
constant float2 anchors[3] = {(float2)(116, 90), (float2)(156, 198), (float2)(373, 326)};

float sigmoid(float x) { return 1 / (1 + exp(-x)); }

kernel void decode(global const char* tensor, global float* boxes, global float* scores,
                   uint candidates, float scale, int zero_point) {
  size_t i = get_global_id(0);
  if (i >= candidates) return;
  global const char* in = tensor + i * CHANNELS;
  int column = i / 3 % GRID, row = i / 3 / GRID % GRID;
  boxes[4 * i + 0] = (column + sigmoid(scale * (in[0] - zero_point))) * STRIDE;
  boxes[4 * i + 1] = (row + sigmoid(scale * (in[1] - zero_point))) * STRIDE;
  boxes[4 * i + 2] = anchors[i % 3].x * exp(scale * (in[2] - zero_point));
  boxes[4 * i + 3] = anchors[i % 3].y * exp(scale * (in[3] - zero_point));
  for (int c = 4; c < CHANNELS; ++c) {
    scores[i * (CHANNELS - 4) + c - 4] = sigmoid(scale * (in[c] - zero_point));
  }
})";

/// A candidate is one anchor of one cell: a box, then its objectness and 80 class scores.
inline constexpr std::size_t kGrid = 13, kCandidates = kGrid * kGrid * 3;
inline constexpr std::size_t kBox = 4, kScores = 81, kChannels = kBox + kScores;
inline constexpr float kScale = 0.04f;
inline constexpr int kZeroPoint = 11;

/// The candidates of the whole images that hold `elements` tensor elements.
inline std::size_t candidates_for(std::size_t elements) {
  return round_up(divide_up(elements, kChannels), kCandidates);
}

inline yoke::NDRange range(std::size_t candidates) {
  return yoke::NDRange({round_up(candidates, 64)}).local({64});
}

inline std::int8_t tensor_at(int frame, std::size_t i) {
  return static_cast<std::int8_t>(noise(frame, i));
}

template <class Real>
Real score(std::int8_t quantised) {
  return 1 / (1 + std::exp(-Real{kScale} * (quantised - kZeroPoint)));
}

template <class Real>
Real box(std::int8_t quantised, std::size_t candidate, std::size_t channel) {
  constexpr std::array<Real, 6> kAnchors{116, 90, 156, 198, 373, 326};
  if (channel >= 2) {
    return kAnchors[candidate % 3 * 2 + channel - 2] *
           std::exp(Real{kScale} * (quantised - kZeroPoint));
  }
  const std::size_t cell = candidate / 3 / (channel == 0 ? 1 : kGrid) % kGrid;
  return (static_cast<Real>(cell) + score<Real>(quantised)) * 32;
}

inline bool verify(int frame, std::span<const float> boxes, std::span<const float> scores,
                   std::size_t most = kEvery) {
  return holds(boxes.size() + scores.size(), most, [&](std::size_t i) {
    const std::size_t candidate = i / kChannels, channel = i % kChannels;
    const std::int8_t in = tensor_at(frame, i);
    return channel < kBox
               ? close(boxes[candidate * kBox + channel], box<double>(in, candidate, channel), 1e-5)
               : close(scores[candidate * kScores + channel - kBox], score<double>(in), 1e-5);
  });
}

}  // namespace samples::yolo
