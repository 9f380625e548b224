// Checks C++ arguments against a kernel's parameters.
#pragma once

#include <yoke/detail/host_call.hpp>

#include "kernels/summary.hpp"

namespace yoke::core {

/// These return what is wrong, or nothing.
///
/// A number is converted to the parameter's width if it is of the same kind and fits, into `to`,
/// which has room for the parameter and for the argument.
std::string convert_value(const kernels::Parameter& parameter, const detail::Argument& argument,
                          std::byte* to);
std::string check_elements(const kernels::Parameter& parameter, detail::ElementType element);
std::string check_native(const kernels::KernelSummary& kernel, const detail::NativeBody& body);

}  // namespace yoke::core
