// What all OpenCL objects share: the dispatch table, a kind, and a reference count.
#pragma once

#include <atomic>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <span>
#include <vector>

#include "runtime/icd/entry.hpp"

namespace yoke::icd {

/// `Invalid` is the status for a handle that is not a T, and serves as T's mark. Loaders read the
/// table from an object's first bytes, so T has no virtual functions and no other base.
template <class T, cl_int Invalid>
class Object {
 public:
  static constexpr cl_int kInvalid = Invalid;

  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  bool genuine() const { return table_ == &dispatch_table() && mark_ == Invalid; }
  cl_uint references() const { return references_; }
  /// Between these two calls, the object survives being released too often.
  void shield() { references_ += kShield; }
  void unshield() {
    if (references_.fetch_sub(kShield) <= kShield) delete static_cast<T*>(this);
  }

  friend void intrusive_ptr_add_ref(T* object) { ++object->references_; }
  friend void intrusive_ptr_release(T* object) {
    if (--object->references_ == 0) delete object;
  }

 private:
  static constexpr cl_uint kShield = 1U << 30;

  const cl_icd_dispatch* table_ = &dispatch_table();
  cl_int mark_ = Invalid;
  std::atomic<cl_uint> references_ = 0;
};

template <class T>
using Ref = boost::intrusive_ptr<T>;

/// A new object. detach() hands its one reference to the program.
template <class T, class... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return new T(std::forward<Arguments>(arguments)...);
}

template <class T>
T& checked(T* handle, cl_int status = T::kInvalid) {
  require(handle != nullptr && handle->genuine(), status);
  return *handle;
}

template <class T>
void retain(T* handle) {
  intrusive_ptr_add_ref(&checked(handle));
}

template <class T>
void release(T* handle) {
  intrusive_ptr_release(&checked(handle));
}

/// A list given as a count and a pointer, which are both set or both not.
template <class T>
std::span<const T> list_of(cl_uint count, const T* first, cl_int status = CL_INVALID_VALUE) {
  require((count == 0) == (first == nullptr), status);
  return {first, count};
}

/// Calls `take(name, value)` for each pair of a property list. Returns the list with its final
/// zero, as queries give it back. A repeated name is refused with `status`.
template <class T, class Take>
std::vector<T> read_properties(const T* list, cl_int status, Take take) {
  if (!list) return {};
  const T* next = list;
  for (; *next != 0; next += 2) {
    for (const T* earlier = list; earlier != next; earlier += 2) require(*earlier != *next, status);
    take(next[0], next[1]);
  }
  return {list, next + 1};
}

}  // namespace yoke::icd
