#pragma once

#include <yoke/detail/argument.hpp>

namespace yoke {
namespace detail {
YOKE_API std::size_t packets_in(const Slice& pipe);
}  // namespace detail

/// An argument for an OpenCL 2.0 `pipe`, at either end, on any device. Launches that share a pipe
/// run in the order of their submission. Copies of a Pipe share its packets.
template <class Packet>
class Pipe {
 public:
  Pipe() = default;
  Pipe(detail::Slice slice, std::size_t capacity) : slice_(std::move(slice)), capacity_(capacity) {}

  std::size_t capacity() const { return capacity_; }
  /// The packets that it holds, once the launches submitted so far have run.
  std::size_t size() const { return detail::packets_in(slice_); }

  detail::Argument as_argument() const {
    return {.kind = detail::Argument::Kind::pipe,
            .element = detail::element_type<Packet>(),
            .slice = &slice_};
  }

 private:
  detail::Slice slice_;
  std::size_t capacity_ = 0;
};

}  // namespace yoke
