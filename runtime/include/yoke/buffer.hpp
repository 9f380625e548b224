#pragma once

#include <type_traits>
#include <yoke/range.hpp>
#include <yoke/view.hpp>

namespace yoke {

struct Permits {
  Permit kernels = Permit::read_write;
  Permit host = Permit::read_write;
};

struct BufferOptions {
  Permit kernels = Permit::read_write;
  Permit host = Permit::read_write;
  /// Locks the host's pages now. Otherwise Yoke locks its own memory once that pays, and never
  /// the caller's.
  bool page_locked = false;
};

namespace detail {
YOKE_API Slice restricted(const Slice& slice, Permits permits);
YOKE_API Slice sub_slice(const Slice& slice, std::size_t first, std::size_t count,
                         std::size_t element_bytes);
}  // namespace detail

/// Memory that belongs to the runtime, whose bytes stay on the device that last wrote them until
/// they are needed elsewhere. Copies of a Buffer share its elements. It starts as zeros.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "a Buffer holds trivially copyable, non-const elements");

 public:
  Buffer() = default;
  explicit Buffer(detail::Slice slice) : slice_(std::move(slice)) {}

  std::size_t size() const { return slice_.bytes / sizeof(T); }

  /// `count` elements from `first` on, as a Buffer that shares them with this one.
  Buffer slice(Size first, Size count) const {
    return Buffer(detail::sub_slice(slice_, first, count, sizeof(T)));
  }

  /// The same elements, for only those uses that both this Buffer and `permits` allow.
  Buffer restricted(Permits permits) const { return Buffer(detail::restricted(slice_, permits)); }

  /// Each view waits for the earlier work that conflicts with it. write() does not fetch the old
  /// contents, so elements that it leaves unassigned are unspecified.
  View<const T> read() const { return {slice_, detail::Mode::read}; }
  View<T> write() const { return {slice_, detail::Mode::write}; }
  View<T> modify() const { return {slice_, detail::Mode::modify}; }

  const detail::Slice& untyped() const { return slice_; }

 private:
  detail::Slice slice_;
};

/// A buffer and what a host task does with it; the task gets a std::span<T>.
template <class T>
struct TaskAccess {
  detail::Slice slice;
  detail::Mode mode;
};

template <class T>
TaskAccess<const T> reads(const Buffer<T>& buffer) {
  return {buffer.untyped(), detail::Mode::read};
}
template <class T>
TaskAccess<T> writes(const Buffer<T>& buffer) {
  return {buffer.untyped(), detail::Mode::write};
}
template <class T>
TaskAccess<T> modifies(const Buffer<T>& buffer) {
  return {buffer.untyped(), detail::Mode::modify};
}

/// A `local` argument of `count` elements.
template <class T>
struct Local {
  explicit Local(Size elements) : count(elements) {}
  std::size_t count;
};

}  // namespace yoke
