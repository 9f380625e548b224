#pragma once

#include <memory>
#include <string>

namespace spdlog {
class logger;
}

namespace yoke::core {

/// A runtime's messages on standard error.
class Log {
 public:
  explicit Log(const std::string& level);

  static bool is_level(const std::string& name);

  void debug(const std::string& message) const;
  void warn(const std::string& message) const;

 private:
  std::shared_ptr<spdlog::logger> logger_;
};

}  // namespace yoke::core
