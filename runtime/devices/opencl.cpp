#include "runtime/devices/opencl.hpp"

#include <atomic>
#include <thread>

namespace yoke::core::cl {
namespace {

std::atomic<const cl_icd_dispatch*> serialised_table = nullptr;

/// Guards every call into the serialised driver. Handles may be released while the process exits.
std::recursive_mutex& serialised_calls() {
  static auto* const mutex = new std::recursive_mutex;
  return *mutex;
}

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

}  // namespace

Failure::Failure(cl_int status, const char* call)
    : DeviceError(std::string(call) + " failed with " + status_name(status)), status_(status) {}

void serialise(cl_platform_id platform) { serialised_table = table_of(platform); }

Driver::Driver(const void* object) : table_(table_of(object)) {
  if (table_ == serialised_table.load(std::memory_order_relaxed)) {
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
  if (Driver(raw)->clWaitForEvents(1, &raw) == CL_SUCCESS) return;
  // Either the command failed or only the wait did, and then the command may still be running.
  while (!poll(event, std::chrono::milliseconds(10))) {
    if (Driver(raw)->clWaitForEvents(1, &raw) == CL_SUCCESS) return;
  }
}

Event marker(cl_command_queue queue) {
  Event event;
  YOKE_CL(clEnqueueMarkerWithWaitList, queue, 0, nullptr, event.out());
  return event;
}

void finish(cl_command_queue queue) {
  if (Driver(queue)->clFinish(queue) != CL_SUCCESS) wait(marker(queue));
}

}  // namespace yoke::core::cl
