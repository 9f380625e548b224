#include "runtime/icd/kernel.hpp"

#include <fmt/format.h>

#include <sstream>

#include "runtime/icd/answer.hpp"
#include "runtime/icd/machine.hpp"

namespace yoke::icd {
namespace {

/// Needs the program's mutex.
cl_kernel new_kernel(_cl_program& program, const std::string& name) {
  auto& choice = program.state.choices[name];
  if (!choice) {
    choice = std::make_shared<core::KernelChoice>(
        core::KernelChoice::plain(machine().core, program.state.executable, name));
  }
  return make<_cl_kernel>(&program, choice).detach();
}

cl_kernel create_kernel(cl_program program, const char* name) {
  const std::lock_guard lock(checked(program).mutex);
  const std::vector<core::Signature>& signatures = program->executable().signatures();
  require(name != nullptr);
  require(std::ranges::any_of(signatures, [&](const auto& s) { return s.summary.name == name; }),
          CL_INVALID_KERNEL_NAME);
  return new_kernel(*program, name);
}

void create_all_kernels(cl_program program, cl_uint room, cl_kernel* to, cl_uint* count) {
  const std::lock_guard lock(checked(program).mutex);
  const std::vector<core::Signature>& signatures = program->executable().signatures();
  require(!to || room >= signatures.size());
  for (std::size_t i = 0; to && i < signatures.size(); ++i)
    to[i] = new_kernel(*program, signatures[i].summary.name);
  if (count) *count = signatures.size();
}

cl_kernel clone_kernel(cl_kernel kernel) {
  auto clone = make<_cl_kernel>(checked(kernel).program.get(), kernel->choice);
  clone->arguments = kernel->arguments;
  clone->indirect = kernel->indirect;
  return clone.detach();
}

void get_kernel_info(cl_kernel handle, cl_kernel_info name, std::size_t room, void* to,
                     std::size_t* size) {
  const _cl_kernel& kernel = checked(handle);
  const auto& required = kernel.summary().required_local;
  const Answer answer{room, to, size};
  switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
      return answer.text(kernel.summary().name);
    case CL_KERNEL_NUM_ARGS:
      return answer.value<cl_uint>(kernel.arguments.size());
    case CL_KERNEL_REFERENCE_COUNT:
      return answer.value<cl_uint>(kernel.references());
    case CL_KERNEL_CONTEXT:
      return answer.value<cl_context>(kernel.program->context.get());
    case CL_KERNEL_PROGRAM:
      return answer.value<cl_program>(kernel.program.get());
    case CL_KERNEL_ATTRIBUTES:
      return answer.text(
          required ? fmt::format("reqd_work_group_size({})", fmt::join(*required, ",")) : "");
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

cl_ulong local_memory_of(const _cl_kernel& kernel) {
  cl_ulong bytes = kernel.needs().local_bytes;
  for (const KernelArgument& argument : kernel.arguments) {
    if (argument.kind == detail::Argument::Kind::local) bytes += argument.bytes;
  }
  return bytes;
}

void get_group_info(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info name,
                    std::size_t room, void* to, std::size_t* size) {
  const _cl_kernel& kernel = checked(handle);
  if (device) checked(device);
  const Answer answer{room, to, size};
  switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
      return answer.value<std::size_t>(kernel.needs().max_group);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: {
      const auto [x, y, z] = kernel.summary().required_local.value_or(scheduler::Index3{});
      return answer.list(std::array<std::size_t, 3>{x, y, z});
    }
    case CL_KERNEL_LOCAL_MEM_SIZE:
      return answer.value<cl_ulong>(local_memory_of(kernel));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return answer.value<std::size_t>(
          std::min(machine().group_multiple(), kernel.needs().max_group));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
      return answer.value<cl_ulong>(0);
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

/// A parameter's declared type, taken apart as clGetKernelArgInfo tells it.
struct DeclaredType {
  explicit DeclaredType(const kernels::Parameter& parameter) {
    using Kind = kernels::ParameterKind;
    const std::size_t star = std::min(parameter.type.rfind('*'), parameter.type.size());
    const bool pointer = star < parameter.type.size();
    if (parameter.kind == Kind::local) space = CL_KERNEL_ARG_ADDRESS_LOCAL;
    if (parameter.is_memory()) space = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    if (parameter.kind == Kind::constant) space = CL_KERNEL_ARG_ADDRESS_CONSTANT;
    if (parameter.kind == Kind::constant) qualifiers |= CL_KERNEL_ARG_TYPE_CONST;
    if (parameter.kind == Kind::image || parameter.kind == Kind::pipe)
      access = CL_KERNEL_ARG_ACCESS_READ_ONLY;
    if (parameter.type.find("restrict", star) != std::string::npos)
      qualifiers |= CL_KERNEL_ARG_TYPE_RESTRICT;

    std::istringstream words(parameter.type.substr(0, star));
    for (std::string word; words >> word;) {
      if (word == "const" || word == "volatile") {
        if (pointer)
          qualifiers |= word == "const" ? CL_KERNEL_ARG_TYPE_CONST : CL_KERNEL_ARG_TYPE_VOLATILE;
      } else if (word == "pipe") {
        qualifiers |= CL_KERNEL_ARG_TYPE_PIPE;
      } else if (word == "write_only") {
        access = CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
      } else if (word == "read_write") {
        access = CL_KERNEL_ARG_ACCESS_READ_WRITE;
      } else if (word != "global" && word != "constant" && word != "local" && word != "read_only") {
        name = name == "unsigned" ? 'u' + word : name.empty() ? word : name + ' ' + word;
      }
    }
    if (pointer) name += '*';
  }

  std::string name;
  cl_kernel_arg_address_qualifier space = CL_KERNEL_ARG_ADDRESS_PRIVATE;
  cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
  cl_kernel_arg_type_qualifier qualifiers = CL_KERNEL_ARG_TYPE_NONE;
};

void get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, std::size_t room,
                       void* to, std::size_t* size) {
  require(index < checked(kernel).arguments.size(), CL_INVALID_ARG_INDEX);
  const kernels::Parameter& parameter = kernel->summary().parameters[index];
  const DeclaredType type(parameter);
  const Answer answer{room, to, size};
  switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return answer.value<cl_kernel_arg_address_qualifier>(type.space);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return answer.value<cl_kernel_arg_access_qualifier>(type.access);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return answer.value<cl_kernel_arg_type_qualifier>(type.qualifiers);
    case CL_KERNEL_ARG_TYPE_NAME:
      return answer.text(type.name);
    case CL_KERNEL_ARG_NAME:
      return answer.text(parameter.name);
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

}  // namespace

void add_kernel_calls(cl_icd_dispatch& table) {
  table.clCreateKernel = kEntry<create_kernel>;
  table.clCreateKernelsInProgram = kEntry<create_all_kernels>;
  table.clCloneKernel = kEntry<clone_kernel>;
  table.clRetainKernel = kEntry<retain<_cl_kernel>>;
  table.clReleaseKernel = kEntry<release<_cl_kernel>>;
  table.clGetKernelInfo = kEntry<get_kernel_info>;
  table.clGetKernelWorkGroupInfo = kEntry<get_group_info>;
  table.clGetKernelArgInfo = kEntry<get_argument_info>;
}

}  // namespace yoke::icd

/// Only the lead device is waited for. A slower one that needs more sits the launches out.
_cl_kernel::Needs _cl_kernel::needs() const {
  using yoke::scheduler::has;
  const yoke::icd::Machine& machine = yoke::icd::machine();
  const yoke::core::KernelState& kernel = *choice->kernel;
  yoke::scheduler::Team settled = kernel.program->settled();
  for (; !has(settled, machine.lead_slot); settled = kernel.program->settled())
    kernel.program->wait_beyond(settled);
  Needs result{machine.max_group, 0};
  for (std::size_t d = 0; d < machine.core.devices.size(); ++d) {
    if (!has(settled, d) || !kernel.on(d).unusable.empty()) continue;
    result.max_group = std::min(result.max_group, kernel.on(d).max_group);
    result.local_bytes = std::max(result.local_bytes, kernel.on(d).local_bytes);
  }
  return result;
}
