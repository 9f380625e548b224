#pragma once

#include <string>
#include <string_view>

namespace yoke::kernels {

/// A 128-bit content hash as 32 hexadecimal digits.
std::string digest(std::string_view bytes);

}  // namespace yoke::kernels
