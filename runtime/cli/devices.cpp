#include "runtime/cli/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "runtime/devices/loader.hpp"
#include "runtime/devices/selection.hpp"
#include "runtime/support/settings.hpp"

namespace yoke::cli {

void list_devices(std::ostream& out) {
  const core::Settings settings = core::Settings::from({});
  const core::Inventory inventory = core::discover(core::loader_platforms());
  const std::vector<core::Hardware> chosen = core::choose_hardware(inventory, settings.devices);
  for (const core::Hardware& hardware : inventory.devices) {
    const DeviceInfo& info = hardware.info;
    const bool used = std::ranges::find(chosen, hardware.id, &core::Hardware::id) != chosen.end();
    const std::string role =
        used ? (info.in_place && !settings.always_stage ? "used; works in host memory"
                                                        : "used; has its own memory")
        : hardware.left_out.empty() ? "left out by YOKE_DEVICES"
                                    : "left out: " + hardware.left_out;
    out << fmt::format("{}: {} ({})\n   {}, {} compute units, {} MiB; {}\n", info.index, info.name,
                       info.platform,
                       info.type == DeviceType::cpu   ? "CPU"
                       : info.type == DeviceType::gpu ? "GPU"
                                                      : "other",
                       info.compute_units, info.memory_bytes >> 20, role);
  }
  for (const std::string& skipped : inventory.skipped)
    out << "skipped platform " << skipped << '\n';
}

}  // namespace yoke::cli
