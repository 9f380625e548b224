// OpenCL C that is compiled into the helper, so that it needs no files of its own or of Clang's.
#pragma once

#include <string_view>

namespace yoke::kernels::helper {

extern const std::string_view kClangBaseHeader;
extern const std::string_view kFrameSource;
extern const std::string_view kPipeSource;

}  // namespace yoke::kernels::helper
