// Setting a kernel's arguments.
#include "runtime/icd/kernel.hpp"
#include "runtime/icd/sampler.hpp"
#include "runtime/icd/svm.hpp"

namespace yoke::icd {
namespace {

using ArgumentKind = detail::Argument::Kind;
using kernels::ParameterKind;

/// The program's pointer to a handle need not be aligned.
template <class Handle>
Handle handle_at(const void* value, std::size_t size) {
  require(size == sizeof(void*), CL_INVALID_ARG_SIZE);
  void* handle = nullptr;
  if (value) std::memcpy(&handle, value, sizeof handle);
  return static_cast<Handle>(handle);
}

KernelArgument value_argument(ArgumentKind kind, const void* value, std::size_t size) {
  KernelArgument argument;
  argument.kind = kind;
  argument.bytes = size;
  const auto* first = static_cast<const std::byte*>(value);
  if (first) argument.value.assign(first, first + size);
  return argument;
}

KernelArgument memory_argument(const kernels::Parameter& parameter, cl_mem handle) {
  const bool is_image = parameter.kind == ParameterKind::image;
  const bool is_pipe = parameter.kind == ParameterKind::pipe;
  if (!handle && !is_image && !is_pipe) return value_argument(ArgumentKind::null, nullptr, 0);
  const _cl_mem& memory = checked(handle);
  require(is_image == memory.image.has_value() && is_pipe == (memory.packets > 0),
          CL_INVALID_MEM_OBJECT);
  require(!is_pipe || memory.packet_bytes == parameter.bytes, CL_INVALID_ARG_VALUE);
  const cl_mem_flags forbidden = parameter.written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
  require(!is_image || (memory.flags & forbidden) == 0, CL_INVALID_ARG_VALUE);
  return {is_image  ? ArgumentKind::image
          : is_pipe ? ArgumentKind::pipe
                    : ArgumentKind::buffer,
          {},
          memory.allocation(),
          static_cast<std::size_t>(memory.offset),
          static_cast<std::size_t>(memory.size),
          memory.on_svm,
          (memory.flags & CL_MEM_READ_ONLY) != 0,
          memory.shadow};
}

KernelArgument argument_for(const kernels::Parameter& parameter, std::size_t size,
                            const void* value) {
  if (parameter.is_memory()) return memory_argument(parameter, handle_at<cl_mem>(value, size));
  require((value == nullptr) == (parameter.kind == ParameterKind::local), CL_INVALID_ARG_VALUE);
  if (parameter.kind == ParameterKind::sampler) {
    const std::uint32_t bits = checked(handle_at<cl_sampler>(value, size)).bits();
    return value_argument(ArgumentKind::sampler, &bits, sizeof bits);
  }
  require(parameter.kind != ParameterKind::other, CL_INVALID_ARG_VALUE);
  require(size > 0 && (!value || parameter.bytes == 0 || size == parameter.bytes),
          CL_INVALID_ARG_SIZE);
  return value_argument(value ? ArgumentKind::value : ArgumentKind::local, value, size);
}

const kernels::Parameter& parameter_of(cl_kernel kernel, cl_uint index) {
  require(index < checked(kernel).arguments.size(), CL_INVALID_ARG_INDEX);
  return kernel->summary().parameters[index];
}

void set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  const kernels::Parameter& parameter = parameter_of(kernel, index);
  kernel->arguments[index] = argument_for(parameter, size, value);
}

void set_svm_argument(cl_kernel kernel, cl_uint index, const void* pointer) {
  const ParameterKind kind = parameter_of(kernel, index).kind;
  const auto [block, read_only] = find_svm(pointer);
  require((kind == ParameterKind::global || kind == ParameterKind::constant) &&
              (block.allocation || !pointer),
          CL_INVALID_ARG_VALUE);
  KernelArgument& argument = kernel->arguments[index];
  argument = value_argument(pointer ? ArgumentKind::buffer : ArgumentKind::null, nullptr, 0);
  if (!pointer) return;
  argument.allocation = block.allocation;
  argument.offset = block.offset;
  argument.bytes = block.allocation->size() - block.offset;
  argument.svm = true;
  argument.read_only = read_only;
}

void set_execution_info(cl_kernel kernel, cl_kernel_exec_info name, std::size_t size,
                        const void* value) {
  checked(kernel);
  require(value != nullptr);
  if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM) {
    require(size == sizeof(cl_bool));
    return require(*static_cast<const cl_bool*>(value) == CL_FALSE, CL_INVALID_OPERATION);
  }
  require(name == CL_KERNEL_EXEC_INFO_SVM_PTRS && size % sizeof(void*) == 0);
  std::vector<std::weak_ptr<core::Allocation>> indirect;
  for (const void* pointer : std::span(static_cast<void* const*>(value), size / sizeof(void*)))
    require(!indirect.emplace_back(find_svm(pointer).block.allocation).expired());
  kernel->indirect = std::move(indirect);
}

}  // namespace

void add_argument_calls(cl_icd_dispatch& table) {
  table.clSetKernelArg = kEntry<set_argument>;
  table.clSetKernelArgSVMPointer = kEntry<set_svm_argument>;
  table.clSetKernelExecInfo = kEntry<set_execution_info>;
}

}  // namespace yoke::icd
