#include "runtime/icd/event.hpp"

#include "runtime/icd/answer.hpp"
#include "runtime/icd/machine.hpp"

namespace yoke::icd {
namespace {

cl_int execution_status(const _cl_event& event) {
  const cl_int status = event.command->status();
  return status == CL_QUEUED && !event.queue ? CL_SUBMITTED : status;
}

cl_event create_user_event(cl_context context) {
  return make<_cl_event>(&checked(context), nullptr, CL_COMMAND_USER, std::make_shared<Command>(),
                         0)
      .detach();
}

void set_user_event_status(cl_event event, cl_int status) {
  require(!checked(event).queue, CL_INVALID_EVENT);
  require(status <= CL_COMPLETE);
  // A waiting thread may release the event before this call is over.
  const std::shared_ptr<Command> command = event->command;
  require(command->set(status), CL_INVALID_OPERATION);
}

void wait_for_events(cl_uint count, const cl_event* list) {
  require(count > 0);
  const std::span<const cl_event> events = list_of(count, list);
  for (cl_event event : events)
    require(checked(event).context == events[0]->context, CL_INVALID_CONTEXT);
  bool failed = false;
  std::for_each(events.rbegin(), events.rend(), [&](cl_event event) {
    event->command->wait();
    if (event->command->status() >= 0) return;
    failed = true;
    if (event->queue) event->queue->report_failure();
  });
  require(!failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

void get_event_info(cl_event handle, cl_event_info name, std::size_t room, void* to,
                    std::size_t* size) {
  const _cl_event& event = checked(handle);
  const Answer answer{room, to, size};
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
      return answer.value<cl_command_queue>(event.queue.get());
    case CL_EVENT_CONTEXT:
      return answer.value<cl_context>(event.context.get());
    case CL_EVENT_COMMAND_TYPE:
      return answer.value<cl_command_type>(event.type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      return answer.value<cl_int>(execution_status(event));
    case CL_EVENT_REFERENCE_COUNT:
      return answer.value<cl_uint>(event.references());
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

void get_profiling_info(cl_event handle, cl_profiling_info name, std::size_t room, void* to,
                        std::size_t* size) {
  const _cl_event& event = checked(handle);
  require(event.queued > 0 && execution_status(event) == CL_COMPLETE,
          CL_PROFILING_INFO_NOT_AVAILABLE);
  require(name >= CL_PROFILING_COMMAND_QUEUED && name <= CL_PROFILING_COMMAND_COMPLETE);
  // A device's clock is set against the host's only roughly. The duration is what counts.
  const auto [began, ended] = event.command->times();
  const core::Seconds start = std::max(began, event.queued);
  const core::Seconds end = start + (began > 0 ? std::max(ended - began, 0.0) : 0);
  const std::array times{event.queued, event.queued, start, end, end};
  Answer{room, to, size}.value<cl_ulong>(nanoseconds(times[name - CL_PROFILING_COMMAND_QUEUED]));
}

void set_event_callback(cl_event handle, cl_int state,
                        void(CL_CALLBACK* callback)(cl_event, cl_int, void*), void* user_data) {
  const Ref<_cl_event> event(&checked(handle));
  require(callback && (state == CL_SUBMITTED || state == CL_RUNNING || state == CL_COMPLETE));
  const auto notify = [=] {
    call_back([=] {
      const cl_int status = execution_status(*event);
      callback(event.get(), status < 0 ? status : state, user_data);
    });
  };
  // The moment at which a command starts is known only afterwards.
  if (state != CL_SUBMITTED) return event->command->when_over(notify);
  event->queue ? event->command->when_released(notify) : notify();
}

}  // namespace

void add_event_calls(cl_icd_dispatch& table) {
  table.clCreateUserEvent = kEntry<create_user_event>;
  table.clSetUserEventStatus = kEntry<set_user_event_status>;
  table.clRetainEvent = kEntry<retain<_cl_event>>;
  table.clReleaseEvent = kEntry<release<_cl_event>>;
  table.clWaitForEvents = kEntry<wait_for_events>;
  table.clGetEventInfo = kEntry<get_event_info>;
  table.clGetEventProfilingInfo = kEntry<get_profiling_info>;
  table.clSetEventCallback = kEntry<set_event_callback>;
}

}  // namespace yoke::icd
