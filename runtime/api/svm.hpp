#pragma once

#include "runtime/core.hpp"

namespace yoke::core {

/// Those of `team` that can work on fine-grained SVM. Throws DeviceError if there are none.
scheduler::Team fine_grained(const Core& core, scheduler::Team team);

}  // namespace yoke::core
