#pragma once

#include <cstddef>
#include <iterator>
#include <span>
#include <yoke/detail/handle.hpp>

namespace yoke {

/// What kernels, or the host, may do with a Buffer.
enum class Permit { read_write, read_only, write_only, none };

namespace detail {

enum class Mode { read, write, modify };
enum class Svm { no, coarse, fine };

/// Some bytes of a Buffer.
struct Slice {
  Handle<core::Allocation> allocation;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  Permit kernels = Permit::read_write;
  Permit host = Permit::read_write;
  Svm svm = Svm::no;
  /// For borrowed memory: gives it back when the last slice of it goes.
  std::shared_ptr<void> loan{};
};

/// `count` runs of `width` bytes, `pitch` apart, from the start of a slice.
struct Rows {
  std::size_t width = 0;
  std::size_t count = 1;
  std::size_t pitch = 0;
};

/// The untyped part of a View: holds the slice for the host until destroyed.
class YOKE_API HostHold {
 public:
  HostHold(const Slice& slice, Mode mode) : HostHold(slice, {slice.bytes}, mode) {}
  HostHold(const Slice& slice, const Rows& rows, Mode mode);
  HostHold(HostHold&&) noexcept = default;
  HostHold& operator=(HostHold&&) = delete;
  ~HostHold();

  void* data() const { return data_; }

 private:
  std::shared_ptr<void> loan_;
  Handle<core::Node> node_;
  void* data_ = nullptr;
};

}  // namespace detail

/// The host's access to a Buffer's elements. Work that conflicts with it waits until it is
/// destroyed.
template <class T>
class View {
 public:
  /// A pointer in effect, but not a contiguous iterator: that would let a temporary view convert
  /// to a std::span which outlives it.
  using iterator = std::reverse_iterator<std::reverse_iterator<T*>>;

  View(const detail::Slice& slice, detail::Mode mode)
      : hold_(slice, mode), size_(slice.bytes / sizeof(T)) {}

  std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const { return first()[index]; }
  iterator begin() const { return iterator(std::reverse_iterator(first())); }
  iterator end() const { return begin() + static_cast<std::ptrdiff_t>(size_); }

  /// The elements as a span, valid while this view lives.
  std::span<T> span() const& { return {first(), size_}; }
  std::span<T> span() const&& = delete;

 private:
  T* first() const { return static_cast<T*>(hold_.data()); }

  detail::HostHold hold_;
  std::size_t size_;
};

}  // namespace yoke
