#pragma once

#include "kernels/helper/values.hpp"

namespace yoke::kernels::helper {

struct Pixels {
  /// Takes the offset of each byte that the call may touch.
  NodeId address;
  /// Whether it touches any: a write outside the image does not.
  Condition inside;
};

/// What a read_image or write_image call touches of the image that is the kernel's parameter
/// `index`.
Pixels touched_pixels(const llvm::CallInst& call, bool writes, unsigned index,
                      const Parameter& image, Graph& graph, Conditions& conditions, Values& values);

}  // namespace yoke::kernels::helper
