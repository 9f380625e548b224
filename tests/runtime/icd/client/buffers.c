#include <stdint.h>

#include "client.h"

/// Large enough to go straight to a device, in parallel.
enum { kLarge = 60000 };

static void write_run_read(cl_mem_flags flags) {
  static int values[kLarge];
  cl_mem in = MADE(clCreateBuffer(context, flags, sizeof values, NULL, &status));
  cl_mem out = MADE(clCreateBuffer(context, flags, sizeof values, NULL, &status));
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < kLarge; ++i) values[i] = 3 * i + round;
    OK(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, sizeof values, values, NO_EVENTS));
    memset(values, 0, sizeof values);
    enqueue_add(queue, out, in, 7, kLarge, NO_EVENTS);
    OK(clEnqueueReadBuffer(queue, out, CL_FALSE, 0, sizeof values, values, NO_EVENTS));
    OK(clFinish(queue));
    for (int i = 0; i < kLarge; ++i) EQUAL(values[i], 3 * i + round + 7);
    CHECK(was_split());
  }
  OK(clReleaseMemObject(in));
  OK(clReleaseMemObject(out));
}

static void sub_buffers_and_their_parent_see_each_other(void) {
  cl_mem parent = counting_buffer(256);
  cl_buffer_region region = {128, 256};
  cl_mem part = MADE(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
  EQUAL(ASK(clGetMemObjectInfo, part, CL_MEM_OFFSET)->number, 128);
  enqueue_add(queue, part, part, 1000, 64, NO_EVENTS);
  EQUAL(int_at(parent, 31), 31);
  EQUAL(int_at(parent, 32), 1032);
  EQUAL(int_at(parent, 96), 96);
  enqueue_add(queue, parent, parent, 1, 256, NO_EVENTS);
  EQUAL(clEnqueueCopyBuffer(queue, parent, part, 132, 0, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
  region.origin = 4;
  REFUSED(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status),
          CL_MISALIGNED_SUB_BUFFER_OFFSET);
  OK(clReleaseMemObject(parent));
  EQUAL(int_at(part, 63), 1096);
  OK(clReleaseMemObject(part));
}

static void maps_show_the_programs_own_memory(void) {
  int values[65] = {0};
  int* const own = values + 1;
  cl_mem buffer = MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 256, own, &status));
  enqueue_add(queue, buffer, buffer, 5, 64, NO_EVENTS);
  int* mapped = MADE(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 8, 248,
                                        NO_EVENTS, &status));
  CHECK(mapped == own + 2 && own[63] == 5);
  EQUAL(ASK(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT)->number, 1);
  mapped[0] = 100;
  OK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
  EQUAL(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS), CL_INVALID_VALUE);
  enqueue_add(queue, buffer, buffer, 5, 64, NO_EVENTS);
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 256, own, NO_EVENTS));
  CHECK(own[0] == 10 && own[2] == 105 && values[0] == 0);
  OK(clReleaseMemObject(buffer));
}

static void rectangles_and_fills(void) {
  // 4 slices of 4 rows of 8 ints, last written by a kernel.
  cl_mem cube = counting_buffer(128);
  enqueue_add(queue, cube, cube, 1000, 128, NO_EVENTS);
  const size_t origin[] = {4, 1, 2}, zero[] = {0, 0, 0}, region[] = {8, 2, 2};
  const int wanted[8] = {1073, 1074, 1081, 1082, 1105, 1106, 1113, 1114};
  int box[8];
  OK(clEnqueueReadBufferRect(queue, cube, CL_TRUE, origin, zero, region, 32, 128, 0, 0, box,
                             NO_EVENTS));
  EQUAL(memcmp(box, wanted, sizeof box), 0);
  // The rows of the two ends interleave, but share no byte.
  const size_t beside[] = {12, 1, 2};
  OK(clEnqueueCopyBufferRect(queue, cube, cube, origin, beside, region, 32, 128, 32, 128,
                             NO_EVENTS));
  EQUAL(int_at(cube, 116), 1114);
  OK(clEnqueueWriteBufferRect(queue, cube, CL_FALSE, zero, zero, region, 32, 128, 0, 0, box,
                              NO_EVENTS));
  CHECK(int_at(cube, 41) == 1114 && int_at(cube, 42) == 1042);
  const size_t far[] = {0, 0, SIZE_MAX / 128 + 1};
  EQUAL(clEnqueueReadBufferRect(queue, cube, CL_TRUE, far, zero, region, 32, 128, 0, 0, box,
                                NO_EVENTS),
        CL_INVALID_VALUE);

  const int pattern[2] = {-1, -2};
  OK(clEnqueueFillBuffer(queue, cube, pattern, 8, 200, 16, NO_EVENTS));
  CHECK(int_at(cube, 49) == 1049 && int_at(cube, 53) == -2 && int_at(cube, 54) == 1054);
  EQUAL(clEnqueueFillBuffer(queue, cube, pattern, 8, 4, 16, NO_EVENTS), CL_INVALID_VALUE);
  OK(clEnqueueMigrateMemObjects(queue, 1, &cube, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
  EQUAL(int_at(cube, 127), 1127);
  OK(clReleaseMemObject(cube));
}

static void bad_buffers_are_refused(void) {
  int value = 0;
  REFUSED(clCreateBuffer(context, 0, 0, NULL, &status), CL_INVALID_BUFFER_SIZE);
  REFUSED(clCreateBuffer(context, 0, SIZE_MAX, NULL, &status), CL_INVALID_BUFFER_SIZE);
  REFUSED(clCreateBuffer(context, 0, 4, &value, &status), CL_INVALID_HOST_PTR);
  REFUSED(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL, &status),
          CL_INVALID_VALUE);
  cl_mem buffer = MADE(clCreateBuffer(context, CL_MEM_HOST_READ_ONLY, 4, NULL, &status));
  EQUAL(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, &value, NO_EVENTS),
        CL_INVALID_OPERATION);
  EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 4, &value, NO_EVENTS),
        CL_INVALID_VALUE);
  OK(clReleaseMemObject(buffer));
}

void test_buffers(void) {
  write_run_read(CL_MEM_READ_WRITE);
  write_run_read(CL_MEM_ALLOC_HOST_PTR);
  sub_buffers_and_their_parent_see_each_other();
  maps_show_the_programs_own_memory();
  rectangles_and_fills();
  bad_buffers_are_refused();
}
