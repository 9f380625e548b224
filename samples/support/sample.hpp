// The command line and exit status that all samples share.
#pragma once

#include <string>

namespace samples {

/// A sample's defaults. It has the option for each field that is not zero or empty.
struct Settings {
  std::size_t size = 0;
  int steps = 0;
  std::string output{};
  bool takes_input = false;
  std::string input{};
};

/// Parses the command line and runs `sample`, which returns whether its result is right.
/// The status is 0 if it is, 1 if it is not, and more after an error.
int run(int argc, char** argv, const char* about, Settings settings,
        bool (*sample)(const Settings&));

}  // namespace samples
