// The C boundary: inside it errors are exceptions, and outside they are status codes.
#pragma once

#include <CL/cl_icd.h>

#include <exception>

namespace yoke::icd {

/// A call that is answered with one of the specification's error codes.
struct Refusal {
  cl_int status;
};

inline void require(bool condition, cl_int status = CL_INVALID_VALUE) {
  if (!condition) throw Refusal{status};
}

/// The code for an exception. Any but a Refusal has more to say than a code can, and is logged.
cl_int status_of(const std::exception_ptr& error) noexcept;

template <auto Function>
struct Entry;

/// A function that returns nothing becomes one that returns a status.
template <class... Arguments, void (*Function)(Arguments...)>
struct Entry<Function> {
  static cl_int CL_API_CALL call(Arguments... arguments) noexcept {
    try {
      Function(arguments...);
      return CL_SUCCESS;
    } catch (...) {
      return status_of(std::current_exception());
    }
  }
};

/// A function that returns a pointer gets a last parameter for the status.
template <class Result, class... Arguments, Result* (*Function)(Arguments...)>
struct Entry<Function> {
  static Result* CL_API_CALL call(Arguments... arguments, cl_int* status) noexcept {
    try {
      Result* result = Function(arguments...);
      if (status) *status = CL_SUCCESS;
      return result;
    } catch (...) {
      const cl_int failure = status_of(std::current_exception());
      if (status) *status = failure;
      return nullptr;
    }
  }
};

template <auto Function>
inline constexpr auto kEntry = &Entry<Function>::call;

/// The table that every object starts with. Each file adds its own calls to it.
const cl_icd_dispatch& dispatch_table();
void add_platform_calls(cl_icd_dispatch& table);
void add_device_calls(cl_icd_dispatch& table);
void add_context_calls(cl_icd_dispatch& table);
void add_queue_calls(cl_icd_dispatch& table);
void add_event_calls(cl_icd_dispatch& table);
void add_memory_calls(cl_icd_dispatch& table);
void add_buffer_calls(cl_icd_dispatch& table);
void add_image_calls(cl_icd_dispatch& table);
void add_mapping_calls(cl_icd_dispatch& table);
void add_pipe_calls(cl_icd_dispatch& table);
void add_sampler_calls(cl_icd_dispatch& table);
void add_svm_calls(cl_icd_dispatch& table);
void add_program_calls(cl_icd_dispatch& table);
void add_build_calls(cl_icd_dispatch& table);
void add_kernel_calls(cl_icd_dispatch& table);
void add_argument_calls(cl_icd_dispatch& table);
void add_launch_calls(cl_icd_dispatch& table);

}  // namespace yoke::icd
