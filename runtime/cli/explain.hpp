#pragma once

#include <CLI/App.hpp>

namespace yoke::cli {

/// `yoke explain`: what a kernel touches and whether it splits. It needs no device.
void add_explain_command(CLI::App& app);

}  // namespace yoke::cli
