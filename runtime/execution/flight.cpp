#include "runtime/execution/flight.hpp"

#include "runtime/profiling/trace.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::core {

Seconds Flight::kernel_time() const {
  Seconds total = 0;
  attempt([&] {
    for (const Command& command : kernels) total += command.duration();
  });
  return total;
}

Seconds Flight::compile_time(Seconds ready) const {
  Seconds time = 0;
  if (!compiled || kernels.empty()) return time;
  attempt([&] {
    time = kernels.back().times().end - std::max(ready, kernels.front().enqueued) - kernel_time();
  });
  return std::max(time, 0.0);
}

void Flight::trace(Trace& trace, std::size_t device, const std::string& name) const {
  if (!trace.on()) return;
  trace.transfers(device, Trace::Queue::upload, name, uploads);
  for (const Command& command : kernels)
    trace.command(device, Trace::Queue::compute, name, command);
  trace.transfers(device, Trace::Queue::download, name, downloads);
}

}  // namespace yoke::core
