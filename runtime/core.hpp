// One runtime, untyped. The C++ API and the ICD are thin fronts on it.
#pragma once

#include "runtime/execution/feeder.hpp"
#include "runtime/execution/graph.hpp"
#include "runtime/execution/lane.hpp"
#include "runtime/memory/memories.hpp"
#include "runtime/profiling/cost_book.hpp"
#include "runtime/profiling/link_rates.hpp"
#include "runtime/profiling/report_file.hpp"
#include "runtime/profiling/trace.hpp"
#include "runtime/programs/program.hpp"

namespace yoke {
struct Variant;
}

namespace yoke::core {

/// What it takes to run pieces on one device.
struct Station {
  Station(const Device& own, Link& link, const LinkRates& measured)
      : device(own), rates(measured), lane(own, link), feeder(own.slot) {}

  const Device& device;
  const LinkRates rates;
  /// The right to issue commands: held from a piece's first upload to its place in the lane.
  std::mutex issue;
  /// Whether the feeder holds it, possibly for long.
  std::atomic<bool> feeding = false;
  /// The expected time of its unfinished launches, and when they should be over.
  std::atomic<Seconds> backlog = 0;
  std::atomic<Seconds> busy_until = 0;
  Seconds busy() const { return std::max(std::min(backlog.load(), busy_until - now()), 0.0); }

  Lane lane;
  Feeder feeder;
};

class Core {
 public:
  /// Whoever lets go of the result last waits for all work, or leaves that to a new thread if it
  /// is itself part of the work.
  static std::shared_ptr<Core> open(const Options& options,
                                    std::span<const cl_platform_id> platforms);

  std::shared_ptr<Program> build(const kernels::Request& request,
                                 std::span<const Variant> variants);
  /// The devices that `selector` names, in the syntax of YOKE_DEVICES.
  scheduler::Team select(const std::string& selector, bool lenient = false) const;
  /// The device with the most arithmetic by its own account.
  const Device& lead() const;
  scheduler::Team everyone() const {
    return ~scheduler::Team{0} >> (scheduler::kMostDevices - devices.size());
  }

  /// Whether this process got it by fork(), and so has none of its threads.
  bool inherited() const { return process_ != getpid(); }
  /// Waits for the work that can end, and saves what should outlast the process.
  void settle() noexcept;

  const Settings settings;
  const Log log;
  const DiskCache cache;
  const ReportFile reports;
  const Devices devices;
  Threads threads;
  Trace trace;
  Memories memories;
  CostBook costs;
  Graph graph;
  /// Launches are posted to all their feeders in one order, so that no two wait for each other's
  /// device memory.
  std::mutex posting;
  std::vector<std::unique_ptr<Station>> stations;

 private:
  Core(const Options& options, std::span<const cl_platform_id> platforms);
  ~Core();
  static void leave_process();
  void wait_for_builds();

  const pid_t process_ = getpid();
  /// Guards `programs_`.
  std::mutex mutex_;
  std::vector<std::weak_ptr<Program>> programs_;
};

}  // namespace yoke::core
