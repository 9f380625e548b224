// The syntax of YOKE_DEVICES.
#pragma once

#include "runtime/devices/hardware.hpp"

namespace yoke::core {

/// The places in `devices` that `selector` names, in its order. Throws SettingError for a term that
/// names none, unless `lenient`.
std::vector<std::size_t> select_devices(std::span<const Hardware> devices,
                                        const std::string& selector, bool lenient = false);

/// What a runtime uses. Throws DeviceError if that is nothing.
std::vector<Hardware> choose_hardware(const Inventory& inventory, const std::string& selector);

}  // namespace yoke::core
