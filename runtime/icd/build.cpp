// Building, compiling and linking. All three are over when the call returns.
#include <fcntl.h>

#include "kernels/digest.hpp"
#include "runtime/icd/linker.hpp"
#include "runtime/icd/machine.hpp"
#include "runtime/icd/program.hpp"
#include "runtime/programs/analyser.hpp"
#include "runtime/programs/source_file.hpp"
#include "runtime/support/errors.hpp"
#include "runtime/support/file.hpp"

namespace yoke::icd {
namespace {

using BuildNotify = void(CL_CALLBACK*)(cl_program, void*);
using BuildState = _cl_program::State;

/// PyOpenCL 2022.3 releases a program that failed to link once for each copy of its exception.
void shield_for_a_while(_cl_program& program) {
  static std::array<std::atomic<cl_program>, 256> recent;
  static std::atomic<std::size_t> count;
  program.shield();
  if (cl_program oldest = recent[count++ % recent.size()].exchange(&program)) oldest->unshield();
}

/// What the three calls have in common.
struct BuildCall {
  BuildCall(cl_uint count, const cl_device_id* devices, const char* given, BuildNotify callback,
            void* data)
      : options(given ? given : ""), notify(callback), user_data(data) {
    for (cl_device_id device : list_of(count, devices)) checked(device);
    require(notify || !user_data);
  }

  /// Runs `step` on a fresh state, which then becomes the program's. Returns the call's status.
  template <class Step>
  cl_int run(_cl_program& program, cl_int failure, cl_int bad_options, Step step) const {
    std::unique_lock lock(program.mutex);
    require(program.kernel_objects == 0 && program.state.status != CL_BUILD_IN_PROGRESS,
            CL_INVALID_OPERATION);
    BuildState state{CL_BUILD_SUCCESS, options, "", {}, nullptr, {}};
    if (!program.source) state.binary = program.state.binary;
    program.state.status = CL_BUILD_IN_PROGRESS;
    lock.unlock();

    cl_int status = CL_SUCCESS;
    if (core::attempt([&] { core::check_build_options(options); })) failure = bad_options;
    if (const std::exception_ptr error = core::attempt([&] { step(state); })) {
      state.status = CL_BUILD_ERROR;
      state.log = core::message_of(error);
      status =
          state.log.find("CL_INVALID_BUILD_OPTIONS") == std::string::npos ? failure : bad_options;
    }
    lock.lock();
    std::swap(program.state, state);
    lock.unlock();
    if (notify) notify(&program, user_data);
    return status;
  }

  std::string options;
  BuildNotify notify;
  void* user_data;
};

void take_in(Binary& binary, const std::vector<kernels::IncludedFile>& includes) {
  for (const kernels::IncludedFile& include : includes) {
    if (binary.files.contains(include.name)) continue;
    const std::optional<std::string> text = core::read_included(include);
    if (!text) throw Error(include.path + " changed during the build");
    binary.files.emplace(include.name, *text);
  }
}

/// Throws the analysis's diagnostics unless some device's view of the source compiles.
void check_source(Binary& binary) {
  const core::Core& core = machine().core;
  core::Analyser analyser(core.cache);
  std::string failure;
  bool compiles = false;
  for (const auto& device : core.devices) {
    const core::Analyser::Summary summary = analyser.analyse_for(*device, whole_program(binary));
    take_in(binary, summary->includes);
    compiles |= summary->failure.empty();
    failure = summary->failure;
  }
  if (!compiles) throw Error(failure);
}

void make_executable(BuildState& state, Binary binary) {
  std::shared_ptr<core::Program> executable;
  try {
    executable = machine().core.build(whole_program(binary), {});
  } catch (const BuildError&) {
    // Given a faulty source as it is, a driver only misses the files that travel with it.
    if (!binary.files.empty()) check_source(binary);
    throw;
  }
  take_in(binary, executable->includes());
  binary.stage = Binary::Stage::executable;
  state.binary = std::move(binary);
  state.executable = std::move(executable);
}

/// No driver sees a unit until it is linked.
void make_object(BuildState& state, Binary binary) {
  core::check_build_options(state.options);
  check_source(binary);
  state.binary = std::move(binary);
}

Binary unit_of(const _cl_program& program, const std::string& options) {
  return {Binary::Stage::object, {{core::clean_source(*program.source), options}}, {}};
}

void build_program(cl_program handle, cl_uint count, const cl_device_id* devices,
                   const char* options, BuildNotify notify, void* user_data) {
  _cl_program& program = checked(handle);
  const BuildCall call(count, devices, options, notify, user_data);
  const cl_int status =
      call.run(program, CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS, [&](BuildState& state) {
        if (!program.source && !state.binary) throw Error("the program failed to link");
        make_executable(state, program.source ? unit_of(program, call.options) : *state.binary);
      });
  require(status == CL_SUCCESS, status);
}

void compile_program(cl_program handle, cl_uint count, const cl_device_id* devices,
                     const char* options, cl_uint header_count, const cl_program* headers,
                     const char** names, BuildNotify notify, void* user_data) {
  _cl_program& program = checked(handle);
  const BuildCall call(count, devices, options, notify, user_data);
  require(program.source.has_value(), CL_INVALID_OPERATION);
  require(list_of(header_count, headers).size() == list_of(header_count, names).size());
  Binary binary = unit_of(program, call.options);
  for (cl_uint i = 0; i < header_count; ++i) {
    require(checked(headers[i]).source && names[i]);
    binary.files.emplace((names[i][0] == '/' ? "" : "./") + std::string(names[i]),
                         core::clean_source(*headers[i]->source));
  }
  const cl_int status = call.run(program, CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS,
                                 [&](BuildState& state) { make_object(state, std::move(binary)); });
  require(status == CL_SUCCESS, status);
}

Binary linkable(cl_program input) {
  const std::lock_guard lock(checked(input).mutex);
  const std::optional<Binary>& binary = input->state.binary;
  require(binary && binary->stage != Binary::Stage::executable, CL_INVALID_OPERATION);
  return *binary;
}

/// A link that fails still gives a program, for the sake of its log.
cl_program CL_API_CALL link_program(cl_context context, cl_uint count, const cl_device_id* devices,
                                    const char* options, cl_uint input_count,
                                    const cl_program* inputs, BuildNotify notify, void* user_data,
                                    cl_int* status) {
  cl_program result = nullptr;
  cl_int outcome = CL_SUCCESS;
  const std::exception_ptr error = core::attempt([&] {
    auto program = make<_cl_program>();
    program->context = &checked(context);
    const BuildCall call(count, devices, options, notify, user_data);
    require(input_count > 0);
    std::vector<Binary> parts;
    std::ranges::transform(list_of(input_count, inputs), std::back_inserter(parts), linkable);
    const auto link = [&](BuildState& state) {
      core::check_build_options(call.options);
      Binary binary{Binary::Stage::library, {}, {}};
      for (const Binary& part : parts) link_into(binary, part);
      if (call.options.find("-create-library") == std::string::npos)
        return make_executable(state, std::move(binary));
      state.binary = std::move(binary);
    };
    outcome = call.run(*program, CL_LINK_PROGRAM_FAILURE, CL_INVALID_LINKER_OPTIONS, link);
    if (outcome != CL_SUCCESS) shield_for_a_while(*program);
    result = program.detach();
  });
  if (status) *status = error ? status_of(error) : outcome;
  return result;
}

}  // namespace

void add_build_calls(cl_icd_dispatch& table) {
  table.clBuildProgram = kEntry<build_program>;
  table.clCompileProgram = kEntry<compile_program>;
  table.clLinkProgram = link_program;
}

}  // namespace yoke::icd
