#pragma once

#include <chrono>

#include "scheduler/job.hpp"

namespace yoke::core {

using scheduler::Seconds;

/// The one host clock of all estimates, reports and traces.
inline Seconds now() {
  return std::chrono::duration<Seconds>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

}  // namespace yoke::core
