// A stencil on a picture. Each device gets its own rows, and two more above and below.
#include "samples/problems/blur.hpp"

#include <filesystem>
#include <iostream>
#include <yoke/yoke.hpp>

#include "samples/support/sample.hpp"

using namespace samples;

static std::string save_test_card(const Settings& settings) {
  const int side = side_of(settings.size);
  const auto pixel = [&](std::size_t i) { return blur::card_at(i, side); };
  std::string path = std::filesystem::path(settings.output).replace_extension("input.png");
  save_png(path, {side, side, tabulate(std::size_t{1} * side * side, pixel)});
  return path;
}

static bool sample(const Settings& settings) {
  const std::string input = settings.input.empty() ? save_test_card(settings) : settings.input;
  const Picture sharp = load_png(input);
  const int width = sharp.width, height = sharp.height;
  Picture soft{width, height, std::vector<Pixel>(sharp.pixels.size())};

  yoke::Runtime runtime;
  const yoke::Kernel kernel = runtime.build(blur::kSource).kernel("blur");
  const auto done =
      kernel.launch(blur::range(width, height), sharp.pixels, soft.pixels, width, height);
  std::cout << done.report() << '\n';

  save_png(settings.output, soft);
  std::cout << "Blurred " << input << " into " << settings.output << ".\n";
  return blur::verify(sharp.pixels, soft.pixels, width, height);
}

int main(int argc, char** argv) {
  return run(argc, argv,
             "Blurs a PNG. Without one, it first saves a test card of about --size pixels.",
             {.size = 1 << 20, .output = "blurred.png", .takes_input = true}, sample);
}
