// Filters a PNG through images. Each device gets its own rows, and one more above and below.
#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/problems/blur.hpp"
#include "samples/support/sample.hpp"

using namespace samples;

static constexpr const char* kSource = R"(
kernel void sharpen(read_only image2d_t in, sampler_t edges, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 around = read_imagef(in, edges, at + (int2)(-1, 0)) + read_imagef(in, edges, at + (int2)(1, 0)) +
                  read_imagef(in, edges, at + (int2)(0, -1)) + read_imagef(in, edges, at + (int2)(0, 1));
  write_imagef(out, at, 5 * read_imagef(in, edges, at) - around);
})";

static Picture test_card(int side) {
  const auto pixel = [&](std::size_t i) { return blur::card_at(i, side); };
  return {side, side, tabulate(std::size_t{1} * side * side, pixel)};
}

static bool verify(const Picture& in, const Picture& out) {
  return holds(in.pixels.size(), kEvery, [&](std::size_t i) {
    const int x = static_cast<int>(i % in.width), y = static_cast<int>(i / in.width);
    for (int c = 0; c < 4; ++c) {
      const auto at = [&](int dx, int dy) {
        const std::size_t row = std::clamp(y + dy, 0, in.height - 1);
        return in.pixels[row * in.width + std::clamp(x + dx, 0, in.width - 1)][c];
      };
      const int exact = 5 * at(0, 0) - at(-1, 0) - at(1, 0) - at(0, -1) - at(0, 1);
      // OpenCL lets a device round a normalised channel either way.
      if (std::abs(out.pixels[i][c] - std::clamp(exact, 0, 255)) > 1) return false;
    }
    return true;
  });
}

static bool sample(const Settings& settings) {
  const Picture soft =
      settings.input.empty() ? test_card(side_of(settings.size)) : load_png(settings.input);
  Picture sharp = soft;

  yoke::Runtime runtime;
  const yoke::Kernel kernel = runtime.build(kSource).kernel("sharpen");
  const yoke::ImageFormat format{yoke::Channels::rgba, yoke::ChannelType::unorm8};
  const yoke::Image<Pixel> in = runtime.image<Pixel>({soft.width, soft.height}, format);
  const yoke::Image<Pixel> out = runtime.image<Pixel>({soft.width, soft.height}, format);
  const yoke::Sampler edges(yoke::Filter::nearest, yoke::Addressing::clamp_to_edge);

  yoke::copy(soft.pixels, in.pixels()).wait();
  const yoke::Event done = kernel.launch({soft.width, soft.height}, in, edges, out);
  yoke::copy(out.pixels(), sharp.pixels).wait();
  std::cout << done.report() << '\n';

  save_png(settings.output, sharp);
  std::cout << "Saved " << settings.output << ".\n";
  return verify(soft, sharp);
}

int main(int argc, char** argv) {
  return run(argc, argv, "Sharpens a PNG, or without one a test card of about --size pixels.",
             {.size = 1 << 20, .output = "sharpened.png", .takes_input = true}, sample);
}
