#include "runtime/devices/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <map>
#include <thread>

#include "runtime/devices/selection.hpp"
#include "runtime/devices/watch.hpp"
#include "runtime/support/errors.hpp"
#include "runtime/support/log.hpp"

namespace yoke::core {
namespace {

/// A part of a CPU device. It is kept for the life of the process, because PoCL's threads still
/// read a sub-device after its last command has been reported complete.
cl_device_id sub_device(cl_device_id parent, unsigned units) {
  static std::mutex mutex;  // guards `made`
  static auto* const made = new std::map<std::pair<cl_device_id, unsigned>, cl_device_id>;
  const std::lock_guard lock(mutex);
  cl_device_id& part = (*made)[{parent, units}];
  if (!part) {
    const std::array<cl_device_partition_property, 4> counts{
        CL_DEVICE_PARTITION_BY_COUNTS, units, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    YOKE_CL(clCreateSubDevices, parent, counts.data(), 1, &part, nullptr);
  }
  return part;
}

std::string own_options(std::span<const Hardware> all, std::size_t index) {
  const Hardware& own = all[index];
  if (own.devices_per_build == 0) return "";
  const auto build = std::ranges::count(all.first(index), own.identity, &Hardware::identity) /
                     own.devices_per_build;
  return build == 0 ? "" : fmt::format(" -D__YOKE_BUILD={}", build);
}

}  // namespace

Device::Device(Hardware hardware, const Settings& settings, unsigned spare_cores)
    : hardware_(std::move(hardware)),
      units_(hardware_.info.compute_units),
      team_units_(units_),
      context_(make_context(hardware_.id)) {
  if (hardware_.remote) {
    watch_ =
        cl::Watch::begin(context(), hardware_.id, std::chrono::seconds(settings.remote_timeout));
  }
  if (settings.always_stage) hardware_.info.in_place = false;
  if (hardware_.host_cores && settings.cpu_cores > 0) {
    team_units_ = units_ = std::min(units_, settings.cpu_cores);
  } else if (hardware_.host_cores && hardware_.compiles_at_launch && units_ >= 4 * spare_cores) {
    // Only PoCL is known to take a sub-device's queue in its parent's context.
    team_units_ = units_ - spare_cores;
  }
  hardware_.peak *= static_cast<double>(units_) / hardware_.info.compute_units;
  compute_ = make_queue(units_, true);
  team_compute_ = team_units_ == units_ ? compute_ : make_queue(team_units_, true);
  // Oclgrind runs commands inside the call that waits, and only those of that queue.
  const bool tracing = !settings.trace.empty();
  upload_ = hardware_.simulator ? compute_ : make_queue(units_, tracing);
  download_ = hardware_.simulator ? compute_ : make_queue(units_, tracing);
  prompt_ = hardware_.simulator ? compute_ : make_queue(units_, tracing);
  placeholder_ = allocate(128);
  hardware_.info.compute_units = units_;
}

cl::Queue Device::make_queue(unsigned units, bool keeps_time) const {
  cl_device_id id =
      units < hardware_.info.compute_units ? sub_device(hardware_.id, units) : hardware_.id;
  return cl::Queue(YOKE_CL_CREATE(clCreateCommandQueue, context(), id,
                                  keeps_time ? CL_QUEUE_PROFILING_ENABLE : 0));
}

void Device::check_health() const {
  try {
    if (broken())
      throw cl::Failure(CL_DEVICE_NOT_AVAILABLE,
                        std::string("it is out of use since one of its commands failed"));
    if (watch_) watch_->check();
  } catch (const cl::Failure&) {
    give_up();
    throw;
  }
}

void Device::give_up() const {
  broken_ = true;
  std::call_once(given_up_, [this] { drain(); });
}

void Device::drain() const {
  // Some commands never end, and a driver that fails to tell can only be given time.
  constexpr std::chrono::seconds kPatience(5);
  constexpr std::chrono::milliseconds kGrace(250);
  // A server reaches no memory but the slots, which are then never freed.
  if (hardware_.remote) return;
  bool told = true;
  for (const cl::Queue* queue : {&upload_, &compute_, &team_compute_, &download_, &prompt_}) {
    told &= !attempt([&] {
      const cl::Event marker = cl::marker(queue->get());
      YOKE_CL(clFlush, queue->get());
      cl::poll(marker, kPatience);
    });
  }
  if (!told) std::this_thread::sleep_for(kGrace);
}

cl_sampler Device::sampler(std::uint32_t bits) const {
  constexpr std::array<cl_addressing_mode, 5> kAddressing{CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                                          CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                          CL_ADDRESS_MIRRORED_REPEAT};
  cl::Sampler& sampler = samplers_.at(bits);
  if (!sampler) {
    sampler = cl::Sampler(
        YOKE_CL_CREATE(clCreateSampler, context(), bits & 1, kAddressing.at(bits >> 1 & 7),
                       (bits & 0x20) != 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST));
  }
  return sampler.get();
}

cl::Memory Device::allocate(std::size_t bytes) const {
  return cl::Memory(YOKE_CL_CREATE(clCreateBuffer, context(), CL_MEM_READ_WRITE, bytes, nullptr));
}

cl::Memory Device::wrap(void* host, std::size_t bytes) const {
  return cl::Memory(YOKE_CL_CREATE(clCreateBuffer, context(), CL_MEM_USE_HOST_PTR, bytes, host));
}

Devices open_devices(std::span<const cl_platform_id> platforms, const Settings& settings,
                     const Log& log) {
  const Inventory inventory = discover(platforms);
  for (const std::string& skipped : inventory.skipped) log.debug("skipped " + skipped);
  const std::vector<Hardware> chosen = choose_hardware(inventory, settings.devices);
  // Each other device has a thread that feeds it and one that waits for it.
  const auto spare = static_cast<unsigned>(
      2 * std::ranges::count_if(chosen, [](const Hardware& other) { return !other.host_cores; }));

  std::vector<std::future<std::unique_ptr<Device>>> opening;
  opening.reserve(chosen.size());
  for (const Hardware& hardware : chosen) {
    // PoCL 3.1 does not guard context creation, and a CPU opens at once anyway.
    opening.push_back(
        std::async(hardware.compiles_at_launch ? std::launch::deferred : std::launch::async,
                   [&] { return std::make_unique<Device>(hardware, settings, spare); }));
  }
  Devices devices;
  std::string failures;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    try {
      devices.push_back(opening[i].get());
      devices.back()->slot = devices.size() - 1;
      devices.back()->own_options = own_options(chosen, i);
    } catch (const cl::Failure& failure) {
      failures += fmt::format("\n  {}: {}", chosen[i].info.name, failure.what());
    }
  }
  if (devices.empty()) throw DeviceError("no device could be opened:" + failures);
  if (!failures.empty()) log.warn("some devices could not be opened:" + failures);
  return devices;
}

}  // namespace yoke::core
