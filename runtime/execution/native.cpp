#include "runtime/execution/native.hpp"

#include "runtime/execution/declarations.hpp"

namespace yoke::core {

void run_native(const Request& request, const scheduler::Box& groups, bool divisible) {
  const Call& call = request.call;
  // The body reads values with memcpy and gets const spans for what the kernel does not write.
  auto* values = const_cast<std::byte*>(call.values.data());
  std::vector<detail::HostArgument> arguments;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const Call::Argument& argument = call.arguments[i];
    const auto size = static_cast<std::size_t>(argument.size);
    if (argument.memory != Call::Argument::kNoMemory) {
      arguments.push_back({request.allocation(argument.memory).data() + argument.offset, size});
    } else if (request.kernel().parameters()[i].kind == kernels::ParameterKind::value) {
      arguments.push_back({values + argument.offset, size});
    } else {
      arguments.push_back({nullptr, 0});
    }
  }
  const unsigned dimension = request.shape->layout().verdict->dimension;
  const auto count = static_cast<std::int64_t>(groups.size(dimension));
  const std::int64_t grain =
      divisible ? std::max<std::int64_t>(count / (8 * host_cores()), 1) : count;
  request.core.threads.kernel_loop(count, grain, [&](std::int64_t begin, std::int64_t end) {
    const Seconds start = now();
    scheduler::Box part = groups;
    part.begin[dimension] = groups.begin[dimension] + begin;
    part.end[dimension] = groups.begin[dimension] + end;
    request.choice->native->run(to_piece(request.shape->grid().items(part)), arguments.data());
    request.core.trace.host(request.kernel().name(), start);
  });
}

}  // namespace yoke::core
