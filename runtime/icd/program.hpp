#pragma once

#include <map>

#include "runtime/execution/kernel_state.hpp"
#include "runtime/icd/binary.hpp"
#include "runtime/icd/context.hpp"

struct _cl_program : yoke::icd::Object<_cl_program, CL_INVALID_PROGRAM> {
  /// The outcome of the last build, compilation or link.
  struct State {
    cl_build_status status = CL_BUILD_NONE;
    std::string options;
    std::string log;
    std::optional<yoke::icd::Binary> binary;
    std::shared_ptr<yoke::core::Program> executable;
    /// Some libraries make a new kernel object for every launch, so all of one name share what
    /// the core remembers.
    std::map<std::string, std::shared_ptr<const yoke::core::KernelChoice>> choices;
  };

  /// Refuses unless the program is built. Needs the mutex.
  const yoke::core::Program& executable() const {
    yoke::icd::require(state.executable != nullptr, CL_INVALID_PROGRAM_EXECUTABLE);
    return *state.executable;
  }

  yoke::icd::Ref<_cl_context> context;
  /// Nothing for a program that was loaded or linked.
  std::optional<std::string> source;
  std::atomic<unsigned> kernel_objects = 0;
  /// Guards `state`, but is not held during a build.
  std::mutex mutex;
  State state;
};
