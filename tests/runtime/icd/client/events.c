#include <pthread.h>
#include <semaphore.h>

#include "client.h"

static cl_int status_of(cl_event event) {
  return ASK(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS)->small;
}

struct Note {
  sem_t posted;
  cl_int status;
};

static void CL_CALLBACK release_and_note(cl_event event, cl_int outcome, void* data) {
  struct Note* note = data;
  OK(clReleaseEvent(event));
  note->status = outcome;
  sem_post(&note->posted);
}

static void CL_CALLBACK note_destruction(cl_mem memory, void* data) {
  CHECK(memory);
  sem_post(&((struct Note*)data)->posted);
}

static void other_queues_overtake_a_command_that_waits_for_the_user(void) {
  cl_command_queue second = MADE(clCreateCommandQueue(context, device, 0, &status));
  cl_mem in = counting_buffer(64), out = counting_buffer(64);
  cl_event gate = MADE(clCreateUserEvent(context, &status)), last = NULL;
  enqueue_add(second, out, in, 1, 64, 1, &gate, NULL);
  for (int i = 0; i < 500; ++i)
    enqueue_add(second, out, out, i, 64, 0, NULL, i == 499 ? &last : NULL);
  CHECK(status_of(gate) == CL_SUBMITTED && status_of(last) == CL_QUEUED);

  enqueue_add(queue, in, in, 1000, 64, NO_EVENTS);
  EQUAL(int_at(out, 9), 9);
  struct Note gone;
  sem_init(&gone.posted, 0, 0);
  OK(clSetMemObjectDestructorCallback(in, note_destruction, &gone));
  OK(clReleaseMemObject(in));
  EQUAL(sem_trywait(&gone.posted), -1);

  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EQUAL(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
  OK(clWaitForEvents(1, &last));
  EQUAL(int_at(out, 9), 9 + 1000 + 1 + 499 * 500 / 2);
  sem_wait(&gone.posted);
  OK(clReleaseEvent(gate));
  OK(clReleaseEvent(last));
  OK(clReleaseMemObject(out));
  OK(clReleaseCommandQueue(second));
}

static void a_callback_gets_the_outcome(cl_int outcome) {
  cl_mem buffer = counting_buffer(64);
  cl_event gate = MADE(clCreateUserEvent(context, &status)), added = NULL;
  enqueue_add(queue, buffer, buffer, 1, 64, 1, &gate, &added);
  struct Note note;
  sem_init(&note.posted, 0, 0);
  OK(clSetEventCallback(added, CL_COMPLETE, release_and_note, &note));
  OK(clSetUserEventStatus(gate, outcome));
  sem_wait(&note.posted);
  const cl_int wanted = outcome < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
  EQUAL(note.status, wanted);
  int value = 0;
  EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 1, &gate, NULL), wanted);
  EQUAL(clWaitForEvents(1, &gate), wanted);
  EQUAL(int_at(buffer, 0), outcome == CL_COMPLETE);
  OK(clReleaseEvent(gate));
  OK(clReleaseMemObject(buffer));
}

static void markers_and_barriers_order_an_unordered_queue(void) {
  cl_command_queue loose =
      MADE(clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &status));
  cl_mem a = counting_buffer(64), b = counting_buffer(64);
  cl_event gate = MADE(clCreateUserEvent(context, &status)), events[3];
  enqueue_add(loose, a, a, 1, 64, 1, &gate, NULL);
  OK(clEnqueueMarker(loose, &events[0]));
  enqueue_add(loose, b, b, 1, 64, 0, NULL, &events[1]);
  OK(clEnqueueBarrier(loose));
  enqueue_add(loose, b, a, 10, 64, 0, NULL, &events[2]);
  OK(clWaitForEvents(1, &events[1]));
  CHECK(status_of(events[0]) == CL_QUEUED && status_of(events[2]) == CL_QUEUED);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  // Asking is enough to make progress.
  while (status_of(events[2]) != CL_COMPLETE) sched_yield();
  EQUAL(int_at(b, 5), 16);
  OK(clFinish(loose));
  EQUAL(status_of(events[0]), CL_COMPLETE);
  EQUAL(clEnqueueMarkerWithWaitList(loose, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
  for (int i = 0; i < 3; ++i) OK(clReleaseEvent(events[i]));
  OK(clReleaseEvent(gate));
  OK(clReleaseMemObject(a));
  OK(clReleaseMemObject(b));
  OK(clReleaseCommandQueue(loose));
}

static void profiling_times_are_in_order(void) {
  cl_command_queue timed =
      MADE(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status));
  cl_mem buffer = counting_buffer(60000);
  cl_event untimed = NULL, event = NULL;
  cl_ulong time = 0;
  OK(clGetHostTimer(device, &time));
  enqueue_add(queue, buffer, buffer, 1, 60000, 0, NULL, &untimed);
  enqueue_add(timed, buffer, buffer, 1, 60000, 1, &untimed, &event);
  OK(clFinish(timed));
  for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; ++name) {
    const cl_ulong next = ASK(clGetEventProfilingInfo, event, name)->number;
    CHECK(name == CL_PROFILING_COMMAND_END ? next > time : next >= time);
    time = next;
  }
  EQUAL(clGetEventProfilingInfo(untimed, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL),
        CL_PROFILING_INFO_NOT_AVAILABLE);
  OK(clReleaseEvent(event));
  OK(clReleaseEvent(untimed));
  OK(clReleaseMemObject(buffer));
  OK(clReleaseCommandQueue(timed));
}

static void* count_up(void* buffer) {
  for (int i = 1; i <= 100; ++i) {
    enqueue_add(queue, buffer, buffer, 1, 64, NO_EVENTS);
    if (i % 10 == 0) EQUAL(int_at(buffer, 63), 63 + i);
  }
  return NULL;
}

static void threads_share_a_queue(void) {
  pthread_t threads[4];
  cl_mem buffers[4];
  for (int i = 0; i < 4; ++i) {
    buffers[i] = counting_buffer(64);
    EQUAL(pthread_create(&threads[i], NULL, count_up, buffers[i]), 0);
  }
  for (int i = 0; i < 4; ++i) {
    pthread_join(threads[i], NULL);
    OK(clReleaseMemObject(buffers[i]));
  }
}

void test_events(void) {
  other_queues_overtake_a_command_that_waits_for_the_user();
  a_callback_gets_the_outcome(CL_COMPLETE);
  a_callback_gets_the_outcome(-1000);
  markers_and_barriers_order_an_unordered_queue();
  profiling_times_are_in_order();
  threads_share_a_queue();
}
