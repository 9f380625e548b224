#include "runtime/programs/driver_signature.hpp"

#include <array>
#include <sstream>

namespace yoke::core {
namespace {

using kernels::NumberKind;
using kernels::ParameterKind;

/// Fills in the sizes of a built-in type such as "float4*". Other types stay unknown.
void describe_number(kernels::Parameter& parameter) {
  struct Number {
    std::string_view name;
    std::uint32_t bytes;
    NumberKind kind;
  };
  constexpr Number kNumbers[] = {
      {"char", 1, NumberKind::signed_integer}, {"short", 2, NumberKind::signed_integer},
      {"int", 4, NumberKind::signed_integer},  {"long", 8, NumberKind::signed_integer},
      {"half", 2, NumberKind::floating},       {"float", 4, NumberKind::floating},
      {"double", 8, NumberKind::floating}};
  std::string_view type = parameter.type;
  type = type.substr(0, type.find('*'));
  const bool is_unsigned = type.starts_with('u');
  if (is_unsigned) type.remove_prefix(1);
  for (const Number& number : kNumbers) {
    for (const std::uint32_t lanes : {1, 2, 3, 4, 8, 16}) {
      if (type != std::string(number.name) + (lanes > 1 ? std::to_string(lanes) : "")) continue;
      parameter.number = is_unsigned ? NumberKind::unsigned_integer : number.kind;
      parameter.number_bytes = number.bytes;
      parameter.alignment = parameter.bytes = number.bytes * (lanes == 3 ? 4 : lanes);
    }
  }
}

kernels::Parameter parameter_of(cl_kernel kernel, cl_uint index) {
  kernels::Parameter parameter;
  parameter.name = YOKE_CL_INFO(std::string, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  parameter.type =
      YOKE_CL_INFO(std::string, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  const auto space =
      YOKE_CL_INFO(cl_uint, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const auto access =
      YOKE_CL_INFO(cl_uint, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
  const auto qualifiers =
      YOKE_CL_INFO(cl_bitfield, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  parameter.kind = access != CL_KERNEL_ARG_ACCESS_NONE       ? ParameterKind::image
                   : parameter.type == "sampler_t"           ? ParameterKind::sampler
                   : space == CL_KERNEL_ARG_ADDRESS_GLOBAL   ? ParameterKind::global
                   : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? ParameterKind::constant
                   : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? ParameterKind::local
                                                             : ParameterKind::value;
  parameter.written =
      parameter.kind == ParameterKind::image
          ? access != CL_KERNEL_ARG_ACCESS_READ_ONLY
          : parameter.kind == ParameterKind::global && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
  describe_number(parameter);
  return parameter;
}

}  // namespace

std::vector<kernels::KernelSummary> driver_signatures(const cl::Program& program,
                                                      cl_device_id device,
                                                      const std::string& because) {
  std::vector<kernels::KernelSummary> summaries;
  std::istringstream names(
      YOKE_CL_INFO(std::string, clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES));
  for (std::string name; std::getline(names, name, ';');) {
    const cl::Kernel kernel(YOKE_CL_CREATE(clCreateKernel, program.get(), name.c_str()));
    kernels::KernelSummary& summary = summaries.emplace_back();
    summary.name = name;
    summary.unknown_because = because;
    const auto count = YOKE_CL_INFO(cl_uint, clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS);
    for (cl_uint i = 0; i < count; ++i) summary.parameters.push_back(parameter_of(kernel.get(), i));
    using Three = std::array<std::size_t, 3>;
    const Three local = YOKE_CL_INFO(Three, clGetKernelWorkGroupInfo, kernel.get(), device,
                                     CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    if (local[0] > 0) summary.required_local = {local[0], local[1], local[2]};
  }
  return summaries;
}

}  // namespace yoke::core
