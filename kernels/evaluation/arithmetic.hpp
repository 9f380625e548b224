// The integer operations of accesses.hpp on linear forms. Each result holds the true one.
#pragma once

#include "kernels/evaluation/domain.hpp"

namespace yoke::kernels::arithmetic {

/// The low `bits` bits, as a signed or an unsigned number.
Linear wrap(Domain& domain, const Linear& a, unsigned bits, bool is_signed);
/// a + factor * b, modulo 2^64.
Linear add(Domain& domain, const Linear& a, const Linear& b, Wide factor);
Linear multiply(Domain& domain, const Linear& a, const Linear& b);
/// Rounds towards zero.
Division divide(Domain& domain, const Linear& a, const Linear& b);
Linear shift_left(Domain& domain, const Linear& a, Linear amount);
Linear shift_right(Domain& domain, const Linear& a, Linear amount);
Linear bit_and(Domain& domain, const Linear& a, const Linear& b);
/// Unless `exactly`, it avoids cases where an interval loses little.
Linear minimum(Domain& domain, const Linear& a, const Linear& b, bool exactly);
/// A value that is a or b.
Linear either(Domain& domain, const Linear& a, const Linear& b);

}  // namespace yoke::kernels::arithmetic
