#pragma once

#include <string>

namespace yoke::core {

/// `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const std::string& text);

}  // namespace yoke::core
