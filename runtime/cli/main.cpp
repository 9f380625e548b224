#include <CLI/CLI.hpp>
#include <iostream>

#include "runtime/cli/devices.hpp"
#include "runtime/cli/explain.hpp"
#include "runtime/cli/run.hpp"
#include "runtime/support/settings.hpp"

int main(int argc, char** argv) {
  CLI::App app("Yoke runs one OpenCL kernel on all CPUs and GPUs at once.", "yoke");
  app.set_version_flag("--version", YOKE_VERSION);
  app.footer(yoke::core::Settings::help());
  app.require_subcommand(0, 1);
  app.add_subcommand("devices", "List the devices, with those that are left out and why")
      ->callback([] { yoke::cli::list_devices(std::cout); });
  yoke::cli::add_explain_command(app);
  yoke::cli::add_run_command(app, yoke::cli::take_program(argc, argv));
  try {
    app.parse(argc, argv);
    // Only now, so that a mistyped one is named.
    if (app.get_subcommands().empty()) throw CLI::RequiredError::Subcommand(1);
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  } catch (const std::exception& error) {
    std::cerr << "yoke: " << error.what() << '\n';
    return 1;
  }
}
