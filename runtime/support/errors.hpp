#pragma once

#include <exception>
#include <string>

namespace yoke::core {

/// Runs `action`, and returns what it threw.
template <class Action>
std::exception_ptr attempt(Action&& action) noexcept {
  try {
    action();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

inline std::string message_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& thrown) {
    return thrown.what();
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

}  // namespace yoke::core
