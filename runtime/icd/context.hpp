#pragma once

#include <functional>
#include <mutex>

#include "runtime/icd/platform.hpp"

/// Contexts only keep the program's objects apart. All share one runtime.
struct _cl_context : yoke::icd::Object<_cl_context, CL_INVALID_CONTEXT> {
  using Notify = void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*);

  ~_cl_context();

  std::vector<cl_context_properties> properties;
  /// Told of commands that failed on the devices.
  Notify notify = nullptr;
  void* user_data = nullptr;
  /// Guards `on_destruction`.
  std::mutex mutex;
  std::vector<std::function<void()>> on_destruction;
};
