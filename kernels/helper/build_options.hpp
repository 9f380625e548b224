#pragma once

#include <string>
#include <vector>

namespace yoke::kernels::helper {

/// clBuildProgram's options, sorted by who needs them.
struct BuildOptions {
  /// -D, -U, -I and -include.
  std::vector<std::string> preprocessor;
  /// Those that change what the source means, with a -cl-std always among them.
  std::vector<std::string> language;
  /// All but the preprocessor's.
  std::vector<std::string> driver;

  explicit BuildOptions(const std::string& options);

  /// Replaces any -cl-std by `-cl-std=version`.
  void set_standard(const std::string& version);
};

}  // namespace yoke::kernels::helper
