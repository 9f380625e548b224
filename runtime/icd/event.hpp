#pragma once

#include "runtime/icd/queue.hpp"

/// The program's handle on a command, made only if it asks for one.
struct _cl_event : yoke::icd::Object<_cl_event, CL_INVALID_EVENT> {
  _cl_event(yoke::icd::Ref<_cl_context> owner, cl_command_queue source, cl_command_type kind,
            std::shared_ptr<yoke::icd::Command> work, yoke::core::Seconds time)
      : context(std::move(owner)),
        queue(source),
        type(kind),
        command(std::move(work)),
        queued(time) {}

  const yoke::icd::Ref<_cl_context> context;
  /// Null for a user event.
  const yoke::icd::Ref<_cl_command_queue> queue;
  const cl_command_type type;
  const std::shared_ptr<yoke::icd::Command> command;
  /// 0 unless the queue profiles.
  const yoke::core::Seconds queued;
};
