// One source, analysed and built for every device.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <set>
#include <thread>

#include "runtime/programs/compiler.hpp"
#include "runtime/support/log.hpp"

namespace yoke::core {

/// A kernel as one device has it.
struct DeviceKernel {
  cl::Kernel kernel;
  /// Whether it takes the hidden arguments, and so can run a part of a launch.
  bool rewritten = false;
  std::size_t max_group = 0;
  std::uint64_t local_bytes = 0;
  std::optional<scheduler::Index3> required_local;
  /// Why the device cannot run it; empty if it can.
  std::string unusable;
  /// The shapes of launch that the driver has compiled it for. Like the arguments of `kernel`,
  /// this is guarded by the device's right to issue commands.
  mutable std::set<std::pair<scheduler::Index3, bool>> compiled;
};

/// What holds for a kernel on every device.
struct Signature {
  /// Its flags cover all the variants.
  kernels::KernelSummary summary;
  std::vector<const kernels::KernelSummary*> variants;
};

class Program {
 public:
  struct Services {
    const Devices& devices;
    const DiskCache& cache;
    const Log& log;
    /// Called whenever a device has finished building, in success or failure.
    std::function<void()> built;
  };

  /// `requests` has the source for each device. Returns once some device has built it, and throws
  /// BuildError if none does.
  Program(Services services, std::vector<kernels::Request> requests);
  ~Program();

  const std::vector<Signature>& signatures() const { return signatures_; }
  /// What any device's source included, with repeats.
  std::vector<kernels::IncludedFile> includes() const;
  /// Changes with what any device compiles.
  const std::string& digest() const { return digest_; }

  /// The devices that have finished building, in success or failure.
  scheduler::Team settled() const { return settled_.load(std::memory_order_acquire); }
  /// Blocks until more devices have settled than `known`, or all have.
  void wait_beyond(scheduler::Team known) const;
  void wait() const;
  /// Also waits for the builders' threads to end, which is for one caller at a time.
  void join() { builders_.clear(); }

  /// For a device that has settled.
  const DeviceKernel& kernel(std::size_t index, std::size_t device) const {
    return builds_[device].kernels[index];
  }

 private:
  struct Build {
    kernels::Request request;
    std::shared_ptr<const kernels::ProgramSummary> summary;
    cl::Program program;
    std::exception_ptr error;
    std::vector<DeviceKernel> kernels;
  };

  void analyse();
  void ask_drivers_for_signatures();
  void collect_signatures();
  void build(std::size_t device);
  cl::Program build_original(std::size_t device) const;
  DeviceKernel make_kernel(std::size_t device, const Signature& signature, bool rewritten) const;

  Services services_;
  std::vector<Build> builds_;
  std::vector<Signature> signatures_;
  std::string digest_;
  /// Tells this build from others of the same source, in any process.
  const std::uint64_t occasion_ = std::chrono::system_clock::now().time_since_epoch().count();

  /// Guards changes of `settled_`, which publishes a device's Build.
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::atomic<scheduler::Team> settled_ = 0;
  std::vector<std::jthread> builders_;
};

}  // namespace yoke::core
