#include "runtime/icd/program.hpp"

#include "runtime/icd/answer.hpp"

namespace yoke::icd {
namespace {

cl_program create_from_source(cl_context context, cl_uint count, const char** strings,
                              const std::size_t* lengths) {
  auto program = make<_cl_program>();
  program->context = &checked(context);
  require(count > 0 && strings);
  std::string& source = program->source.emplace();
  for (cl_uint i = 0; i < count; ++i) {
    require(strings[i] != nullptr);
    const std::string_view part =
        lengths && lengths[i] > 0 ? std::string_view(strings[i], lengths[i]) : strings[i];
    // Many programs count the terminator in.
    source += part.substr(0, part.find_last_not_of('\0') + 1);
  }
  return program.detach();
}

cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                              const std::size_t* lengths, const unsigned char** binaries,
                              cl_int* statuses) {
  auto program = make<_cl_program>();
  program->context = &checked(context);
  require(count > 0 && lengths && binaries);
  for (cl_device_id device : list_of(count, devices)) checked(device);
  for (cl_uint i = 0; i < count; ++i) {
    cl_int status = CL_INVALID_VALUE;
    if (lengths[i] > 0 && binaries[i]) {
      program->state.binary = read_binary({reinterpret_cast<const char*>(binaries[i]), lengths[i]});
      status = program->state.binary ? CL_SUCCESS : CL_INVALID_BINARY;
    }
    if (statuses) statuses[i] = status;
    require(status == CL_SUCCESS, status);
  }
  return program.detach();
}

std::string saved_binary(const _cl_program& program) {
  return program.state.binary ? write_binary(*program.state.binary) : "";
}

std::string kernel_names(const core::Program& program) {
  std::string names;
  for (const core::Signature& signature : program.signatures())
    names += (names.empty() ? "" : ";") + signature.summary.name;
  return names;
}

void get_program_info(cl_program handle, cl_program_info name, std::size_t room, void* to,
                      std::size_t* size) {
  _cl_program& program = checked(handle);
  const std::lock_guard lock(program.mutex);
  const Answer answer{room, to, size};
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
      return answer.value<cl_uint>(program.references());
    case CL_PROGRAM_CONTEXT:
      return answer.value<cl_context>(program.context.get());
    case CL_PROGRAM_NUM_DEVICES:
      return answer.value<cl_uint>(1);
    case CL_PROGRAM_DEVICES:
      return answer.value<cl_device_id>(the_device());
    case CL_PROGRAM_SOURCE:
      return answer.text(program.source.value_or(""));
    case CL_PROGRAM_IL:
      return answer.nothing();
    case CL_PROGRAM_BINARY_SIZES:
      return answer.value<std::size_t>(saved_binary(program).size());
    case CL_PROGRAM_BINARIES: {
      // The answer goes where the program's pointer leads, and the pointer stays.
      char* target = to && room >= sizeof(char*) ? *static_cast<char**>(to) : nullptr;
      if (target) saved_binary(program).copy(target, std::string::npos);
      return answer.value<char*>(target);
    }
    case CL_PROGRAM_NUM_KERNELS:
      return answer.value<std::size_t>(program.executable().signatures().size());
    case CL_PROGRAM_KERNEL_NAMES:
      return answer.text(kernel_names(program.executable()));
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      return answer.value<cl_bool>(CL_FALSE);
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

void get_build_info(cl_program program, cl_device_id device, cl_program_build_info name,
                    std::size_t room, void* to, std::size_t* size) {
  constexpr std::array<cl_program_binary_type, 3> kTypes{CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                                                         CL_PROGRAM_BINARY_TYPE_LIBRARY,
                                                         CL_PROGRAM_BINARY_TYPE_EXECUTABLE};
  const std::lock_guard lock(checked(program).mutex);
  checked(device);
  const _cl_program::State& state = program->state;
  const Answer answer{room, to, size};
  switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
      return answer.value<cl_build_status>(state.status);
    case CL_PROGRAM_BUILD_OPTIONS:
      return answer.text(state.options);
    case CL_PROGRAM_BUILD_LOG:
      return answer.text(state.log);
    case CL_PROGRAM_BINARY_TYPE:
      return answer.value<cl_program_binary_type>(
          state.binary ? kTypes.at(static_cast<std::size_t>(state.binary->stage))
                       : CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return answer.value<std::size_t>(0);
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

}  // namespace

void add_program_calls(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = kEntry<create_from_source>;
  table.clCreateProgramWithBinary = kEntry<create_from_binary>;
  table.clRetainProgram = kEntry<retain<_cl_program>>;
  table.clReleaseProgram = kEntry<release<_cl_program>>;
  table.clGetProgramInfo = kEntry<get_program_info>;
  table.clGetProgramBuildInfo = kEntry<get_build_info>;
}

}  // namespace yoke::icd
