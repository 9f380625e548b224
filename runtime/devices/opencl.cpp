#include "runtime/devices/opencl.hpp"

#include <atomic>
#include <thread>

#include "runtime/devices/watch.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::core::cl {
namespace {

std::atomic<const cl_icd_dispatch*> serialised_table = nullptr;

/// Guards every call into the serialised driver. Handles may be released while the process exits.
std::recursive_mutex& serialised_calls() {
  static auto* const mutex = new std::recursive_mutex;
  return *mutex;
}

/// Every call into Oclgrind writes to a thread-local object, and at exit those go before the static
/// objects that may hold a runtime. What is let go of after that is left to the end of the process.
thread_local bool thread_locals_gone = false;
struct ThreadLocals {
  ~ThreadLocals() { thread_locals_gone = true; }
};

const cl_icd_dispatch* table_of(const void* object) {
  return *static_cast<const cl_icd_dispatch* const*>(object);
}

std::string status_name(cl_int status) {
#define YOKE_NAME(name) \
  if (status == (name)) return #name
  YOKE_NAME(CL_DEVICE_NOT_FOUND);
  YOKE_NAME(CL_DEVICE_NOT_AVAILABLE);
  YOKE_NAME(CL_COMPILER_NOT_AVAILABLE);
  YOKE_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
  YOKE_NAME(CL_OUT_OF_RESOURCES);
  YOKE_NAME(CL_OUT_OF_HOST_MEMORY);
  YOKE_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
  YOKE_NAME(CL_BUILD_PROGRAM_FAILURE);
  YOKE_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
  YOKE_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  YOKE_NAME(CL_INVALID_VALUE);
  YOKE_NAME(CL_INVALID_COMMAND_QUEUE);
  YOKE_NAME(CL_INVALID_MEM_OBJECT);
  YOKE_NAME(CL_INVALID_IMAGE_SIZE);
  YOKE_NAME(CL_INVALID_BINARY);
  YOKE_NAME(CL_INVALID_BUILD_OPTIONS);
  YOKE_NAME(CL_INVALID_ARG_VALUE);
  YOKE_NAME(CL_INVALID_ARG_SIZE);
  YOKE_NAME(CL_INVALID_KERNEL_ARGS);
  YOKE_NAME(CL_INVALID_WORK_GROUP_SIZE);
  YOKE_NAME(CL_INVALID_OPERATION);
  YOKE_NAME(CL_INVALID_BUFFER_SIZE);
  YOKE_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
#undef YOKE_NAME
  return "status " + std::to_string(status);
}

/// The watch on the context that `Info` gives for `object`, if there is one.
template <auto Info, class Object>
std::shared_ptr<Watch> watch_of(Object object, cl_uint context_name) {
  if (!Watch::any()) return nullptr;
  cl_context context = nullptr;
  call<Info>(object, context_name, sizeof(cl_context), &context, nullptr);
  return Watch::of(context);
}

template <auto Release, class Object>
void release_under(const std::shared_ptr<Watch>& watch, Object object) {
  if (thread_locals_gone && table_of(object) == serialised_table) return;
  if (watch) {
    attempt([&] { watch->run([object] { return call<Release>(object), true; }); });
  } else {
    call<Release>(object);
  }
}

void poll_under(Watch& watch, const Event& event) {
  YOKE_CL(clFlush,
          YOKE_CL_INFO(cl_command_queue, clGetEventInfo, event.get(), CL_EVENT_COMMAND_QUEUE));
  // Each pause adds a twentieth to the wait so far.
  for (const Seconds start = now(); !poll(event, {}); watch.check()) {
    std::this_thread::sleep_for(
        std::chrono::duration<Seconds>(std::clamp((now() - start) / 20, 10e-6, 10e-3)));
  }
}

}  // namespace

void release(cl_command_queue queue) {
  release_under<&Table::clReleaseCommandQueue>(
      watch_of<&Table::clGetCommandQueueInfo>(queue, CL_QUEUE_CONTEXT), queue);
}
void release(cl_context context) {
  release_under<&Table::clReleaseContext>(Watch::any() ? Watch::of(context) : nullptr, context);
}
void release(cl_event event) { release_under<&Table::clReleaseEvent>(nullptr, event); }
void release(cl_kernel kernel) {
  release_under<&Table::clReleaseKernel>(
      watch_of<&Table::clGetKernelInfo>(kernel, CL_KERNEL_CONTEXT), kernel);
}
void release(cl_mem memory) {
  release_under<&Table::clReleaseMemObject>(
      watch_of<&Table::clGetMemObjectInfo>(memory, CL_MEM_CONTEXT), memory);
}
void release(cl_program program) {
  release_under<&Table::clReleaseProgram>(
      watch_of<&Table::clGetProgramInfo>(program, CL_PROGRAM_CONTEXT), program);
}
void release(cl_sampler sampler) {
  release_under<&Table::clReleaseSampler>(
      watch_of<&Table::clGetSamplerInfo>(sampler, CL_SAMPLER_CONTEXT), sampler);
}

Failure::Failure(cl_int status, const char* call)
    : DeviceError(std::string(call) + " failed with " + status_name(status)), status_(status) {}

void serialise(cl_platform_id platform) { serialised_table = table_of(platform); }

Driver::Driver(const void* object) : table_(table_of(object)) {
  if (table_ == serialised_table.load(std::memory_order_relaxed)) {
    [[maybe_unused]] static thread_local const ThreadLocals watch;
    turn_ = std::unique_lock(serialised_calls());
  }
}

bool poll(const Event& event, std::chrono::milliseconds patience) {
  constexpr std::chrono::milliseconds kStep(1);
  for (;; patience -= kStep) {
    const auto status =
        YOKE_CL_INFO(cl_int, clGetEventInfo, event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status < 0) throw Failure(status, "a command");
    if (status == CL_COMPLETE || patience < kStep) return status == CL_COMPLETE;
    std::this_thread::sleep_for(kStep);
  }
}

void wait(const Event& event) {
  cl_event raw = event.get();
  if (const auto watch = watch_of<&Table::clGetEventInfo>(raw, CL_EVENT_CONTEXT))
    return poll_under(*watch, event);
  // If only the wait fails, the command may still be running, unless the device is gone.
  for (;;) {
    const cl_int status = Driver(raw)->clWaitForEvents(1, &raw);
    if (status == CL_SUCCESS || poll(event, std::chrono::milliseconds(10))) return;
    if (status == CL_DEVICE_NOT_AVAILABLE) throw Failure(status, "clWaitForEvents");
  }
}

Event marker(cl_command_queue queue) {
  Event event;
  YOKE_CL(clEnqueueMarkerWithWaitList, queue, 0, nullptr, event.out());
  return event;
}

void finish(cl_command_queue queue) {
  if (watch_of<&Table::clGetCommandQueueInfo>(queue, CL_QUEUE_CONTEXT) ||
      Driver(queue)->clFinish(queue) != CL_SUCCESS) {
    wait(marker(queue));
  }
}

}  // namespace yoke::core::cl
