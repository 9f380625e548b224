// YOKE_CHECK: runs a launch whole as well, and compares.
#pragma once

#include "runtime/execution/request.hpp"

namespace yoke::core {

class Check {
 public:
  /// Runs the launch in one piece on copies of its memories, and waits for that.
  explicit Check(const Request& request);

  /// Once the launch itself is over: throws CheckError for the first element that differs.
  void compare() const;

 private:
  void compare_argument(std::size_t index) const;

  const Request& request_;
  std::vector<std::shared_ptr<Allocation>> copies_;
  /// What the copies held before the whole launch ran on them.
  std::vector<HostMemory> before_;
};

}  // namespace yoke::core
