#include <yoke/runtime.hpp>

#include "runtime/api/slices.hpp"
#include "runtime/devices/loader.hpp"
#include "runtime/execution/host_work.hpp"
#include "runtime/execution/kernel_state.hpp"
#include "runtime/programs/source_file.hpp"
#include "runtime/support/errors.hpp"

namespace yoke {
namespace {

void warn_of_unobserved(core::Core& core) {
  try {
    if (const std::exception_ptr error = core.graph.take_unobserved())
      std::rethrow_exception(error);
  } catch (const CancelledError&) {
    // The user asked for that.
  } catch (...) {
    core.log.warn("nobody waited for work that failed: " +
                  core::message_of(std::current_exception()));
  }
}

}  // namespace

Runtime::Runtime(const Options& options)
    : core_(core::Core::open(options, core::loader_platforms())) {
  core::check_shares(core_->settings.policy, core_->everyone());
}

Runtime::~Runtime() {
  if (core::on_runtime_thread || core::ending_launch || core_->inherited()) return;
  core_->settle();
  core::attempt([&] { warn_of_unobserved(*core_); });
}

std::vector<DeviceInfo> Runtime::devices() const {
  std::vector<DeviceInfo> infos;
  infos.reserve(core_->devices.size());
  for (const auto& device : core_->devices) infos.push_back(device->hardware().info);
  return infos;
}

Program Runtime::build(std::string_view source, const std::string& options,
                       const std::vector<Variant>& variants) {
  kernels::Request request;
  request.source = source;
  request.options = options;
  return Program({core_, core_->build(request, variants)});
}

Program Runtime::build_file(const std::filesystem::path& file, const std::string& options,
                            const std::vector<Variant>& variants) {
  return Program(
      {core_, core_->build({core::read_source_file(file), options, file.string(), {}}, variants)});
}

Pin Runtime::pin_bytes(std::span<const std::byte> bytes) {
  return Pin({core_, core_->memories.pin(bytes.data(), std::ssize(bytes))});
}

Event Runtime::submit_task(std::function<void(const detail::HostArgument*)> body,
                           const std::vector<detail::HostAccess>& accesses) {
  std::vector<core::Touch> touches;
  std::vector<detail::HostArgument> arguments;
  for (const auto& [slice, mode] : accesses) {
    core::check_host_access(slice, mode, core_.get());
    touches.push_back(core::Touch::of(slice, mode));
    arguments.push_back({slice.allocation.object->data() + slice.offset, slice.bytes});
  }
  auto run = [body = std::move(body), arguments = std::move(arguments)] { body(arguments.data()); };
  return Event(
      {core_, core::HostWork::task(*core_, "host task", std::move(touches), std::move(run))});
}

void Runtime::finish() {
  core_->graph.wait_for_all();
  core_->trace.flush();
  if (const std::exception_ptr error = core_->graph.take_unobserved())
    std::rethrow_exception(error);
}

}  // namespace yoke
