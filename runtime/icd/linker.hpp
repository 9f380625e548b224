// Links at source level, so that the analysis sees every function that a kernel calls.
#pragma once

#include "runtime/icd/binary.hpp"

namespace yoke::icd {

/// Adds the units and files of `input`. Throws BuildError for two different files of one name.
void link_into(Binary& output, const Binary& input);

/// All units as one source, in which each has only its own macros.
kernels::Request whole_program(const Binary& binary);

}  // namespace yoke::icd
