#include "runtime/profiling/report_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "runtime/support/json_text.hpp"

namespace yoke::core {

ReportFile::ReportFile(const std::filesystem::path& path, const Log& log)
    : log_(log),
      file_(path.empty() ? -1
                         : open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666)) {
  if (!path.empty() && !file_) {
    throw SettingError(fmt::format("YOKE_REPORT: cannot write {}: {}", path.string(),
                                   std::generic_category().message(errno)));
  }
}

void ReportFile::append(const Report& report) const {
  std::string devices;
  for (const DeviceReport& device : report.devices) {
    devices += fmt::format(
        R"({}{{"name": {}, "groups": {}, "bytes_in": {}, "bytes_out": {}, "pieces": {}, )"
        R"("kernel_seconds": {:.9f}, "idle_seconds": {:.9f}, "compile_seconds": {:.9f}, "note": {}}})",
        devices.empty() ? "" : ", ", json_text(device.name), device.groups, device.bytes_in,
        device.bytes_out, device.pieces.size(), device.kernel_seconds, device.idle_seconds,
        device.compile_seconds, json_text(device.note));
  }
  const bool written = file_.write_all(fmt::format(
      R"({{"kernel": {}, "reason": {}, "seconds": {:.9f}, "balance": {:.3f}, "bound": {}, )"
      R"("advice": {}, "devices": [{}]}})"
      "\n",
      json_text(report.kernel), json_text(report.reason), report.seconds, report.balance,
      json_text(report.bound), json_text(report.advice), devices));
  if (!written && !failed_.exchange(true))
    log_.warn("YOKE_REPORT is incomplete: " + std::generic_category().message(errno));
}

}  // namespace yoke::core
