#include "client.h"

static void CL_CALLBACK count_complaint(const char* message, const void* details, size_t size,
                                        void* count) {
  CHECK(strstr(message, "memory") && !details && size == 0);
  ++*(int*)count;
}

/// For devices with less than 64 MiB each: any work-item may write anywhere in a buffer of that
/// size.
void test_failures(void) {
  int complaints = 0;
  cl_context usual = context;
  context = MADE(clCreateContext(NULL, 1, &device, count_complaint, &complaints, &status));
  cl_command_queue own = MADE(clCreateCommandQueue(context, device, 0, &status));
  cl_mem buffer = MADE(clCreateBuffer(context, 0, 64 << 20, NULL, &status));
  cl_kernel scatter = build_kernel(
      "kernel void scatter(global uint* x) { x[x[get_global_id(0)]] = 1; }", NULL, "scatter");
  set_memory(scatter, 0, buffer);
  cl_event failed = NULL;
  OK(clEnqueueTask(own, scatter, 0, NULL, &failed));
  while (ASK(clGetEventInfo, failed, CL_EVENT_COMMAND_EXECUTION_STATUS)->small > CL_COMPLETE) {
  }
  // The failure is no other queue's.
  OK(clFinish(queue));
  EQUAL(clFinish(own), CL_OUT_OF_RESOURCES);
  EQUAL(ASK(clGetEventInfo, failed, CL_EVENT_COMMAND_EXECUTION_STATUS)->small, CL_OUT_OF_RESOURCES);
  EQUAL(clWaitForEvents(1, &failed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EQUAL(complaints, 1);

  // What the launch was to write is refused until it is written anew.
  int value = 7;
  EQUAL(clEnqueueReadBuffer(own, buffer, CL_TRUE, 0, 4, &value, NO_EVENTS), CL_OUT_OF_RESOURCES);
  OK(clEnqueueWriteBuffer(own, buffer, CL_TRUE, 0, 4, &value, NO_EVENTS));
  value = 0;
  OK(clEnqueueReadBuffer(own, buffer, CL_TRUE, 0, 4, &value, NO_EVENTS));
  EQUAL(value, 7);
  OK(clFinish(own));

  OK(clReleaseEvent(failed));
  OK(clReleaseKernel(scatter));
  OK(clReleaseMemObject(buffer));
  OK(clReleaseCommandQueue(own));
  OK(clReleaseContext(context));
  context = usual;
}
