#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace samples {

/// A uchar4: red, green, blue and alpha.
using Pixel = std::array<std::uint8_t, 4>;

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;
};

Picture load_png(const std::string& path);
void save_png(const std::string& path, const Picture& picture);

}  // namespace samples
