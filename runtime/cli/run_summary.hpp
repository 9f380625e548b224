#pragma once

#include <iosfwd>

namespace yoke::cli {

/// Sums up the lines of a report file by kernel, the one that took longest first.
void print_summary(std::istream& reports, std::ostream& out);

}  // namespace yoke::cli
