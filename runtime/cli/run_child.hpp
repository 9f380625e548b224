// A child process that this one stands in for.
#pragma once

#include <string>
#include <vector>

namespace yoke::cli {

/// Passes on the signals that other processes send, and returns the child's wait status. A program
/// that cannot be started ends with 127 or 126, as in a shell.
int run_child(std::vector<std::string> command);

/// Ends this process with that wait status: the same exit code, or by the same signal.
[[noreturn]] void end_as(int status);

}  // namespace yoke::cli
