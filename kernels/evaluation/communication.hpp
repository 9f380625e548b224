// Whether the work-groups of a launch may talk to each other through global memory.
#pragma once

#include "kernels/evaluation/launch.hpp"

namespace yoke::kernels {

class Communication {
 public:
  /// `whole` has the touches of the whole launch, and `travel` its merge rules.
  Communication(const Launch& launch, const std::vector<Touch>& whole,
                const std::vector<Travel>& travel);

  /// Whether anything that a group could listen to is written at all.
  bool possible() const { return possible_; }

  /// How slabs of `granule` groups along `dimension` may talk, as "file:line: cause"; else empty.
  /// Every slab is evaluated, so there should be few.
  std::string between_slabs(unsigned dimension, scheduler::Groups granule) const;

 private:
  bool listens(const Touch& touch) const;
  bool speaks(const Touch& touch) const;
  std::string describe(const Touch& listener) const;

  const Launch& launch_;
  const std::vector<Travel>& travel_;
  std::string synchronises_;
  bool possible_ = false;
};

}  // namespace yoke::kernels
