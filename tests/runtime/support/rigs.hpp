// The sets of devices that tests run on.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>
#include <yoke/yoke.hpp>

namespace rigs {

struct Rig {
  std::string name;
  /// Has the devices, the staging and a cache folder that is not the user's.
  yoke::Options options;
  unsigned devices = 0;
  /// Whether all devices are PoCL's, so that they round as the oracle does.
  bool same_rounding = true;

  yoke::Options with(const std::string& policy) const {
    yoke::Options result = options;
    result.policy = policy;
    return result;
  }
};

/// One to four PoCL devices, with private memory that starts out poisoned, or in host memory.
Rig staged(unsigned devices);
Rig in_place(unsigned devices);
/// PoCL in host memory, then a PoCL device that the test driver passes off as a discrete one.
Rig mixed();
/// PoCL in host memory, then Oclgrind or the machine's first GPU, if there is one.
std::optional<Rig> with_oclgrind();
std::optional<Rig> with_gpu();

/// All of the above that exist, with two devices each. With YOKE_TEST_GPU set, only the GPU's.
std::vector<Rig> pairs();

/// A new, empty folder that goes when the process ends.
std::filesystem::path scratch_folder();

}  // namespace rigs
