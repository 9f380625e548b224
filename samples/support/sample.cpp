#include "samples/support/sample.hpp"

#include <iostream>

#include "samples/support/size_option.hpp"

namespace samples {

int run(int argc, char** argv, const char* about, Settings settings,
        bool (*sample)(const Settings&)) {
  CLI::App app(about);
  app.footer("YOKE_DEVICES and YOKE_POLICY choose the devices and how they share the work.");
  app.option_defaults()->always_capture_default();
  app.add_option("-n,--size", settings.size, "The size, such as 4096, 64Ki or 1M")
      ->transform(plain_count);
  if (settings.steps > 0) {
    app.add_option("--steps", settings.steps, "How many steps or frames to run")
        ->check(CLI::Range(1, 1'000'000).description(""));
  }
  if (!settings.output.empty()) app.add_option("-o,--output", settings.output, "The PNG to write");
  if (settings.takes_input) app.add_option("input", settings.input, "The PNG to read");
  CLI11_PARSE(app, argc, argv);

  try {
    const bool right = sample(settings);
    std::cout << (right ? "The result matches the host's.\n" : "The result is WRONG.\n");
    return right ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 2;
  }
}

}  // namespace samples
