#include "runtime/devices/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "scheduler/job.hpp"

namespace yoke::core {
namespace {

bool matches(const Hardware& hardware, const std::string& term) {
  const DeviceInfo& info = hardware.info;
  const bool by_default = hardware.left_out.empty();
  if (term.empty()) return by_default;
  if (term == "all") return true;
  if (term == "cpu") return by_default && info.type == DeviceType::cpu;
  if (term == "gpu") return by_default && info.type == DeviceType::gpu;
  // A long number is a model, as in "4090".
  if (term.size() < 3 && boost::all(term, boost::is_digit())) return std::stoul(term) == info.index;
  return boost::icontains(info.name, term) || boost::icontains(info.platform, term);
}

std::string listing(std::span<const Hardware> devices) {
  std::string text;
  for (const Hardware& hardware : devices) {
    text += fmt::format("\n  {}: {} ({})", hardware.info.index, hardware.info.name,
                        hardware.info.platform);
    if (!hardware.left_out.empty()) text += ", left out because " + hardware.left_out;
  }
  return text;
}

}  // namespace

std::vector<std::size_t> select_devices(std::span<const Hardware> devices,
                                        const std::string& selector, bool lenient) {
  std::vector<std::string> terms;
  boost::split(terms, selector, [](char c) { return c == ','; });
  std::vector<std::size_t> chosen;
  for (std::string& term : terms) {
    boost::trim(term);
    boost::to_lower(term);
    bool found = false;
    for (std::size_t d = 0; d < devices.size(); ++d) {
      if ((term.empty() && terms.size() > 1) || !matches(devices[d], term)) continue;
      found = true;
      if (devices[d].usable && std::ranges::find(chosen, d) == chosen.end()) chosen.push_back(d);
    }
    // "cpu,gpu" should serve on a machine that has only one of them.
    const bool optional = lenient || term.empty() || term == "cpu" || term == "gpu";
    if (!found && (!optional || (!lenient && chosen.empty() && &term == &terms.back()))) {
      throw SettingError(
          fmt::format("no device matches \"{}\" (the syntax of YOKE_DEVICES); there are:{}",
                      optional ? selector : term, listing(devices)));
    }
  }
  return chosen;
}

std::vector<Hardware> choose_hardware(const Inventory& inventory, const std::string& selector) {
  if (inventory.devices.empty()) {
    std::string message =
        "there is no OpenCL device; install a driver, such as the package pocl-opencl-icd for the "
        "CPU or the vendor's for a GPU";
    for (const std::string& skipped : inventory.skipped) message += "\n  skipped " + skipped;
    throw DeviceError(message);
  }
  std::vector<Hardware> chosen;
  for (const std::size_t d : select_devices(inventory.devices, selector)) {
    chosen.push_back(inventory.devices[d]);
    chosen.back().left_out.clear();
  }
  if (chosen.empty()) throw DeviceError("no chosen device is usable:" + listing(inventory.devices));
  if (chosen.size() > scheduler::kMostDevices) {
    throw SettingError(
        fmt::format("Yoke uses at most {} devices; choose among the {} with YOKE_DEVICES",
                    scheduler::kMostDevices, chosen.size()));
  }
  return chosen;
}

}  // namespace yoke::core
