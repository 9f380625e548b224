#include "runtime/core.hpp"

#include <fmt/core.h>

#include <yoke/program.hpp>

#include "runtime/devices/selection.hpp"
#include "runtime/programs/source_file.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::core {
namespace {

std::string machine_of(const Devices& devices) {
  std::string machine;
  for (const auto& device : devices) {
    machine += fmt::format("{} {} {}\n", device->hardware().identity, device->in_place(),
                           device->units(false));
  }
  return machine;
}

}  // namespace

Core::Core(const Options& options, std::span<const cl_platform_id> platforms)
    : settings(Settings::from(options)),
      log(settings.log),
      cache(settings.cache_dir),
      reports(settings.report, log),
      devices(open_devices(platforms, settings, log)),
      threads(settings.cpu_cores > 0 ? std::min(settings.cpu_cores, host_cores()) : host_cores()),
      trace(settings.trace, devices, log),
      memories(devices, threads, trace, settings.device_memory),
      costs(cache, machine_of(devices), devices.size()) {
  for (const auto& device : devices) {
    Link& link = memories.link(device->slot);
    Station& station = *stations.emplace_back(
        std::make_unique<Station>(*device, link, link_rates(*device, link, threads, cache)));
    memories.memory(device->slot).on_room = [&station] { station.feeder.wake(); };
    log.debug(fmt::format("using {}, {}; a command takes {:.0f} us", device->name(),
                          device->in_place() ? "in place" : "staged", 1e6 * station.rates.latency));
  }
}

Core::~Core() {
  settle();
  // A device's threads may still be on their way out of a launch, and call on another's.
  threads.wait_for_tasks();
  for (const auto& station : stations) station->feeder.stop();
  for (const auto& station : stations) station->lane.stop();
  graph.addresses = {};
}

void Core::settle() noexcept {
  // Work behind a view of this thread goes on when the view closes; the view keeps the core.
  attempt([&] { graph.wait_for_all(); });
  attempt([&] { costs.save(); });
  attempt([&] { trace.flush(); });
}

const Device& Core::lead() const {
  return **std::ranges::max_element(devices, {},
                                    [](const auto& device) { return device->hardware().peak; });
}

void Core::wait_for_builds() {
  const std::lock_guard lock(mutex_);
  for (const auto& weak : programs_) {
    if (const std::shared_ptr<Program> program = weak.lock()) program->join();
  }
}

scheduler::Team Core::select(const std::string& selector, bool lenient) const {
  std::vector<Hardware> hardware;
  for (const auto& device : devices) hardware.push_back(device->hardware());
  scheduler::Team team = 0;
  for (const std::size_t d : select_devices(hardware, selector, lenient))
    team |= scheduler::only(d);
  return team;
}

std::shared_ptr<Program> Core::build(const kernels::Request& request,
                                     std::span<const Variant> variants) {
  std::vector<kernels::Request> requests(devices.size(), request);
  scheduler::Team varied = 0;
  for (const Variant& variant : variants) {
    const scheduler::Team team = select(variant.devices, true) & ~varied;
    varied |= team;
    for (std::size_t d = 0; d < devices.size(); ++d) {
      if (!scheduler::has(team, d)) continue;
      if (!variant.source.empty()) requests[d].source = variant.source;
      requests[d].options += " " + variant.options;
    }
  }
  for (kernels::Request& each : requests) {
    each.source = clean_source(each.source);
    check_build_options(each.options);
  }
  const auto wake_feeders = [this] {
    for (const auto& station : stations) station->feeder.wake();
  };
  auto program = std::make_shared<Program>(Program::Services{devices, cache, log, wake_feeders},
                                           std::move(requests));
  const std::lock_guard lock(mutex_);
  std::erase_if(programs_, [](const auto& weak) { return weak.expired(); });
  programs_.push_back(program);
  return program;
}

}  // namespace yoke::core
