#include "runtime/icd/entry.hpp"

#include "runtime/icd/machine.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::icd {
namespace {

template <cl_int Status, class Result, class... Arguments>
void refuse(Result(CL_API_CALL*& slot)(Arguments...)) {
  slot = [](Arguments... arguments) -> Result {
    if constexpr (std::is_pointer_v<Result>) {
      cl_int* status = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
      if (status) *status = Status;
      return nullptr;
    } else {
      (static_cast<void>(arguments), ...);
      return Status;
    }
  };
}

template <cl_int Status, class... Slots>
void refuse_all(Slots&... slots) {
  (refuse<Status>(slots), ...);
}

/// Loaders call through empty slots, so the optional features that Yoke lacks need answers too.
void add_absent_features(cl_icd_dispatch& t) {
  refuse_all<CL_INVALID_OPERATION>(
      t.clSetCommandQueueProperty, t.clSetDefaultDeviceCommandQueue, t.clEnqueueNativeKernel,
      t.clCreateProgramWithIL, t.clSetProgramSpecializationConstant, t.clSetProgramReleaseCallback,
      t.clGetKernelSubGroupInfo, t.clGetKernelSubGroupInfoKHR, t.clGetGLContextInfoKHR);
  refuse_all<CL_INVALID_VALUE>(t.clCreateSubDevices, t.clCreateSubDevicesEXT,
                               t.clCreateProgramWithBuiltInKernels);
  refuse_all<CL_INVALID_CONTEXT>(t.clCreateFromGLBuffer, t.clCreateFromGLTexture,
                                 t.clCreateFromGLTexture2D, t.clCreateFromGLTexture3D,
                                 t.clCreateFromGLRenderbuffer, t.clEnqueueAcquireGLObjects,
                                 t.clEnqueueReleaseGLObjects, t.clCreateEventFromGLsyncKHR,
                                 t.clCreateFromEGLImageKHR, t.clEnqueueAcquireEGLObjectsKHR,
                                 t.clEnqueueReleaseEGLObjectsKHR, t.clCreateEventFromEGLSyncKHR);
  refuse_all<CL_INVALID_GL_OBJECT>(t.clGetGLObjectInfo, t.clGetGLTextureInfo);
}

}  // namespace

cl_int status_of(const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const Refusal& refusal) {
    return refusal.status;
  } catch (const std::bad_alloc&) {
    return CL_OUT_OF_HOST_MEMORY;
  } catch (...) {
    core::attempt([&] { machine().core.log.warn(core::message_of(error)); });
    return CL_OUT_OF_RESOURCES;
  }
}

const cl_icd_dispatch& dispatch_table() {
  static const cl_icd_dispatch table = [] {
    cl_icd_dispatch filled{};
    for (const auto add :
         {add_platform_calls, add_device_calls, add_context_calls, add_queue_calls, add_event_calls,
          add_memory_calls, add_buffer_calls, add_image_calls, add_mapping_calls, add_pipe_calls,
          add_sampler_calls, add_svm_calls, add_program_calls, add_build_calls, add_kernel_calls,
          add_argument_calls, add_launch_calls, add_absent_features})
      add(filled);
    return filled;
  }();
  return table;
}

}  // namespace yoke::icd
