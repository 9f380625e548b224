#include <stdio.h>
#include <unistd.h>

#include "client.h"

static const char* const kSource =
    "kernel __attribute__((reqd_work_group_size(8, 1, 1)))"
    "void sums(global volatile unsigned int* restrict out, constant int* in, local int* scratch) {"
    "  scratch[get_local_id(0)] = in[get_global_id(0)];"
    "  barrier(CLK_LOCAL_MEM_FENCE);"
    "  int sum = 0;"
    "  for (int i = 0; i < 8; ++i) sum += scratch[i];"
    "  if (get_local_id(0) == 0) out[get_group_id(0)] = sum; }"
    "kernel void greet(int n) { printf(\"hello %d\\n\", n); }";

static void arguments_describe_themselves(cl_kernel sums) {
  EQUAL(ASK(clGetKernelInfo, sums, CL_KERNEL_NUM_ARGS)->number, 3);
  EQUAL(strcmp(ASK(clGetKernelArgInfo, sums, 0, CL_KERNEL_ARG_TYPE_NAME)->text, "uint*"), 0);
  EQUAL(ASK(clGetKernelArgInfo, sums, 0, CL_KERNEL_ARG_TYPE_QUALIFIER)->number,
        CL_KERNEL_ARG_TYPE_VOLATILE | CL_KERNEL_ARG_TYPE_RESTRICT);
  EQUAL(ASK(clGetKernelArgInfo, sums, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER)->number,
        CL_KERNEL_ARG_ADDRESS_CONSTANT);
  EQUAL(strcmp(ASK(clGetKernelArgInfo, sums, 2, CL_KERNEL_ARG_NAME)->text, "scratch"), 0);
  EQUAL(ASK(clGetKernelWorkGroupInfo, sums, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)->number, 8);
}

static void launches_are_checked_and_keep_their_ids(cl_kernel sums) {
  cl_mem in = counting_buffer(80), out = counting_buffer(8);
  const size_t offset = 16, items = 64, odd = 60, eight = 8, four = 4;
  set_memory(sums, 0, out);
  set_memory(sums, 1, in);
  EQUAL(clEnqueueNDRangeKernel(queue, sums, 1, NULL, &items, &eight, NO_EVENTS),
        CL_INVALID_KERNEL_ARGS);
  EQUAL(clSetKernelArg(sums, 3, 4, NULL), CL_INVALID_ARG_INDEX);
  EQUAL(clSetKernelArg(sums, 0, 2, &out), CL_INVALID_ARG_SIZE);
  EQUAL(clSetKernelArg(sums, 2, 32, &reply), CL_INVALID_ARG_VALUE);
  EQUAL(clSetKernelArg(add_kernel(), 2, 8, &reply), CL_INVALID_ARG_SIZE);
  OK(clSetKernelArg(sums, 2, 32, NULL));
  CHECK(ASK(clGetKernelWorkGroupInfo, sums, device, CL_KERNEL_LOCAL_MEM_SIZE)->number >= 32);
  EQUAL(clEnqueueNDRangeKernel(queue, sums, 4, NULL, &items, NULL, NO_EVENTS),
        CL_INVALID_WORK_DIMENSION);
  EQUAL(clEnqueueNDRangeKernel(queue, sums, 1, NULL, &odd, &eight, NO_EVENTS),
        CL_INVALID_WORK_GROUP_SIZE);
  EQUAL(clEnqueueNDRangeKernel(queue, sums, 1, NULL, &items, &four, NO_EVENTS),
        CL_INVALID_WORK_GROUP_SIZE);
  launch(sums, 0);
  EQUAL(int_at(out, 1), 1);
  OK(clEnqueueNDRangeKernel(queue, sums, 1, &offset, &items, &eight, NO_EVENTS));
  for (int group = 0; group < 8; ++group) EQUAL(int_at(out, group), 8 * (16 + 8 * group) + 28);
  OK(clReleaseMemObject(in));
  OK(clReleaseMemObject(out));
}

static void printf_is_flushed_by_finish(cl_kernel greet) {
  FILE* capture = tmpfile();
  const int terminal = dup(STDOUT_FILENO), n = 42;
  dup2(fileno(capture), STDOUT_FILENO);
  OK(clSetKernelArg(greet, 0, sizeof n, &n));
  OK(clEnqueueTask(queue, greet, NO_EVENTS));
  OK(clFinish(queue));
  fflush(stdout);
  dup2(terminal, STDOUT_FILENO);
  close(terminal);
  char text[32] = "";
  EQUAL(pread(fileno(capture), text, sizeof text - 1, 0), 9);
  EQUAL(strcmp(text, "hello 42\n"), 0);
  fclose(capture);
}

void test_kernels(void) {
  cl_program program = from_source(kSource);
  OK(clBuildProgram(program, 1, &device, "-cl-kernel-arg-info", NULL, NULL));
  REFUSED(clCreateKernel(program, "missing", &status), CL_INVALID_KERNEL_NAME);
  cl_kernel kernels[2];
  OK(clCreateKernelsInProgram(program, 2, kernels, NULL));
  EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
  OK(clReleaseProgram(program));
  arguments_describe_themselves(kernels[0]);
  launches_are_checked_and_keep_their_ids(kernels[0]);
  printf_is_flushed_by_finish(kernels[1]);
  for (int i = 0; i < 2; ++i) OK(clReleaseKernel(kernels[i]));
}
