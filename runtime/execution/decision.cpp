#include "runtime/execution/decision.hpp"

#include <fmt/core.h>

#include "scheduler/planner.hpp"

namespace yoke::core {
namespace {

using scheduler::has;
using scheduler::only;
using scheduler::Plan;
using Policy = scheduler::PolicyChoice::Kind;

/// A short launch would notice the cost of being planned, and a medium one that of being timed.
constexpr Seconds kShort = 120e-6;
constexpr Seconds kMedium = 2e-3;
/// The most that a launch may keep the submitting thread copying.
constexpr Seconds kMostCopying = 200e-6;

scheduler::Experience& experience_of(const Request& request, const scheduler::Job& job) {
  return request.kernel().history->at(job.items, request.choice->native != nullptr);
}

Team healthy(const Core& core) {
  Team team = 0;
  for (const auto& device : core.devices) team |= device->broken() ? 0 : only(device->slot);
  return team;
}

/// Each device of the launch, with what keeps it out.
std::string objections(const Request& request, const Costing* costing) {
  std::string text = "no device can run " + request.kernel().name();
  for (const auto& device : request.core.devices) {
    const std::size_t d = device->slot;
    if (!has(request.choice->devices & request.kernel().program->settled(), d)) continue;
    std::string why = request.shape->objection(*device, request.kernel());
    if (why.empty() && costing) why = costing->sitings[d].objection;
    text += fmt::format("\n  {}: {}", device->name(), why.empty() ? "it has failed" : why);
  }
  return text;
}

std::string describe(const Request& request, const Decision& decision) {
  constexpr std::array kWhy{"asked", "only device", "alone", "together", "unmeasured", "trial"};
  const Plan& plan = decision.plan;
  const auto slabs = static_cast<double>(decision.job.slabs);
  std::string text = fmt::format(
      "{}: {}, team {:b}, probes {:b}, {:.1f} us", request.kernel().name(),
      kWhy.at(static_cast<std::size_t>(plan.why)), plan.team, plan.probes, 1e6 * plan.estimate);
  for (const scheduler::DeviceCost& cost : decision.job.devices) {
    text +=
        fmt::format("; latency {:.1f}, up {:.1f}, kernel {:.1f}, down {:.1f}, move {:.1f}/{:.0f}",
                    1e6 * cost.latency, 1e6 * (cost.setup + slabs * cost.upload),
                    1e6 * slabs * cost.compute, 1e6 * slabs * cost.download,
                    1e6 * (cost.move_setup + (slabs - cost.held) * cost.move), cost.horizon);
  }
  return text;
}

class Decider {
 public:
  Decider(const Request& request, const Circumstances& circumstances)
      : request_(request), choice_(*request.choice), circumstances_(circumstances) {
    const KernelState& kernel = request.kernel();
    const Team candidates = choice_.devices & healthy(request.core) & ~circumstances.excluded;
    const Team settled = kernel.program->settled();
    ready_ = request.shape->able(request.core.devices, kernel, candidates);
    if ((ready_ & ~kernel.banned) != 0) ready_ &= ~kernel.banned;
    late_ = circumstances.excluded == 0 ? candidates & ~settled & ~ready_ : 0;
    for (std::size_t d = 0; d < request.core.devices.size(); ++d) {
      if (has(ready_, d) && !kernel.on(d).rewritten) whole_only_ |= only(d);
    }
  }

  Decision decide() const {
    Shape& shape = *request_.shape;
    // If even a launch that could be cut anywhere is best left in one piece, it is not analysed.
    if (!shape.has_layout() && !circumstances_.in_pieces && !choice_.native) {
      std::optional<Decision> ideal = decide(shape.ideal_layout());
      if (ideal && ideal->direct) return std::move(*ideal);
    }
    return std::move(*decide(shape.layout()));
  }

 private:
  std::optional<Decision> decide(const Layout& layout) const {
    // A device with the original kernel takes part only in a launch that cannot be split.
    const Team team = layout.slabs > 1 && ready_ != whole_only_ ? ready_ & ~whole_only_ : ready_;
    std::optional<Decision> result(std::in_place);
    Decision& decision = *result;
    static_cast<Costing&>(decision) = cost_launch(request_, layout, team | late_);
    scheduler::Job& job = decision.job;
    Team fitting = 0;
    for (std::size_t d = 0; d < job.devices.size(); ++d) {
      job.devices[d].late = has(late_, d);
      if (!circumstances_.following) job.devices[d].busy = request_.core.stations[d]->busy();
      if (job.devices[d].usable) fitting |= only(d);
    }
    if (circumstances_.chained) scheduler::chain(job);
    if (!layout.verdict && fitting != (team | late_)) return std::nullopt;
    if ((fitting & team) == 0) {
      if (!layout.verdict) return std::nullopt;
      throw DeviceError(objections(request_, &decision));
    }

    const std::lock_guard lock(request_.kernel().history->mutex);
    const scheduler::Experience& experience = experience_of(request_, job);
    experience.inform(job);
    if (circumstances_.whole || team == whole_only_) {
      decision.plan = plan_whole(job, fitting & team);
    } else {
      decision.plan = choice_.policy.kind == Policy::adaptive
                          ? scheduler::plan_launch(job, experience)
                          : scheduler::plan_fixed(choice_.policy, job, choice_.devices);
    }
    const std::size_t d = decision.first_device();
    const Siting& siting = decision.sitings[d];
    decision.direct = !circumstances_.in_pieces && std::has_single_bit(decision.plan.team) &&
                      siting.mode != Siting::Mode::native && !siting.windowed() &&
                      decision.copying[d] <= kMostCopying &&
                      (decision.plan.in_one_piece || in_one_piece(job, d));
    if (decision.direct) remember(decision, d);
    return result;
  }

  static Plan plan_whole(const scheduler::Job& job, Team team) {
    Plan best{.estimate = scheduler::kNever};
    for (std::size_t d = 0; d < job.devices.size(); ++d) {
      if (has(team, d))
        best = std::ranges::min(best, scheduler::plan_alone(job, d), {}, &Plan::estimate);
    }
    best.in_one_piece = true;
    return best;
  }

  /// Whether overlapping the transfers would gain less than the other threads cost.
  static bool in_one_piece(const scheduler::Job& job, std::size_t device) {
    const scheduler::DeviceCost& cost = job.devices[device];
    const auto slabs = static_cast<double>(job.slabs);
    const Seconds whole =
        cost.latency + cost.setup + slabs * (cost.upload + cost.compute + cost.download);
    return whole <= scheduler::steady_pace(cost, job.slabs).time(slabs) + job.handoff;
  }

  void remember(Decision& decision, std::size_t device) const {
    Shape& shape = *request_.shape;
    const scheduler::DeviceCost& cost = decision.job.devices[device];
    const bool is_short =
        cost.known() && decision.plan.estimate - cost.busy < kShort + cost.latency;
    Shape::Routine& routine = shape.routine;
    const bool same = routine.among == choice_.devices && routine.policy == choice_.policy.kind &&
                      routine.device == device;
    const unsigned streak = same ? routine.streak + 1 : 0;
    decision.repeated = same ? routine.granted : 0;
    const bool repeatable = is_short && late_ == 0 &&
                            cost.setup + cost.upload + cost.download == 0 &&
                            choice_.policy.kind != Policy::shares;
    const unsigned granted = repeatable && streak >= 3 ? 1U << std::min(streak, 7U) : 0;
    routine = {
        choice_.devices, choice_.policy.kind,       device, decision.plan.why, streak, granted,
        granted,         decision.kernel_on(device)};
    // A launch that is waited for shows its time anyway, so only its kernel's share needs events.
    const bool seldom =
        is_short || (cost.known() && !circumstances_.chained && decision.plan.estimate < kMedium);
    decision.brief = is_short;
    History& history = *request_.kernel().history;
    const bool moved = std::exchange(history.last_device, device) != device;
    decision.timed = !seldom || moved || decision.repeated >= 128 ||
                     decision.plan.why == Plan::Why::trial || ++history.decisions % 32 == 0;
  }

  const Request& request_;
  const KernelChoice& choice_;
  Circumstances circumstances_;
  Team ready_ = 0;
  Team late_ = 0;
  Team whole_only_ = 0;
};

}  // namespace

Decision decide(const Request& request, const Circumstances& circumstances) {
  Decision decision = Decider(request, circumstances).decide();
  if (request.core.settings.log == "trace") request.core.log.debug(describe(request, decision));
  return decision;
}

std::optional<Shape::Routine> repeat_decision(const Request& request) {
  const KernelChoice& choice = *request.choice;
  std::unique_lock lock(request.kernel().history->mutex);
  Shape::Routine& remembered = request.shape->routine;
  if (remembered.left == 0 || remembered.among != choice.devices ||
      remembered.policy != choice.policy.kind)
    return std::nullopt;
  --remembered.left;
  const Shape::Routine routine = remembered;
  lock.unlock();

  const Device& device = *request.core.devices[routine.device];
  const Siting::Mode mode = mode_on(request, device, request.shape->ideal_layout());
  const bool staged = mode == Siting::Mode::staged;
  if (mode == Siting::Mode::native || staged == device.in_place() || device.broken())
    return std::nullopt;
  for (std::size_t m = 0; m < request.memory_count(); ++m) {
    const bool settled =
        request.allocation(m).missing(staged ? routine.device : kHost, request.use(m).need).empty();
    if (!settled || (staged && request.wanted(m) == scheduler::Habit::Wanted::yes))
      return std::nullopt;
  }
  return routine;
}

void learn(const Request& request, const Decision& decision,
           const scheduler::PerDevice<scheduler::Usage>& usage, Seconds duration) {
  History& history = *request.kernel().history;
  const std::lock_guard lock(history.mutex);
  // How a team does under fixed shares says little about what it can do.
  const bool typical =
      request.choice->policy.kind == Policy::adaptive || std::has_single_bit(decision.plan.team);
  experience_of(request, decision.job)
      .learn(decision.job, decision.plan, usage, typical && !decision.uncertain ? duration : 0,
             1 + decision.repeated);
  history.changed = true;
  if (request.core.settings.log != "trace") return;
  std::string text = fmt::format("{}: took {:.1f} us", request.kernel().name(), 1e6 * duration);
  for (const scheduler::Usage& used : usage) {
    Seconds kernel = 0;
    for (const scheduler::Usage::Piece& piece : used.pieces) kernel += piece.kernel;
    text += fmt::format("; {} slabs in {} pieces, kernel {:.1f}, done at {:.1f}", used.slabs(),
                        used.pieces.size(), 1e6 * kernel, 1e6 * used.finish);
  }
  request.core.log.debug(text);
}

void await_devices(const Request& request) {
  const KernelChoice& choice = *request.choice;
  const Program& program = *request.kernel().program;
  if (choice.policy.kind != Policy::adaptive && (choice.devices & ~program.settled()) != 0)
    program.wait();
  for (;;) {
    const Team settled = program.settled();
    if (request.shape->able(request.core.devices, request.kernel(), choice.devices) != 0) return;
    if ((choice.devices & ~settled) == 0) throw ArgumentError(objections(request, nullptr));
    program.wait_beyond(settled);
  }
}

}  // namespace yoke::core
