#pragma once

#include <filesystem>
#include <yoke/report.hpp>

#include "runtime/support/file.hpp"

namespace yoke::core {

/// The file of YOKE_REPORT.
class ReportFile {
 public:
  /// Throws SettingError if there is a path and it cannot be written.
  explicit ReportFile(const std::filesystem::path& path);

  bool on() const { return bool(file_); }
  /// Appends a line in one write, so that threads and processes can share the file.
  void append(const Report& report) const;

 private:
  File file_;
};

}  // namespace yoke::core
