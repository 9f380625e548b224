#include <fmt/core.h>

#include <yoke/runtime.hpp>

#include "kernels/pipe_layout.hpp"

namespace yoke {
namespace {

Buffer<kernels::PipeHeader> header_of(const detail::Slice& pipe) {
  return Buffer<kernels::PipeHeader>(pipe).slice(0, 1);
}

}  // namespace

detail::Slice Runtime::allocate_pipe(std::size_t capacity, std::size_t packet_bytes) {
  if (capacity < 1 || capacity > kernels::kMaxPipeCapacity) {
    throw ArgumentError(fmt::format("a pipe holds from 1 to {} packets, not {}",
                                    kernels::kMaxPipeCapacity, capacity));
  }
  detail::Slice pipe = allocate(kernels::pipe_bytes(packet_bytes, capacity), 1, {});
  header_of(pipe).write()[0] = kernels::pipe_header(packet_bytes, capacity);
  return pipe;
}

std::size_t detail::packets_in(const Slice& pipe) {
  if (!pipe.allocation.object) return 0;
  const kernels::PipeHeader header = header_of(pipe).read()[0];
  return header.writer.position - header.reader.position;
}

}  // namespace yoke
