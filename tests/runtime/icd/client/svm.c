#include "client.h"

static void flat_data_splits_like_a_buffer(void) {
  int* values = clSVMAlloc(context, CL_MEM_READ_WRITE, 128 * sizeof(int), 0);
  CHECK(values);
  const int seven = 7, k = 100;
  OK(clEnqueueSVMMemFill(queue, values, &seven, sizeof seven, 128 * sizeof(int), NO_EVENTS));
  OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, values, 64 * sizeof(int), NO_EVENTS));
  for (int i = 0; i < 63; ++i) values[i] = i;
  OK(clEnqueueSVMUnmap(queue, values, NO_EVENTS));

  cl_kernel add = add_kernel();
  EQUAL(clSetKernelArgSVMPointer(add, 0, &seven), CL_INVALID_ARG_VALUE);
  OK(clSetKernelArgSVMPointer(add, 0, values + 64));
  OK(clSetKernelArgSVMPointer(add, 1, values));
  OK(clSetKernelArg(add, 2, sizeof k, &k));
  launch(add, 64);
  CHECK(was_split());
  int last[2];
  OK(clEnqueueSVMMemcpy(queue, CL_TRUE, last, values + 126, sizeof last, NO_EVENTS));
  CHECK(last[0] == 162 && last[1] == 107);
  EQUAL(clEnqueueSVMMemcpy(queue, CL_TRUE, last, values + 127, sizeof last, NO_EVENTS),
        CL_INVALID_VALUE);

  cl_mem alias = MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 256, values + 64, &status));
  EQUAL(int_at(alias, 1), 101);
  OK(clReleaseMemObject(alias));
  void* list[] = {values};
  OK(clEnqueueSVMFree(queue, 1, list, NULL, NULL, NO_EVENTS));
  OK(clFinish(queue));
  EQUAL(clSetKernelArgSVMPointer(add, 0, values), CL_INVALID_ARG_VALUE);
}

static void a_kernel_reaches_back_from_a_pointer_into_the_middle(void) {
  int* values = clSVMAlloc(context, CL_MEM_READ_WRITE, 128 * sizeof(int), 0);
  cl_kernel back = build_kernel(
      "kernel void back(global int* end) { int i = get_global_id(0); end[-1 - i] = i; }", NULL,
      "back");
  OK(clSetKernelArgSVMPointer(back, 0, values + 64));
  launch(back, 64);
  OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, values, 64 * sizeof(int), NO_EVENTS));
  for (int i = 0; i < 64; ++i) EQUAL(values[i], 63 - i);
  OK(clEnqueueSVMUnmap(queue, values, NO_EVENTS));
  OK(clReleaseKernel(back));
  clSVMFree(context, values);
}

/// Pointers are valid only on a device that works in host memory; without one the launch is
/// refused.
static void pointers_in_the_data_are_followed_or_refused(void) {
  int** table = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof(int*), 0);
  int* target = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof(int), 0);
  OK(clEnqueueSVMMemcpy(queue, CL_TRUE, table, &target, sizeof target, NO_EVENTS));
  cl_kernel follow = build_kernel(
      "kernel void follow(global ulong* table) { *(global int*)table[0] = 5; }", NULL, "follow");
  OK(clSetKernelArgSVMPointer(follow, 0, table));
  OK(clSetKernelExecInfo(follow, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof target, &target));
  const bool staged = getenv("YOKE_STAGING");
  EQUAL(clEnqueueTask(queue, follow, NO_EVENTS), staged ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
  int value = -1;
  OK(clEnqueueSVMMemcpy(queue, CL_TRUE, &value, target, sizeof value, NO_EVENTS));
  EQUAL(value, staged ? 0 : 5);
  OK(clReleaseKernel(follow));
  clSVMFree(context, table);
  clSVMFree(context, target);
}

void test_svm(void) {
  CHECK(!clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, 64, 0));
  flat_data_splits_like_a_buffer();
  a_kernel_reaches_back_from_a_pointer_into_the_middle();
  pointers_in_the_data_are_followed_or_refused();
}
