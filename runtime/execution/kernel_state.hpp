// A kernel of a program, with what its launches have in common.
#pragma once

#include <yoke/detail/host_call.hpp>

#include "runtime/core.hpp"

namespace yoke::core {

class Shape;

struct KernelState {
  /// Throws ArgumentError if the program has no such kernel.
  KernelState(Core& core, std::shared_ptr<Program> owner, const std::string& kernel_name);

  const Signature& signature() const { return program->signatures()[index]; }
  const std::string& name() const { return signature().summary.name; }
  const std::vector<kernels::Parameter>& parameters() const {
    return signature().summary.parameters;
  }
  /// For a device that has finished building.
  const DeviceKernel& on(std::size_t device) const { return program->kernel(index, device); }

  std::shared_ptr<Program> program;
  std::size_t index = 0;
  /// Its mutex also guards `shapes` and what they remember.
  std::shared_ptr<History> history;
  /// The most recently used first.
  std::vector<std::shared_ptr<Shape>> shapes;
  /// Devices that have run it.
  std::atomic<scheduler::Team> launched = 0;
  /// Devices whose last launch of it failed.
  std::atomic<scheduler::Team> warned = 0;
  /// Devices that failed twice in a row, which sit out for a while, and the launches since then.
  std::atomic<scheduler::Team> banned = 0;
  std::atomic<unsigned> launches_under_ban = 0;
};

/// A kernel and the user's choices about how it runs.
struct KernelChoice {
  /// On all devices, under the runtime's policy.
  static KernelChoice plain(Core& core, std::shared_ptr<Program> program, const std::string& name);

  std::shared_ptr<KernelState> kernel;
  scheduler::Team devices = 0;
  scheduler::PolicyChoice policy;
  std::shared_ptr<const detail::NativeBody> native{};
  /// Shared virtual memory that the kernel reaches through pointers in its data.
  std::vector<std::shared_ptr<Allocation>> indirect{};
};

/// Throws SettingError unless a policy of shares has one for each device of `team`.
void check_shares(const scheduler::PolicyChoice& policy, scheduler::Team team);

}  // namespace yoke::core
