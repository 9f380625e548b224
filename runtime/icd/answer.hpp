// The reply to a clGet...Info call.
#pragma once

#include <cstring>
#include <ranges>
#include <string>

#include "runtime/icd/entry.hpp"

namespace yoke::icd {

struct Answer {
  std::size_t room;
  void* to;
  std::size_t* size;

  /// The type is always spelled out, since the specification fixes it for each query.
  template <class T>
  void value(const std::type_identity_t<T>& value) const {
    bytes(&value, sizeof(T));  // NOLINT(bugprone-sizeof-expression): handles are values too
  }
  template <std::ranges::contiguous_range Range>
  void list(const Range& values) const {
    bytes(std::ranges::data(values), std::ranges::size(values) * sizeof(values[0]));
  }
  void text(const std::string& text) const { bytes(text.c_str(), text.size() + 1); }
  void nothing() const { bytes(nullptr, 0); }

  void bytes(const void* from, std::size_t count) const {
    require(!to || room >= count);
    if (to && count > 0) std::memcpy(to, from, count);
    if (size) *size = count;
  }
};

}  // namespace yoke::icd
