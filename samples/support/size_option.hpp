#pragma once

#include <CLI/CLI.hpp>

namespace samples {

/// Rewrites a count such as 4096, 4Ki or 1M as a number, within what the kernels index with an int.
inline std::string plain_count(std::string text) {
  const std::string given = text;
  if (!CLI::AsSizeValue(true)(text).empty() || !CLI::Range(1, 1 << 30)(text).empty()) {
    throw CLI::ValidationError(given + " is not a count from 1 to 1Gi, such as 4096, 64Ki or 1M");
  }
  return text;
}

}  // namespace samples
