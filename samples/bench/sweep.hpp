// The search for the best fixed shares.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace samples::bench {

struct Mix {
  /// In the syntax of Options::policy.
  std::string policy() const;

  /// By device, adding up to 1.
  std::vector<double> shares;
  double seconds = 0;
};

/// Times mixes of two or more devices, given each device's time alone, and returns them fastest
/// first. Devices join fastest first. Each one's share grows from a fraction of its fair share
/// until the time has clearly passed its minimum, and is then refined around the best.
std::vector<Mix> sweep(const std::vector<double>& alone,
                       const std::function<double(const Mix&)>& time);

}  // namespace samples::bench
