#pragma once

#include <cstdint>
#include <yoke/detail/argument.hpp>

namespace yoke {

// The values are those of OpenCL C's CLK_* constants in Clang.
enum class Filter { nearest = 0x10, linear = 0x20 };
enum class Addressing { none = 0, clamp_to_edge = 2, clamp = 4, repeat = 6, mirrored_repeat = 8 };
enum class Coordinates { pixels = 0, normalised = 1 };

/// An argument for a `sampler_t`.
class Sampler {
 public:
  explicit Sampler(Filter filter = Filter::nearest,
                   Addressing addressing = Addressing::clamp_to_edge,
                   Coordinates coordinates = Coordinates::pixels)
      : bits_(static_cast<std::uint32_t>(filter) | static_cast<std::uint32_t>(addressing) |
              static_cast<std::uint32_t>(coordinates)) {
    if (addressing >= Addressing::repeat && coordinates != Coordinates::normalised) {
      throw ArgumentError("a sampler that repeats needs normalised coordinates");
    }
  }

  detail::Argument as_argument() const {
    return {.kind = detail::Argument::Kind::sampler, .data = &bits_, .bytes = sizeof bits_};
  }

 private:
  std::uint32_t bits_;
};

}  // namespace yoke
