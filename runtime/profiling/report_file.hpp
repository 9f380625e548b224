#pragma once

#include <atomic>
#include <filesystem>
#include <yoke/report.hpp>

#include "runtime/support/file.hpp"
#include "runtime/support/log.hpp"

namespace yoke::core {

/// The file of YOKE_REPORT.
class ReportFile {
 public:
  /// Throws SettingError if there is a path and it cannot be written.
  ReportFile(const std::filesystem::path& path, const Log& log);

  bool on() const { return bool(file_); }
  /// Appends a line in one write, so that threads and processes can share the file.
  void append(const Report& report) const;

 private:
  const Log& log_;
  File file_;
  mutable std::atomic<bool> failed_ = false;
};

}  // namespace yoke::core
