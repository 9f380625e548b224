// What passes between the runtime and the helper process: a request on the helper's standard
// input, and a ProgramSummary on its standard output.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/summary.hpp"

namespace yoke::kernels {

/// A device's predefined macros by name: the replacement text, or nothing if it is not defined.
using Macros = std::map<std::string, std::optional<std::string>>;

/// Contents by the name under which Clang looks for them: "./a.h", "inc/b.h" or "/abs/c.h".
using Files = std::map<std::string, std::string>;

struct Request {
  /// The user's bytes, less any byte-order mark.
  std::string source;
  /// The build options as given to clBuildProgram.
  std::string options;
  /// What diagnostics and reasons call the source. A quoted `#include` also looks beside it.
  std::string file_name = "source";
  Macros macros;
  /// Files that exist for this request only, and hide real ones.
  Files files{};
};

/// Changes whenever the helper would answer a request differently; part of every cache key.
std::string_view analysis_version();

std::string encode(const Request& request);
std::string encode(const ProgramSummary& summary);
/// These throw std::runtime_error for bytes that `encode` could not have written.
Request decode_request(std::string_view bytes);
ProgramSummary decode_summary(std::string_view bytes);

}  // namespace yoke::kernels
