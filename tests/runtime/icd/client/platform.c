#include "client.h"

static void CL_CALLBACK note_context(cl_context dying, void* where) { *(cl_context*)where = dying; }

static void one_neutral_gpu(void) {
  EQUAL(strcmp(ASK(clGetPlatformInfo, platform, CL_PLATFORM_NAME)->text, "Yoke"), 0);
  EQUAL(strcmp(ASK(clGetDeviceInfo, device, CL_DEVICE_VENDOR)->text, "Yoke"), 0);
  EQUAL(strncmp(ASK(clGetDeviceInfo, device, CL_DEVICE_VERSION)->text, "OpenCL 3.0 ", 11), 0);
  EQUAL(ASK(clGetDeviceInfo, device, CL_DEVICE_TYPE)->number, CL_DEVICE_TYPE_GPU);
  cl_uint count = 0;
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
  EQUAL(count, 1);
  EQUAL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 0, NULL, &count), CL_DEVICE_NOT_FOUND);
  EQUAL(clGetDeviceIDs(platform, 0, 0, NULL, &count), CL_INVALID_DEVICE_TYPE);
}

static void every_device_query_has_an_answer(void) {
  const cl_device_info unassigned[] = {0x105F, 0x106A, 0x106B, 0x106C, 0x106D, 0x106E};
  const cl_device_info* next = unassigned;
  for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_PIPE_SUPPORT; ++name) {
    size_t size = 0;
    const bool skipped = next != unassigned + 6 && name == *next;
    next += skipped;
    EQUAL(clGetDeviceInfo(device, name, 0, NULL, &size), skipped ? CL_INVALID_VALUE : CL_SUCCESS);
  }
  char little[2];
  EQUAL(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof little, little, NULL), CL_INVALID_VALUE);
}

static void a_context_lives_as_long_as_its_objects(void) {
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform,
                                              0};
  cl_context own =
      MADE(clCreateContextFromType(properties, CL_DEVICE_TYPE_GPU, NULL, NULL, &status));
  cl_context destroyed = NULL;
  OK(clSetContextDestructorCallback(own, note_context, &destroyed));
  OK(clRetainContext(own));
  EQUAL(ASK(clGetContextInfo, own, CL_CONTEXT_REFERENCE_COUNT)->number, 2);
  EQUAL(memcmp(ASK(clGetContextInfo, own, CL_CONTEXT_PROPERTIES), properties, sizeof properties),
        0);
  cl_mem foreign = MADE(clCreateBuffer(own, 0, 4, NULL, &status));
  OK(clReleaseContext(own));
  OK(clReleaseContext(own));
  CHECK(!destroyed);
  int value = 0;
  EQUAL(clEnqueueReadBuffer(queue, foreign, CL_TRUE, 0, 4, &value, NO_EVENTS), CL_INVALID_CONTEXT);
  OK(clReleaseMemObject(foreign));
  CHECK(destroyed == own);
}

static void wrong_handles_and_absent_features_are_refused(void) {
  EQUAL(clRetainMemObject((cl_mem)queue), CL_INVALID_MEM_OBJECT);
  EQUAL(clFinish((cl_command_queue)context), CL_INVALID_COMMAND_QUEUE);
  REFUSED(clCreateCommandQueue(context, device, 1 << 20, &status), CL_INVALID_VALUE);
  REFUSED(clCreateProgramWithIL(context, "spir", 4, &status), CL_INVALID_OPERATION);
  const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  cl_uint count = 0;
  EQUAL(clCreateSubDevices(device, equally, 0, NULL, &count), CL_INVALID_VALUE);
}

void test_platform(void) {
  one_neutral_gpu();
  every_device_query_has_an_answer();
  a_context_lives_as_long_as_its_objects();
  wrong_handles_and_absent_features_are_refused();
}
