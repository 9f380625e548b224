#pragma once

#include <iosfwd>

namespace yoke::cli {

/// What `yoke devices` prints. Throws if the settings leave no device.
void list_devices(std::ostream& out);

}  // namespace yoke::cli
