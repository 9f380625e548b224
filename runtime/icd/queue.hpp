// A queue only says which commands come after which. The core's graph runs them.
#pragma once

#include "runtime/icd/command.hpp"
#include "runtime/icd/context.hpp"

namespace yoke::icd {

/// What every clEnqueue call has besides its own parameters.
struct Order {
  cl_command_type type;
  cl_uint wait_count;
  const cl_event* wait_list;
  cl_event* event;
  bool blocking = false;
};

}  // namespace yoke::icd

struct _cl_command_queue : yoke::icd::Object<_cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
  static constexpr cl_command_queue_properties kSupported =
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

  /// `work` is as for Command::begin, and owns all that it needs.
  template <class Work>
  void enqueue(const yoke::icd::Order& order, Work&& work) {
    const yoke::core::Seconds queued = times(order) ? yoke::core::now() : 0;
    yoke::icd::Predecessors predecessors = awaited_by(order);
    const auto command = std::make_shared<yoke::icd::Command>();
    std::unique_lock lock(mutex_);
    add_earlier_commands(order, predecessors);
    // Nothing can come after a blocking command but by waiting for its call to return.
    if (order.blocking) lock.unlock();
    command->begin(predecessors, order.blocking, std::forward<Work>(work));
    if (!order.blocking) append(order, command);
    lock = {};
    conclude(order, command, queued);
  }
  void finish();
  /// Tells the log and the context's callback if one of its commands has failed on the devices
  /// since the last call, and returns whether one has.
  bool report_failure();

  /// Whether the program can ask when the command ran.
  bool times(const yoke::icd::Order& order) const {
    return order.event != nullptr && (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  }

  yoke::icd::Ref<_cl_context> context;
  cl_command_queue_properties properties = 0;
  std::vector<cl_queue_properties> property_list;

 private:
  yoke::icd::Predecessors awaited_by(const yoke::icd::Order& order) const;
  void add_earlier_commands(const yoke::icd::Order& order, yoke::icd::Predecessors& list) const;
  void append(const yoke::icd::Order& order, const std::shared_ptr<yoke::icd::Command>& command);
  void conclude(const yoke::icd::Order& order, const std::shared_ptr<yoke::icd::Command>& command,
                yoke::core::Seconds queued);
  void check_ended_commands();

  /// Guards all below, and is held while a command enters the graph.
  std::mutex mutex_;
  /// All later commands come after this one. In an in-order queue it is always the last.
  std::shared_ptr<yoke::icd::Command> barrier_;
  std::vector<std::shared_ptr<yoke::icd::Command>> since_barrier_;
  /// Commands that may yet fail, and the first failure that has not been reported.
  std::vector<std::shared_ptr<yoke::icd::Command>> unchecked_;
  std::exception_ptr failure_;
};
