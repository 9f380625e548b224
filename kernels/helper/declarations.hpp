// What the analysis of the IR needs to know from the syntax tree.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernels/summary.hpp"

namespace yoke::kernels::helper {

/// One overload of an OpenCL built-in function.
struct Builtin {
  struct Operand {
    bool is_signed = false;
    /// For a pointer, the size of what it points to, and of each number in that.
    std::uint32_t pointee_bytes = 0;
    std::uint32_t number_bytes = 0;
  };

  std::string name;
  bool returns_signed = false;
  std::vector<Operand> operands;
};

/// By mangled name.
using Builtins = std::map<std::string, Builtin, std::less<>>;

struct Declarations {
  /// With no accesses yet, and `written` and `alignment` as the types have them.
  std::vector<KernelSummary> kernels;
  Builtins builtins;
};

}  // namespace yoke::kernels::helper
