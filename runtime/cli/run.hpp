#pragma once

#include <CLI/App.hpp>

namespace yoke::cli {

/// Cuts the program and its arguments off the command line of `yoke run`. They must reach it as
/// they are, and the parser would take some apart, such as "[a,b]".
std::vector<std::string> take_program(int& argc, char** argv);

/// `yoke run`: starts a program that sees Yoke as its only OpenCL platform, and ends as it does.
void add_run_command(CLI::App& app, std::vector<std::string> program);

}  // namespace yoke::cli
