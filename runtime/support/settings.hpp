// Options and the environment, checked and merged.
#pragma once

#include <filesystem>
#include <limits>
#include <yoke/options.hpp>

#include "scheduler/policy.hpp"

namespace yoke::core {

struct Settings {
  std::string devices;
  scheduler::PolicyChoice policy;
  bool always_stage = false;
  /// 0 leaves it to Yoke.
  unsigned cpu_cores = 0;
  std::uint64_t device_memory = std::numeric_limits<std::int64_t>::max();
  bool check = false;
  std::filesystem::path report;
  std::filesystem::path trace;
  /// Empty if there is no home folder either.
  std::filesystem::path cache_dir;
  std::string log = "warn";
  unsigned remote_timeout = 30;

  /// Throws SettingError.
  static Settings from(const Options& options);
  /// The variables and their values, for a command's help.
  static std::string help();
};

}  // namespace yoke::core
