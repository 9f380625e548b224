// A pipe as an ordinary allocation: a header, then a ring of packets.
#pragma once

#include <bit>
#include <cstdint>

namespace yoke::kernels {

/// What a new pipe starts with. The packets after it need no initial value. helper/pipes.cl is the
/// other half of this layout.
struct PipeHeader {
  /// Packets so far, modulo 2^32.
  struct End {
    std::uint32_t position = 0;
    std::uint32_t claimed = 0;
    /// An end is contended, so nothing that a work-item merely reads shares its cache line.
    std::uint32_t padding[30] = {};
  };

  End reader{};
  End writer{};
  std::uint32_t capacity = 0;
  /// The ring's size less one. That size is a power of two, so that positions may wrap.
  std::uint32_t mask = 0;
  std::uint32_t packet_bytes = 0;
  /// Keeps packets aligned for the widest OpenCL type.
  std::uint32_t padding[29] = {};
};

constexpr std::uint32_t kMaxPipeCapacity = 1U << 30;

/// `capacity` is from 1 to kMaxPipeCapacity.
constexpr PipeHeader pipe_header(std::uint32_t packet_bytes, std::uint32_t capacity) {
  return {.capacity = capacity, .mask = std::bit_ceil(capacity) - 1, .packet_bytes = packet_bytes};
}

constexpr std::uint64_t pipe_bytes(std::uint32_t packet_bytes, std::uint32_t capacity) {
  return sizeof(PipeHeader) + std::uint64_t{packet_bytes} * std::bit_ceil(capacity);
}

}  // namespace yoke::kernels
