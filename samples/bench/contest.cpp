#include "samples/bench/contest.hpp"

#include <fmt/format.h>

#include <cmath>

#include "samples/bench/contenders/icd.hpp"
#include "samples/bench/contenders/plain.hpp"
#include "samples/bench/contenders/yoke.hpp"
#include "samples/bench/figures.hpp"
#include "samples/bench/pilot.hpp"
#include "samples/bench/race.hpp"
#include "samples/bench/starpu_race.hpp"
#include "samples/bench/sweep.hpp"

namespace samples::bench {
namespace {

using Policy = YokeContender::Policy;

class Contest {
 public:
  Contest(Machine& machine, const Workload& workload, Result& result)
      : machine_(machine),
        settings_(machine.settings()),
        workload_(workload),
        result_(result),
        job_(workload.make(result.size)),
        race_(settings_, result) {}

  void run() {
    result_.bytes = job_.bytes();
    // Yoke goes first, so that nothing has compiled the kernel before its first launch.
    if (settings_.wants("yoke/")) attempt(result_, "yoke", [&] { enter_adaptive(); });
    if (settings_.wants("fixed/")) attempt(result_, "fixed", [&] { enter_fixed(); });
    if (settings_.wants("plain/")) attempt(result_, "plain", [&] { enter_plain(); });
    if (settings_.wants("icd/")) attempt(result_, "icd", [&] { enter_icd(); });
    race_.finish();
    tuned_.reset();
    ordinary_.reset();
#ifdef YOKE_BENCH_STARPU
    if (!job_.resident && job_.on_cpu && settings_.wants("starpu/")) {
      race_starpu(settings_, job_, result_);
    }
#endif
    add_figures(job_, result_);
  }

 private:
  std::shared_ptr<const HostArrays> ordinary() {
    if (!ordinary_) ordinary_ = std::make_shared<HostArrays>(job_);
    return ordinary_;
  }

  /// The memory on which adaptive and fixed shares are compared. Resident contenders each have
  /// their own, or every turn would start by moving the data.
  std::shared_ptr<YokeArrays> tuned() {
    if (job_.resident) return on_buffers(job_, machine_.runtime());
    if (!tuned_) tuned_ = on_pinned_vectors(job_, machine_.runtime());
    return tuned_;
  }

  const yoke::Kernel& kernel() {
    if (!kernel_) {
      progress(result_, "building");
      yoke::Runtime& runtime = machine_.runtime();
      unseen_ = machine_.first_sight(job_.source);
      build_seconds_ = seconds_of([&] { kernel_ = build_kernel(job_, runtime); });
    }
    return *kernel_;
  }

  const PlainKernel& plain_kernel(const Machine::Device& device) {
    return plain_kernels_.try_emplace(device.label, device.queue, job_.source, job_.kernel)
        .first->second;
  }

  /// The estimated time of a run on the device `name`, if it is too slow to be worth running.
  std::optional<double> hopeless(const std::string& name) {
    if (machine_.plain().size() < 2) return {};
    if (estimates_.empty()) {
      progress(result_, "estimating");
      for (const auto& device : machine_.plain()) {
        estimates_[device.info.name] = pilot(workload_, result_.size, plain_kernel(device));
      }
    }
    double least = HUGE_VAL, own = 0;
    for (const auto& [device, seconds] : estimates_) {
      least = std::min(least, seconds);
      if (device.find(name) != std::string::npos) own = seconds;
    }
    return own > settings_.patience && own > 10 * least ? std::optional(own) : std::nullopt;
  }

  /// Enters a contender that runs on one device. Returns its time or estimate.
  std::optional<double> enter_alone(const std::string& name, const yoke::DeviceInfo& device,
                                    const std::function<std::unique_ptr<Contender>()>& make) {
    const std::optional<double> estimate = hopeless(device.name);
    if (!estimate) return race_.enter(name, make);
    result_.rows.push_back({.contender = name,
                            .state = Row::State::hopeless,
                            .seconds = *estimate,
                            .note = "not run; estimated from a smaller size"});
    return estimate;
  }

  void enter_adaptive() {
    const yoke::Kernel& adaptive = kernel();
    if (unseen_ && !job_.resident && settings_.wants("yoke/first")) time_first_launch();
    const auto enter = [&](const std::string& name, const auto& arrays) {
      if (!settings_.wants(name)) return;
      race_.enter(name, [&] {
        return std::make_unique<YokeContender>(adaptive, arrays(), Policy::adaptive);
      });
    };
    if (!job_.resident) {
      enter("yoke/pinned", [&] { return tuned(); });
      enter("yoke/vector", [&] { return on_vectors(job_, ordinary()); });
    }
    enter("yoke/buffer", [&] { return on_buffers(job_, machine_.runtime()); });
  }

  void time_first_launch() {
    progress(result_, "yoke/first");
    YokeContender first(kernel(), tuned(), Policy::adaptive);
    const double seconds = verified_run(first);
    double compiling = 0;
    for (const auto& device : first.last_report().devices)
      compiling = std::max(compiling, device.compile_seconds);
    result_.rows.push_back(
        {.contender = "yoke/first", .seconds = seconds, .runs = 1, .note = first.note()});
    result_.figures.push_back({"build before yoke/first", 1e3 * build_seconds_, "ms"});
    result_.figures.push_back({"longest compile within yoke/first", 1e3 * compiling, "ms"});
  }

  void enter_fixed() {
    const auto fixed = [&](yoke::Kernel choice) {
      return [this, choice = std::move(choice)] {
        return std::make_unique<YokeContender>(choice, tuned(), Policy::fixed);
      };
    };
    const std::vector<yoke::DeviceInfo> devices = machine_.runtime().devices();
    const std::vector<std::string> names = labels(devices);
    const bool sweeps = settings_.wants("fixed/shares") && devices.size() > 1;
    std::vector<double> alone(devices.size(), HUGE_VAL);
    for (std::size_t i = 0; i < devices.size(); ++i) {
      const std::string name = "fixed/" + names[i];
      if (!sweeps && !settings_.wants(name)) continue;
      const auto make = fixed(kernel().on(std::to_string(devices[i].index)));
      alone[i] = enter_alone(name, devices[i], make).value_or(HUGE_VAL);
    }
    if (!sweeps) return;

    progress(result_, "sweeping the shares");
    const std::shared_ptr<YokeArrays> arrays = tuned();
    const std::vector<Mix> mixes = sweep(alone, [&](const Mix& mix) {
      YokeContender contender(kernel().with_policy(mix.policy()), arrays, Policy::fixed);
      // The first run may compile the kernel for new pieces, or move resident data.
      const double first = contender.timed_run();
      return first > settings_.patience ? first : std::min(first, quick_time(contender, 0.03));
    });
    // A sweep's times are rough, so the best two meet the others in the rounds.
    for (std::size_t i = 0; i < std::min<std::size_t>(2, mixes.size()); ++i) {
      if (i > 0 && mixes[i].seconds > 1.1 * std::ranges::min(alone)) break;
      race_.enter("fixed/" + mixes[i].policy(), fixed(kernel().with_policy(mixes[i].policy())));
    }
    result_.figures.push_back({"mixes in the sweep", static_cast<double>(mixes.size()), ""});
  }

  void enter_plain() {
    using Memory = PlainContender::Memory;
    for (const Machine::Device& device : machine_.plain()) {
      const auto enter = [&](const char* how, Memory memory) {
        const std::string name = fmt::format("plain/{}/{}", device.label, how);
        if (!settings_.wants(name)) return;
        enter_alone(name, device.info, [&] {
          const bool own_pages = memory == Memory::locked || memory == Memory::in_place;
          return std::make_unique<PlainContender>(
              job_, plain_kernel(device), memory,
              own_pages ? std::make_shared<HostArrays>(job_, allocate_pages) : ordinary());
        });
      };
      if (job_.resident) {
        enter("resident", Memory::resident);
        continue;
      }
      device.info.in_place ? enter("in-place", Memory::in_place) : enter("locked", Memory::locked);
      enter("ordinary", Memory::ordinary);
    }
  }

  void enter_icd() {
    using Memory = PlainContender::Memory;
    const std::string name = job_.resident ? "icd/resident" : "icd/ordinary";
    if (!settings_.wants(name)) return;
    race_.enter(name, [&] {
      return std::make_unique<IcdContender>(
          job_, PlainKernel(machine_.icd(), job_.source, job_.kernel),
          job_.resident ? Memory::resident : Memory::ordinary, ordinary());
    });
  }

  Machine& machine_;
  const Settings& settings_;
  const Workload& workload_;
  Result& result_;
  const Job job_;

  std::optional<yoke::Kernel> kernel_;
  bool unseen_ = false;
  double build_seconds_ = 0;
  /// By label, and by device name.
  std::map<std::string, PlainKernel> plain_kernels_;
  std::map<std::string, double> estimates_;
  std::shared_ptr<const HostArrays> ordinary_;
  std::shared_ptr<YokeArrays> tuned_;
  Race race_;
};

}  // namespace

void contest(Machine& machine, const Workload& workload, Result& result) {
  Contest(machine, workload, result).run();
}

}  // namespace samples::bench
