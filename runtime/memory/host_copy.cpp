#include "runtime/memory/host_copy.hpp"

#include <algorithm>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace yoke::core {
namespace {

constexpr Bytes kGrain = 128 << 10;

/// Writes past the caches, which saves reading the destination first. memcpy does that only for
/// blocks far larger than one thread's part.
void copy_streaming(std::byte* to, const std::byte* from, Bytes bytes) {
  Bytes done = 0;
#ifdef __SSE2__
  done = std::min(static_cast<Bytes>(-reinterpret_cast<std::uintptr_t>(to) % 64), bytes);
  std::memcpy(to, from, done);
  for (; done + 64 <= bytes; done += 64) {
    // The hardware's own prefetching stops at the end of each page.
    if (done + 4096 < bytes) __builtin_prefetch(from + done + 4096, 0, 2);
    const auto* in = reinterpret_cast<const __m128i*>(from + done);
    auto* out = reinterpret_cast<__m128i*>(to + done);
    for (int i = 0; i < 4; ++i) _mm_stream_si128(out + i, _mm_loadu_si128(in + i));
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

}  // namespace

void copy_rows(Threads& threads, const RowCopy& copy) {
  const Bytes total = copy.width * copy.rows;
  if (total == 0) return;
  const bool solid = copy.to_pitch == copy.width && copy.from_pitch == copy.width;
  const Bytes width = solid ? total : copy.width;
  const bool streaming = (copy.streaming || total > kCachedBytes) && width >= 1024;
  threads.copy_loop(total, total < kParallelBytes ? total : kGrain, [&](Bytes begin, Bytes end) {
    for (Bytes row = begin / width, column = begin % width; begin < end; ++row, column = 0) {
      const Bytes bytes = std::min(width - column, end - begin);
      std::byte* to = copy.to + row * copy.to_pitch + column;
      const std::byte* from = copy.from + row * copy.from_pitch + column;
      if (streaming) {
        copy_streaming(to, from, bytes);
      } else {
        std::memcpy(to, from, bytes);
      }
      begin += bytes;
    }
  });
}

void copy_region(Threads& threads, std::byte* to, const std::byte* from, const Region& region) {
  for (const Rect& rect : region.rects()) {
    copy_rows(threads, {to + rect.offset, rect.pitch, from + rect.offset, rect.pitch, rect.width,
                        rect.rows});
  }
}

void fill_bytes(Threads& threads, std::byte* to, Bytes bytes, std::string_view pattern) {
  std::string block(pattern);
  while (std::ssize(block) < std::min<Bytes>(bytes, 8192)) block += block;
  const auto* from = reinterpret_cast<const std::byte*>(block.data());
  const Bytes size = std::ssize(block);
  copy_rows(threads, {to, size, from, 0, size, bytes / size});
  std::memcpy(to + bytes / size * size, from, bytes % size);
}

}  // namespace yoke::core
