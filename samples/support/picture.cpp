#include "samples/support/picture.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_FAILURE_USERMSG
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <memory>
#include <stdexcept>

namespace samples {

Picture load_png(const std::string& path) {
  Picture picture;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> bytes(
      stbi_load(path.c_str(), &picture.width, &picture.height, nullptr, STBI_rgb_alpha),
      stbi_image_free);
  if (!bytes) throw std::runtime_error("cannot read " + path + ": " + stbi_failure_reason());
  const auto* first = reinterpret_cast<const Pixel*>(bytes.get());
  picture.pixels.assign(first, first + std::ptrdiff_t{picture.width} * picture.height);
  return picture;
}

void save_png(const std::string& path, const Picture& picture) {
  if (!stbi_write_png(path.c_str(), picture.width, picture.height, STBI_rgb_alpha,
                      picture.pixels.data(), 0)) {
    throw std::runtime_error("cannot write " + path);
  }
}

}  // namespace samples
