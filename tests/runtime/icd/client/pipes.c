#include "client.h"

void test_pipes(void) {
  cl_program program = from_source(
      "kernel void produce(write_only pipe int out) {"
      "  int i = get_global_id(0); write_pipe(out, &i); }"
      "kernel void consume(read_only pipe int in, global int* seen) {"
      "  int i; if (read_pipe(in, &i) == 0) atomic_inc(&seen[i]); }");
  OK(clBuildProgram(program, 0, NULL, "-cl-std=CL2.0", NULL, NULL));
  cl_kernel kernels[2];
  OK(clCreateKernelsInProgram(program, 2, kernels, NULL));

  REFUSED(clCreatePipe(context, 0, 4, 0, NULL, &status), CL_INVALID_PIPE_SIZE);
  cl_mem wide = MADE(clCreatePipe(context, 0, 8, 100, NULL, &status));
  EQUAL(clSetKernelArg(kernels[0], 0, sizeof(cl_mem), &wide), CL_INVALID_ARG_VALUE);
  cl_mem pipe = MADE(clCreatePipe(context, 0, 4, 100, NULL, &status));
  EQUAL(ASK(clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS)->number, 100);
  cl_mem seen = counting_buffer(128);
  set_memory(kernels[0], 0, pipe);
  set_memory(kernels[1], 0, pipe);
  set_memory(kernels[1], 1, seen);
  // 28 packets find the pipe full, and 28 reads find it empty.
  launch(kernels[0], 128);
  launch(kernels[1], 128);
  int received = 0;
  for (int i = 0; i < 128; ++i) {
    const int times = int_at(seen, i) - i;
    CHECK(times == 0 || times == 1);
    received += times;
  }
  EQUAL(received, 100);

  for (int i = 0; i < 2; ++i) OK(clReleaseKernel(kernels[i]));
  OK(clReleaseProgram(program));
  OK(clReleaseMemObject(wide));
  OK(clReleaseMemObject(pipe));
  OK(clReleaseMemObject(seen));
}
