#include "runtime/execution/type_check.hpp"

#include <fmt/core.h>

namespace yoke::core {
namespace {

using detail::ElementType;
using kernels::NumberKind;
using kernels::Parameter;
using Kind = ElementType::Kind;

bool is_number(ElementType type) { return type.kind != Kind::raw && type.kind != Kind::other; }

std::string name_of(ElementType type) {
  if (!is_number(type)) return fmt::format("a type of {} bytes", type.bytes);
  if (type.kind == Kind::floating)
    return type.bytes == 4 ? "float" : type.bytes == 8 ? "double" : "long double";
  return fmt::format("{}int{}_t", type.kind == Kind::unsigned_integer ? "u" : "", 8 * type.bytes);
}

/// C++ has no half, so its bits come as integers.
bool same_kind(const Parameter& parameter, ElementType type) {
  const bool floating = parameter.number == NumberKind::floating && parameter.number_bytes > 2;
  return floating == (type.kind == Kind::floating);
}

/// Calls `function` with a zero of the C++ type that a number has.
template <class Function>
bool with_integer(bool is_signed, std::size_t bytes, Function function) {
  switch (bytes) {
    case 1:
      return is_signed ? function(std::int8_t{}) : function(std::uint8_t{});
    case 2:
      return is_signed ? function(std::int16_t{}) : function(std::uint16_t{});
    case 4:
      return is_signed ? function(std::int32_t{}) : function(std::uint32_t{});
    default:
      return is_signed ? function(std::int64_t{}) : function(std::uint64_t{});
  }
}

std::string convert_integer(const Parameter& parameter, const detail::Argument& argument,
                            std::byte* to) {
  std::string problem;
  with_integer(argument.element.kind == Kind::signed_integer, argument.bytes, [&](auto value) {
    std::memcpy(&value, argument.data, sizeof value);
    return with_integer(parameter.number == NumberKind::signed_integer, parameter.bytes,
                        [&](auto converted) {
                          converted = static_cast<decltype(converted)>(+value);
                          std::memcpy(to, &converted, sizeof converted);
                          if (!std::cmp_equal(+converted, +value))
                            problem = fmt::format("cannot hold {}", +value);
                          return true;
                        });
  });
  return problem;
}

template <class From, class To>
void convert_floating(const void* from, std::byte* to) {
  From value;
  std::memcpy(&value, from, sizeof value);
  const auto converted = static_cast<To>(value);
  std::memcpy(to, &converted, sizeof converted);
}

}  // namespace

std::string convert_value(const Parameter& parameter, const detail::Argument& argument,
                          std::byte* to) {
  const ElementType type = argument.element;
  const bool numbers = is_number(type) && parameter.number != NumberKind::other;
  const bool scalar = parameter.bytes == parameter.number_bytes;
  if (numbers && scalar && same_kind(parameter, type) && type.bytes <= 8) {
    if (type.kind != Kind::floating) return convert_integer(parameter, argument, to);
    if (type.bytes < parameter.bytes) convert_floating<float, double>(argument.data, to);
    if (type.bytes > parameter.bytes) convert_floating<double, float>(argument.data, to);
    if (type.bytes != parameter.bytes) return "";
  } else if (numbers || (parameter.bytes > 0 && argument.bytes != parameter.bytes)) {
    return is_number(type)
               ? "got " + name_of(type)
               : fmt::format("has {} bytes, but got {}", parameter.bytes, argument.bytes);
  }
  std::memcpy(to, argument.data, argument.bytes);
  return "";
}

std::string check_elements(const Parameter& parameter, ElementType element) {
  if (element.kind == Kind::raw || parameter.bytes == 0) return "";
  const bool fits = parameter.number == NumberKind::other
                        ? is_number(element) || element.bytes == parameter.bytes
                    : is_number(element)
                        ? same_kind(parameter, element) && element.bytes == parameter.number_bytes
                        : element.bytes % parameter.number_bytes == 0;
  return fits ? "" : "got elements of " + name_of(element);
}

std::string check_native(const kernels::KernelSummary& kernel, const detail::NativeBody& body) {
  if (body.parameters.size() != kernel.parameters.size()) {
    return fmt::format("it takes {} arguments after the piece, but the kernel takes {}",
                       body.parameters.size(), kernel.parameters.size());
  }
  for (std::size_t i = 0; i < body.parameters.size(); ++i) {
    const Parameter& parameter = kernel.parameters[i];
    const detail::HostParameter& host = body.parameters[i];
    const bool by_value = parameter.kind == kernels::ParameterKind::value;
    const bool fits = host.is_span ? !by_value && check_elements(parameter, host.element).empty() &&
                                         !(parameter.written && host.is_const)
                                   : by_value && host.element.bytes == parameter.bytes &&
                                         check_elements(parameter, host.element).empty();
    if (!fits) {
      return fmt::format("it takes {}{} for \"{} {}\"",
                         !host.is_span   ? ""
                         : host.is_const ? "a const span of "
                                         : "a span of ",
                         name_of(host.element), parameter.type, parameter.name);
    }
  }
  return "";
}

}  // namespace yoke::core
