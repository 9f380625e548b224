// An ordinary OpenCL program in C, which knows nothing of Yoke but its name.
#pragma once

#include <CL/cl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
/// In order, without profiling.
extern cl_command_queue queue;
/// For the calls that take a status last.
extern cl_int status;

void expect(long actual, long wanted, const char* what, const char* file, int line);
#define EQUAL(actual, wanted) expect((long)(actual), (long)(wanted), #actual, __FILE__, __LINE__)
#define CHECK(condition) EQUAL((condition) != 0, 1)
#define OK(call) EQUAL(call, CL_SUCCESS)
/// For a call that passes `&status`.
#define MADE(call) made(call, #call, __FILE__, __LINE__)
#define REFUSED(call, wanted) EQUAL((call) ? 1 : status, wanted)
void* made(void* object, const char* what, const char* file, int line);

/// The answer to a query, for one of at most 8 bytes and for text. Each lasts until the next.
extern union Reply {
  cl_ulong number;
  cl_int small;
  void* handle;
  char text[4096];
} reply;
#define ASK(query, ...) \
  (memset(&reply, 0, sizeof reply), OK(query(__VA_ARGS__, sizeof reply, &reply, NULL)), &reply)
#define NO_EVENTS 0, NULL, NULL

cl_program from_source(const char* source);
/// The kernel owns its program.
cl_kernel build_kernel(const char* source, const char* options, const char* name);
/// `add(out, in, k)` is out[i] = in[i] + k for ints.
cl_kernel add_kernel(void);
void enqueue_add(cl_command_queue on, cl_mem out, cl_mem in, int k, size_t count, cl_uint waits,
                 const cl_event* wait_list, cl_event* event);
void set_memory(cl_kernel kernel, cl_uint index, cl_mem memory);
void launch(cl_kernel kernel, size_t count);

/// A buffer of the ints 0, 1, 2...
cl_mem counting_buffer(size_t count);
int int_at(cl_mem buffer, size_t index);
/// Whether the last launch ran on several devices; true too if the run does not force that.
bool was_split(void);

void test_platform(void);
void test_buffers(void);
void test_images(void);
void test_events(void);
void test_kernels(void);
void test_programs(void);
void test_svm(void);
void test_pipes(void);
void test_failures(void);
