// Coarse-grained shared virtual memory: an allocation that is known by its host address.
#pragma once

#include "runtime/execution/copies.hpp"

namespace yoke::icd {

/// The allocation and offset of `pointer`, or if it is not into SVM, the plain host memory.
core::Block find_svm(const void* pointer);

}  // namespace yoke::icd
