#include "runtime/cli/run_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

namespace yoke::cli {
namespace {

struct KernelTotal {
  void add(const nlohmann::json& report) {
    const nlohmann::json& listed = report.at("devices");
    devices.resize(std::max(devices.size(), listed.size()));
    int working = 0;
    for (std::size_t d = 0; d < listed.size(); ++d) {
      const double own = listed[d].at("groups");
      devices[d] = {listed[d].at("name"), devices[d].second + own};
      groups += own;
      working += own > 0;
    }
    ++launches;
    seconds += report.at("seconds").get<double>();
    if (working > 1) return;
    ++whole;
    last_reason = report.at("reason");
  }

  std::size_t launches = 0;
  std::size_t whole = 0;
  double seconds = 0;
  double groups = 0;
  /// Each device's name and work-groups.
  std::vector<std::pair<std::string, double>> devices;
  std::string last_reason;
};

void print_total(const std::string& kernel, const KernelTotal& total, std::ostream& out) {
  out << fmt::format("{}: {} launch{}, {} split, {:.3f} ms\n", kernel, total.launches,
                     total.launches == 1 ? "" : "es", total.launches - total.whole,
                     1e3 * total.seconds);
  for (const auto& [name, groups] : total.devices)
    out << fmt::format("  {:5.1f}%  {}\n", 100 * groups / std::max(total.groups, 1.0), name);
  if (total.whole > 0) out << "  not split: " << total.last_reason << '\n';
}

}  // namespace

void print_summary(std::istream& reports, std::ostream& out) {
  std::map<std::string, KernelTotal> totals;
  for (std::string line; std::getline(reports, line);) {
    try {
      const nlohmann::json report = nlohmann::json::parse(line);
      totals[report.at("kernel")].add(report);
    } catch (const nlohmann::json::exception&) {
      // A program that was killed may have left half a line.
    }
  }
  if (totals.empty()) out << "yoke: the program launched no kernel\n";
  std::multimap<double, std::string, std::greater<>> by_time;
  for (const auto& [kernel, total] : totals) by_time.emplace(total.seconds, kernel);
  for (const auto& [seconds, kernel] : by_time) print_total(kernel, totals[kernel], out);
}

}  // namespace yoke::cli
