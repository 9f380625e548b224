// Calls into OpenCL drivers, and owning handles.
//
// Calls go straight through each object's dispatch table rather than through a loader, because
// Yoke's own ICD is called by the loader and uses drivers that the loader has never seen.
#pragma once

#include <CL/cl_icd.h>

#include <chrono>
#include <mutex>
#include <string>
#include <utility>
#include <yoke/error.hpp>

namespace yoke::core::cl {

/// A driver call that failed.
class Failure : public DeviceError {
 public:
  Failure(cl_int status, const char* call);
  Failure(cl_int status, const std::string& message) : DeviceError(message), status_(status) {}
  cl_int status() const { return status_; }

 private:
  cl_int status_;
};

inline void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw Failure(status, call);
}

/// Makes all calls into the driver of `platform` take turns, for a driver that is not thread-safe.
void serialise(cl_platform_id platform);

/// The dispatch table of an object, for the length of one call.
class Driver {
 public:
  explicit Driver(const void* object);
  const cl_icd_dispatch* operator->() const { return table_; }

 private:
  const cl_icd_dispatch* table_;
  std::unique_lock<std::recursive_mutex> turn_;
};

/// These never hang on a remote device: what its server does not take back is left alone.
void release(cl_command_queue queue);
void release(cl_context context);
void release(cl_event event);
void release(cl_kernel kernel);
void release(cl_mem memory);
void release(cl_program program);
void release(cl_sampler sampler);

template <class T, auto Retain>
class Handle {
 public:
  Handle() = default;
  /// Takes over a reference.
  explicit Handle(T object) : object_(object) {}
  Handle(const Handle& other) : object_(other.object_) {
    if (object_) (Driver(object_).operator->()->*Retain)(object_);
  }
  Handle(Handle&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Handle() {
    if (object_) release(object_);
  }

  T get() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }
  /// Where a call puts a new reference.
  T* out() {
    *this = {};
    return &object_;
  }

 private:
  T object_ = nullptr;
};

using Table = cl_icd_dispatch;
using Context = Handle<cl_context, &Table::clRetainContext>;
using Event = Handle<cl_event, &Table::clRetainEvent>;
using Kernel = Handle<cl_kernel, &Table::clRetainKernel>;
using Memory = Handle<cl_mem, &Table::clRetainMemObject>;
using Program = Handle<cl_program, &Table::clRetainProgram>;
using Queue = Handle<cl_command_queue, &Table::clRetainCommandQueue>;
using Sampler = Handle<cl_sampler, &Table::clRetainSampler>;

template <auto Function, class Object, class... Arguments>
auto call(Object object, Arguments... arguments) {
  return (Driver(object).operator->()->*Function)(object, arguments...);
}

/// For the calls that return an object and take the status last.
template <auto Function, class... Arguments>
auto create(const char* name, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto object = call<Function>(arguments..., &status);
  check(status, name);
  return object;
}

/// For the clGet...Info calls. T is a plain value or std::string.
template <class T, auto Function, class... Arguments>
T info(const char* name, Arguments... arguments) {
  T value{};
  if constexpr (std::is_same_v<T, std::string>) {
    std::size_t size = 0;
    check(call<Function>(arguments..., std::size_t{0}, nullptr, &size), name);
    value.resize(size);
    if (size > 0) check(call<Function>(arguments..., size, value.data(), nullptr), name);
    value.erase(value.find_last_not_of(std::string_view(" \0", 2)) + 1);
  } else {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles.
    check(call<Function>(arguments..., sizeof value, &value, nullptr), name);
  }
  return value;
}

/// These block until the command, or all in the queue, are over. They throw if one failed.
void wait(const Event& event);
void finish(cl_command_queue queue);
/// As wait(), but gives up in time. Returns whether the command is over.
bool poll(const Event& event, std::chrono::milliseconds patience);

Event marker(cl_command_queue queue);

}  // namespace yoke::core::cl

#define YOKE_CL(function, ...)                                                             \
  ::yoke::core::cl::check(::yoke::core::cl::call<&cl_icd_dispatch::function>(__VA_ARGS__), \
                          #function)
#define YOKE_CL_CREATE(function, ...) \
  ::yoke::core::cl::create<&cl_icd_dispatch::function>(#function, __VA_ARGS__)
#define YOKE_CL_INFO(type, function, ...) \
  ::yoke::core::cl::info<type, &cl_icd_dispatch::function>(#function, __VA_ARGS__)
