#pragma once

#include <filesystem>

namespace yoke::core {

/// The folder of Yoke's libraries, found from where this code was loaded, so an install can move.
const std::filesystem::path& library_folder();

}  // namespace yoke::core
