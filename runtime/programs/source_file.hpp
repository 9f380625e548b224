// Kernel source and build options as people really save and paste them.
#pragma once

#include <filesystem>
#include <string>

namespace yoke::core {

inline constexpr std::size_t kLargestSource = 64 << 20;

/// These throw ArgumentError, naming the cause.
std::string read_source_file(const std::filesystem::path& file);
/// UTF-8 with no byte-order mark, Unix line ends and no trailing NULs.
std::string clean_source(std::string_view source);
/// Refuses the dashes and quotes that word processors put in, for which drivers give no log.
void check_build_options(const std::string& options);

}  // namespace yoke::core
