#include "runtime/support/json_text.hpp"

#include <nlohmann/json.hpp>

namespace yoke::core {

std::string json_text(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace yoke::core
