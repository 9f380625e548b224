#include "runtime/support/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace yoke::core {

Log::Log(const std::string& level)
    : logger_(std::make_shared<spdlog::logger>("yoke",
                                               std::make_shared<spdlog::sinks::stderr_sink_mt>())) {
  logger_->set_level(spdlog::level::from_str(level));
  logger_->set_pattern("%n %l: %v");
}

bool Log::is_level(const std::string& name) {
  return name == "off" || spdlog::level::from_str(name) != spdlog::level::off;
}

void Log::debug(const std::string& message) const { logger_->debug(message); }
void Log::warn(const std::string& message) const { logger_->warn(message); }

}  // namespace yoke::core
