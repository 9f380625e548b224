#pragma once

#include <cstddef>
#include <stdexcept>

namespace yoke::kernels::helper {

/// A kernel is beyond the analysis; the message says how.
struct GivingUp : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Bounds the work on one kernel. It counts steps, not time, so that results are repeatable.
class Budget {
 public:
  void spend(std::size_t steps = 1) {
    spent_ += steps;
    if (spent_ > kSteps) throw GivingUp("the kernel is too large to analyse");
  }

 private:
  static constexpr std::size_t kSteps = 3'000'000;

  std::size_t spent_ = 0;
};

}  // namespace yoke::kernels::helper
