// Uneven work. The report's pieces tell which device drew each pixel.
#include "samples/problems/mandelbrot.hpp"

#include <cmath>
#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/picture.hpp"
#include "samples/support/sample.hpp"

using namespace samples;

struct Tint {
  const char* name;
  std::array<double, 3> colour;
};

constexpr std::array kTints{Tint{"blue", {70, 150, 255}}, Tint{"green", {110, 255, 70}},
                            Tint{"orange", {255, 150, 40}}, Tint{"pink", {255, 90, 220}}};

static void paint(Picture& picture, const yoke::Piece& piece, const Tint& tint,
                  const std::vector<int>& counts) {
  const std::size_t side = picture.width;
  for (std::size_t y = piece.begin[1]; y < std::min(piece.end[1], side); ++y) {
    for (std::size_t x = piece.begin[0]; x < std::min(piece.end[0], side); ++x) {
      const int count = counts[y * side + x] % mandelbrot::kLimit;
      const double light = std::min(1.0, 0.1 + std::sqrt(count / 48.0));
      Pixel& pixel = picture.pixels[y * side + x];
      for (int c = 0; c < 3; ++c) pixel[c] = static_cast<std::uint8_t>(light * tint.colour[c]);
      pixel[3] = 255;
    }
  }
}

static bool sample(const Settings& settings) {
  const int side = side_of(settings.size);
  std::vector<int> counts(std::size_t{1} * side * side);

  yoke::Runtime runtime;
  const yoke::Program program = runtime.build(mandelbrot::kSource);
  program.wait();  // A single launch would be over before a slow compiler's device could join.
  const yoke::Report report = program.kernel("mandelbrot")
                                  .launch(mandelbrot::range(side, side), counts, side, 0, side,
                                          mandelbrot::pitch(side), mandelbrot::kLimit)
                                  .report();
  std::cout << report << '\n';

  Picture picture{side, side, std::vector<Pixel>(counts.size())};
  for (std::size_t d = 0; d < report.devices.size(); ++d) {
    const Tint& tint = kTints[d % kTints.size()];
    std::cout << tint.name << ": " << report.devices[d].name << '\n';
    for (const yoke::Piece& piece : report.devices[d].pieces) paint(picture, piece, tint, counts);
  }
  save_png(settings.output, picture);
  std::cout << "Wrote " << settings.output << ".\n";
  const auto painted = [](const Pixel& pixel) { return pixel[3] != 0; };
  return mandelbrot::verify(counts, side) && std::ranges::all_of(picture.pixels, painted);
}

int main(int argc, char** argv) {
  return run(argc, argv, "Draws about --size pixels of the Mandelbrot set, tinted by device.",
             {.size = 4 << 20, .output = "mandelbrot.png"}, sample);
}
