// A few small kernels, and what they compute. Each kernel costs a compilation, so all tests share
// these.
#pragma once

#include <vector>
#include <yoke/yoke.hpp>

namespace work {

using Words = std::vector<unsigned>;

inline constexpr int kCount = 16384;
inline constexpr int kBins = 64;

inline constexpr const char* kSource = R"(
  kernel void scale(global const uint* in, global uint* out, uint factor) {
    out[get_global_id(0)] = factor * in[get_global_id(0)] + 1;
  }
  kernel void stir(global uint* x, uint value) {
    x[get_global_id(0)] = 31 * x[get_global_id(0)] + value;
  }
  kernel void blend(global const uint* in, global uint* out) {
    int i = get_global_id(0), last = get_global_size(0) - 1;
    out[i] = in[max(i - 1, 0)] + 3 * in[min(i + 1, last)];
  }
  kernel void count(global const uint* in, global uint* bins) {
    atomic_inc(&bins[in[get_global_id(0)] % 64]);
  })";

struct Kernels {
  explicit Kernels(const yoke::Program& program)
      : scale(program.kernel("scale")),
        stir(program.kernel("stir")),
        blend(program.kernel("blend")),
        count(program.kernel("count")) {
    program.wait();
  }

  yoke::Kernel scale, stir, blend, count;
};

inline yoke::NDRange line(std::size_t items = kCount) { return yoke::NDRange({items}).local({64}); }

/// No two are alike, nor like those of another seed.
inline Words words(unsigned seed, std::size_t count = kCount) {
  Words values(count);
  for (unsigned i = 0; i < count; ++i) values[i] = (i + (seed << 24)) * 2654435761U;
  return values;
}

inline Words scaled(Words values, unsigned factor) {
  for (unsigned& value : values) value = factor * value + 1;
  return values;
}

inline Words stirred(Words values, unsigned addend) {
  for (unsigned& value : values) value = 31 * value + addend;
  return values;
}

inline Words blended(const Words& in) {
  Words out(in.size());
  for (std::size_t i = 0; i < in.size(); ++i)
    out[i] = in[i > 0 ? i - 1 : 0] + 3 * in[std::min(i + 1, in.size() - 1)];
  return out;
}

inline Words counted(const Words& in) {
  Words bins(kBins);
  for (const unsigned value : in) ++bins[value % kBins];
  return bins;
}

}  // namespace work
