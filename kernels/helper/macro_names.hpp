// What a macro's name says about who defines it.
#pragma once

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string_view>

namespace yoke::kernels::helper {

inline bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

inline bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> ends) {
  return std::ranges::any_of(ends, [&](auto end) { return name.ends_with(end); });
}

/// Whether some driver may predefine this, and another not or differently.
inline bool varies_by_driver(std::string_view name) {
  const bool include_guard = ends_with_any(name, {"_H", "_H_", "_H__", "_h_", "_h__"});
  const bool reserved = name.size() > 1 && name[0] == '_' &&
                        (name[1] == '_' || std::isupper(static_cast<unsigned char>(name[1])) != 0);
  return (reserved && !include_guard) ||
         starts_with_any(name, {"cl_", "cles_", "CL_VERSION_", "CL_DEVICE_", "FP_FAST_FMA", "POCL_",
                                "CLANG_MAJOR", "LLVM_"});
}

/// Whether a macro of Clang's base header may be replaced by Clang's definition. The rest, such as
/// CLK_* and as_float, stay in the source for each driver to define.
inline bool expands_everywhere(std::string_view name) {
  return varies_by_driver(name) ||
         (!name.starts_with("CLK_") &&
          ends_with_any(name, {"_MAX", "_MIN", "_DIG", "_EXP", "_BIT", "_RADIX"}));
}

}  // namespace yoke::kernels::helper
