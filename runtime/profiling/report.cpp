#include <fmt/core.h>

#include <algorithm>
#include <ostream>
#include <yoke/report.hpp>

namespace yoke {
namespace {

std::string size_text(std::uint64_t bytes) {
  if (bytes < 10 << 10) return fmt::format("{} B", bytes);
  return bytes < 10 << 20 ? fmt::format("{} KiB", bytes >> 10) : fmt::format("{} MiB", bytes >> 20);
}

}  // namespace

bool Report::split() const {
  return std::ranges::count_if(devices,
                               [](const DeviceReport& device) { return device.groups > 0; }) > 1;
}

std::ostream& operator<<(std::ostream& out, const Report& report) {
  std::uint64_t groups = 0;
  for (const DeviceReport& device : report.devices) groups += device.groups;
  out << report.kernel << ": " << report.reason;
  for (const DeviceReport& device : report.devices) {
    out << fmt::format("\n  {:5.1f}%  {}",
                       groups > 0 ? 100.0 * double(device.groups) / double(groups) : 0.0,
                       device.name);
    if (device.groups == 0 && device.bytes_out == 0) continue;
    out << fmt::format(": {} groups in {} {}, {} in, {} out", device.groups, device.pieces.size(),
                       device.pieces.size() == 1 ? "piece" : "pieces", size_text(device.bytes_in),
                       size_text(device.bytes_out));
    if (report.seconds > 0)
      out << fmt::format(", idle {:.0f}%", 100 * device.idle_seconds / report.seconds);
  }
  if (report.seconds > 0) {
    out << fmt::format("\n  {:.3f} ms, balance {:.2f}, bound by {}: {}", 1e3 * report.seconds,
                       report.balance, report.bound, report.advice);
  }
  return out;
}

}  // namespace yoke
