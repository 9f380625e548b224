// Shared virtual memory: elements whose host addresses mean something to kernels too.
#pragma once

#include <yoke/detail/argument.hpp>

namespace yoke {
namespace detail {

YOKE_API void* address_of(const Slice& slice);

template <class T>
Argument svm_argument(const Slice& slice) {
  using Element = std::conditional_t<std::is_pointer_v<T>, std::byte, T>;
  return {.kind = Argument::Kind::buffer, .element = element_type<Element>(), .slice = &slice};
}

}  // namespace detail

/// Coarse-grained: a Buffer with fixed addresses. A view maps it, and unmaps it when destroyed.
template <class T>
class Svm : public Buffer<T> {
 public:
  using Buffer<T>::Buffer;

  /// Of the first element, to be stored in shared data. The host follows it only under a view.
  T* address() const { return static_cast<T*>(detail::address_of(this->untyped())); }

  detail::Argument as_argument() const { return detail::svm_argument<T>(this->untyped()); }
};

/// Fine-grained: a contiguous range that needs no views. While a launch runs, the host may use the
/// elements that the kernel does not. Such a launch runs only on devices that have this feature.
template <class T>
class FineSvm {
 public:
  FineSvm() = default;
  explicit FineSvm(detail::Slice slice)
      : slice_(std::move(slice)), data_(static_cast<T*>(detail::address_of(slice_))) {}

  std::size_t size() const { return slice_.bytes / sizeof(T); }
  T* data() const { return data_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size(); }
  T& operator[](std::size_t index) const { return data_[index]; }

  const detail::Slice& untyped() const { return slice_; }
  detail::Argument as_argument() const { return detail::svm_argument<T>(slice_); }

 private:
  detail::Slice slice_;
  T* data_ = nullptr;
};

}  // namespace yoke
