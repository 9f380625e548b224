#include "client.h"

#include <stdio.h>

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_int status;
union Reply reply;

void expect(long actual, long wanted, const char* what, const char* file, int line) {
  if (actual == wanted) return;
  fprintf(stderr, "%s:%d: %s is %ld, not %ld\n", file, line, what, actual, wanted);
  _Exit(1);
}

void* made(void* object, const char* what, const char* file, int line) {
  expect(status, CL_SUCCESS, what, file, line);
  expect(object != NULL, 1, what, file, line);
  return object;
}

cl_program from_source(const char* source) {
  return MADE(clCreateProgramWithSource(context, 1, &source, NULL, &status));
}

cl_kernel build_kernel(const char* source, const char* options, const char* name) {
  cl_program program = from_source(source);
  if (clBuildProgram(program, 0, NULL, options, NULL, NULL) != CL_SUCCESS)
    fputs(ASK(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG)->text, stderr);
  cl_kernel kernel = MADE(clCreateKernel(program, name, &status));
  OK(clReleaseProgram(program));
  return kernel;
}

cl_kernel add_kernel(void) {
  static cl_kernel kernel;
  if (!kernel) {
    kernel = build_kernel(
        "kernel void add(global int* out, global const int* in, int k) {"
        "  out[get_global_id(0)] = in[get_global_id(0)] + k; }",
        NULL, "add");
  }
  return kernel;
}

void set_memory(cl_kernel kernel, cl_uint index, cl_mem memory) {
  OK(clSetKernelArg(kernel, index, sizeof(cl_mem), &memory));
}

/// One local size for all, since PoCL compiles a kernel again for each.
static const size_t kGroup = 8;

void launch(cl_kernel kernel, size_t count) {
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, &kGroup, NO_EVENTS));
}

void enqueue_add(cl_command_queue on, cl_mem out, cl_mem in, int k, size_t count, cl_uint waits,
                 const cl_event* wait_list, cl_event* event) {
  cl_int cloned = CL_SUCCESS;
  cl_kernel kernel = clCloneKernel(add_kernel(), &cloned);
  OK(cloned);
  set_memory(kernel, 0, out);
  set_memory(kernel, 1, in);
  OK(clSetKernelArg(kernel, 2, sizeof k, &k));
  OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &count, &kGroup, waits, wait_list, event));
  OK(clReleaseKernel(kernel));
}

cl_mem counting_buffer(size_t count) {
  int* values = malloc(count * sizeof(int));
  for (size_t i = 0; i < count; ++i) values[i] = (int)i;
  cl_mem buffer =
      MADE(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(int), values, &status));
  free(values);
  return buffer;
}

int int_at(cl_mem buffer, size_t index) {
  int value = -1;
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value,
                         NO_EVENTS));
  return value;
}

bool was_split(void) {
  const char* path = getenv("YOKE_REPORT");
  if (!path) return true;
  OK(clFinish(queue));
  static char line[1 << 14];
  FILE* report = fopen(path, "r");
  CHECK(report);
  while (fgets(line, sizeof line, report)) {
  }
  fclose(report);
  return strstr(line, "\"groups\": ") && !strstr(line, "\"groups\": 0");
}

int main(void) {
  cl_uint platforms = 0;
  OK(clGetPlatformIDs(1, &platform, &platforms));
  EQUAL(platforms, 1);
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
  context = MADE(clCreateContext(NULL, 1, &device, NULL, NULL, &status));
  queue = MADE(clCreateCommandQueue(context, device, 0, &status));

  test_platform();
  test_buffers();
  test_images();
  test_events();
  test_kernels();
  test_programs();
  test_svm();
  test_pipes();
  if (getenv("YOKE_DEVICE_MEMORY")) test_failures();

  // The process ends cleanly with work in flight, and with work that can never start.
  // The buffer is never released, so a leak checker has to be able to find it.
  static cl_mem volatile buffer;
  buffer = counting_buffer(1024);
  cl_event never = MADE(clCreateUserEvent(context, &status));
  enqueue_add(queue, buffer, buffer, 1, 1024, NO_EVENTS);
  enqueue_add(queue, buffer, buffer, 1, 1024, 1, &never, NULL);
  return 0;
}
