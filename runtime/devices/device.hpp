// One device in use: its context and its queues.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "runtime/devices/hardware.hpp"
#include "runtime/support/settings.hpp"

namespace yoke::core {

namespace cl {
class Watch;
}

class Device {
 public:
  /// `spare_cores` are left to the host whenever a CPU device works beside others.
  Device(Hardware hardware, const Settings& settings, unsigned spare_cores);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  /// Its place among the runtime's devices.
  std::size_t slot = 0;
  /// Follows the options of every build, to keep it apart from those of devices like it.
  std::string own_options;

  const Hardware& hardware() const { return hardware_; }
  const std::string& name() const { return hardware_.info.name; }
  /// Whether kernels work on host memory unless a launch rules that out.
  bool in_place() const { return hardware_.info.in_place; }
  /// The compute units that kernels get.
  unsigned units(bool in_team) const { return in_team ? team_units_ : units_; }

  cl_context context() const { return context_.get(); }
  /// The compute queue, which keeps time. In a team it may stand for fewer cores.
  cl_command_queue compute(bool in_team = false) const {
    return (in_team ? team_compute_ : compute_).get();
  }
  cl_command_queue upload() const { return upload_.get(); }
  cl_command_queue download() const { return download_.get(); }
  /// For blocking commands, which should not wait behind the downloads of unfinished kernels.
  const cl::Queue& prompt() const { return prompt_; }
  /// Stands in for an argument that a piece never touches.
  cl_mem placeholder() const { return placeholder_.get(); }

  /// After a command has been terminated, nothing in the context can be trusted, and on PoCL 3.1
  /// the commands that depend on it never end.
  bool broken() const { return broken_.load(std::memory_order_relaxed); }
  /// Throws if the device is broken, as a remote one is once its server does not answer. Its
  /// commands are over by then, so the memory that they used may go.
  void check_health() const;
  /// To call after enqueueing: the device may have broken, and been drained, in the meantime.
  void drain_if_broken() const {
    if (broken_) drain();
  }
  /// Runs a wait. If that throws, the device is broken from then on.
  template <class Wait>
  void await(Wait wait) const {
    check_health();
    try {
      wait();
    } catch (const cl::Failure&) {
      give_up();
      throw;
    }
  }

  /// For Clang's CLK_* bits. Needs the right to issue commands.
  cl_sampler sampler(std::uint32_t bits) const;

  cl::Memory allocate(std::size_t bytes) const;
  cl::Memory wrap(void* host, std::size_t bytes) const;

 private:
  cl::Queue make_queue(unsigned units, bool keeps_time) const;
  void give_up() const;
  void drain() const;

  Hardware hardware_;
  unsigned units_;
  unsigned team_units_;
  /// For a remote device. It outlasts the handles below.
  std::shared_ptr<cl::Watch> watch_;
  cl::Context context_;
  cl::Queue compute_;
  cl::Queue team_compute_;
  cl::Queue upload_;
  cl::Queue download_;
  cl::Queue prompt_;
  cl::Memory placeholder_;
  mutable std::array<cl::Sampler, 64> samplers_;
  mutable std::atomic<bool> broken_ = false;
  mutable std::once_flag given_up_;
};

using Devices = std::vector<std::unique_ptr<Device>>;

class Log;
/// Opens the devices that the settings choose, side by side. One that fails is skipped.
Devices open_devices(std::span<const cl_platform_id> platforms, const Settings& settings,
                     const Log& log);

}  // namespace yoke::core
