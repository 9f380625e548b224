#include "runtime/icd/queue.hpp"

#include "runtime/icd/answer.hpp"
#include "runtime/icd/event.hpp"
#include "runtime/icd/machine.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::icd {
namespace {

bool waits_for_whole_queue(const Order& order) {
  return order.wait_count == 0 &&
         (order.type == CL_COMMAND_MARKER || order.type == CL_COMMAND_BARRIER);
}

cl_command_queue create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties) {
  checked(context);
  checked(device);
  constexpr cl_command_queue_properties kOnDevice = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
  require((properties & ~(_cl_command_queue::kSupported | kOnDevice)) == 0);
  require((properties & kOnDevice) == 0, CL_INVALID_QUEUE_PROPERTIES);
  auto queue = make<_cl_command_queue>();
  queue->context = context;
  queue->properties = properties;
  return queue.detach();
}

cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                              const cl_queue_properties* properties) {
  cl_command_queue_properties bits = 0;
  auto list = read_properties(properties, CL_INVALID_VALUE, [&](auto name, auto value) {
    require(name != CL_QUEUE_SIZE, CL_INVALID_QUEUE_PROPERTIES);
    require(name == CL_QUEUE_PROPERTIES);
    bits = value;
  });
  cl_command_queue queue = create_queue(context, device, bits);
  queue->property_list = std::move(list);
  return queue;
}

void get_queue_info(cl_command_queue handle, cl_command_queue_info name, std::size_t room, void* to,
                    std::size_t* size) {
  const _cl_command_queue& queue = checked(handle);
  const Answer answer{room, to, size};
  switch (name) {
    case CL_QUEUE_CONTEXT:
      return answer.value<cl_context>(queue.context.get());
    case CL_QUEUE_DEVICE:
      return answer.value<cl_device_id>(the_device());
    case CL_QUEUE_REFERENCE_COUNT:
      return answer.value<cl_uint>(queue.references());
    case CL_QUEUE_PROPERTIES:
      return answer.value<cl_command_queue_properties>(queue.properties);
    case CL_QUEUE_PROPERTIES_ARRAY:
      return answer.list(queue.property_list);
    case CL_QUEUE_DEVICE_DEFAULT:
      return answer.value<cl_command_queue>(nullptr);
    default:
      throw Refusal{name == CL_QUEUE_SIZE ? CL_INVALID_COMMAND_QUEUE : CL_INVALID_VALUE};
  }
}

/// Commands start as soon as they can.
void flush_queue(cl_command_queue queue) { checked(queue); }
void finish_queue(cl_command_queue queue) { checked(queue).finish(); }

template <cl_command_type Type>
void enqueue_sync(cl_command_queue queue, cl_uint count, const cl_event* waits, cl_event* event) {
  checked(queue).enqueue({Type, count, waits, event}, submit_marker);
}

void enqueue_old_marker(cl_command_queue queue, cl_event* event) {
  checked(queue);
  require(event != nullptr);
  enqueue_sync<CL_COMMAND_MARKER>(queue, 0, nullptr, event);
}

void enqueue_old_barrier(cl_command_queue queue) {
  enqueue_sync<CL_COMMAND_BARRIER>(queue, 0, nullptr, nullptr);
}

void enqueue_wait_for_events(cl_command_queue queue, cl_uint count, const cl_event* waits) {
  checked(queue);
  require(count > 0);
  for (cl_event event : list_of(count, waits)) checked(event);
  enqueue_sync<CL_COMMAND_BARRIER>(queue, count, waits, nullptr);
}

}  // namespace

void add_queue_calls(cl_icd_dispatch& table) {
  table.clCreateCommandQueue = kEntry<create_queue>;
  table.clCreateCommandQueueWithProperties = kEntry<create_queue_with_properties>;
  table.clRetainCommandQueue = kEntry<retain<_cl_command_queue>>;
  table.clReleaseCommandQueue = kEntry<release<_cl_command_queue>>;
  table.clGetCommandQueueInfo = kEntry<get_queue_info>;
  table.clFlush = kEntry<flush_queue>;
  table.clFinish = kEntry<finish_queue>;
  table.clEnqueueMarkerWithWaitList = kEntry<enqueue_sync<CL_COMMAND_MARKER>>;
  table.clEnqueueBarrierWithWaitList = kEntry<enqueue_sync<CL_COMMAND_BARRIER>>;
  table.clEnqueueMarker = kEntry<enqueue_old_marker>;
  table.clEnqueueBarrier = kEntry<enqueue_old_barrier>;
  table.clEnqueueWaitForEvents = kEntry<enqueue_wait_for_events>;
}

}  // namespace yoke::icd

namespace icd = yoke::icd;

icd::Predecessors _cl_command_queue::awaited_by(const icd::Order& order) const {
  icd::Predecessors predecessors;
  for (cl_event event :
       icd::list_of(order.wait_count, order.wait_list, CL_INVALID_EVENT_WAIT_LIST)) {
    icd::require(icd::checked(event, CL_INVALID_EVENT_WAIT_LIST).context == context,
                 CL_INVALID_CONTEXT);
    predecessors.push_back({event->command, true});
  }
  return predecessors;
}

void _cl_command_queue::add_earlier_commands(const icd::Order& order,
                                             icd::Predecessors& list) const {
  if (barrier_) list.push_back({barrier_, false});
  if (!icd::waits_for_whole_queue(order)) return;
  for (const auto& command : since_barrier_) list.push_back({command, false});
}

void _cl_command_queue::append(const icd::Order& order,
                               const std::shared_ptr<icd::Command>& command) {
  if (unchecked_.size() == unchecked_.capacity()) {
    check_ended_commands();
    unchecked_.reserve(2 * unchecked_.size());
  }
  unchecked_.push_back(command);
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0 ||
      order.type == CL_COMMAND_BARRIER) {
    barrier_ = command;
    if (icd::waits_for_whole_queue(order)) since_barrier_.clear();
    return;
  }
  if (since_barrier_.size() == since_barrier_.capacity()) {
    std::erase_if(since_barrier_, [](const auto& earlier) { return earlier->over(); });
    since_barrier_.reserve(2 * since_barrier_.size());
  }
  since_barrier_.push_back(command);
}

void _cl_command_queue::conclude(const icd::Order& order,
                                 const std::shared_ptr<icd::Command>& command,
                                 yoke::core::Seconds queued) {
  if (order.blocking) {
    command->wait();
    if (command->error()) {
      const std::lock_guard lock(mutex_);
      unchecked_.push_back(command);
    }
    report_failure();
    icd::require(command->status() == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  }
  if (order.event)
    *order.event = icd::make<_cl_event>(context, this, order.type, command, queued).detach();
}

void _cl_command_queue::finish() {
  icd::Predecessors all;
  {
    const std::lock_guard lock(mutex_);
    add_earlier_commands({CL_COMMAND_MARKER, 0, nullptr, nullptr}, all);
  }
  // The newest first, so that one wait on a device covers those before it.
  std::for_each(all.rbegin(), all.rend(), [](const auto& each) { each.command->wait(); });
  icd::require(!report_failure(), CL_OUT_OF_RESOURCES);
}

void _cl_command_queue::check_ended_commands() {
  std::erase_if(unchecked_, [&](const auto& command) {
    const bool over = command->over();
    if (over && !failure_) failure_ = command->error();
    return over;
  });
}

bool _cl_command_queue::report_failure() {
  std::unique_lock lock(mutex_);
  check_ended_commands();
  const std::exception_ptr error = std::exchange(failure_, nullptr);
  lock.unlock();
  if (!error) return false;
  const std::string message = yoke::core::message_of(error);
  icd::machine().core.log.warn(message);
  if (context->notify) context->notify(message.c_str(), nullptr, 0, context->user_data);
  return true;
}
