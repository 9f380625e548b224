#include "runtime/execution/launch.hpp"

#include <fmt/core.h>

#include "runtime/execution/check.hpp"
#include "runtime/execution/geometry.hpp"
#include "runtime/execution/split_run.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::core {
namespace {

using scheduler::has;
using scheduler::only;
using Why = scheduler::Plan::Why;
using Accesses = boost::container::small_vector<Access, 12>;

/// A device may have been short of memory only for the moment.
constexpr unsigned kBan = 256;

void check_permits(const Request& request, std::span<const detail::Argument> arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i].slice || arguments[i].slice->kernels != Permit::write_only) continue;
    const Call::Argument& bound = request.call.arguments[i];
    const auto same_memory =
        std::ranges::count(request.call.arguments, bound.memory, &Call::Argument::memory);
    // Without an analysis every argument counts as read, which proves nothing.
    if (same_memory == 1 && request.kernel().signature().summary.accesses &&
        !request.use(bound.memory).whole.read.empty()) {
      throw argument_error(request.kernel(), i,
                           "is read by the kernel, but got one that kernels may only write");
    }
  }
}

void check_lengths(const Request& request) {
  const std::optional<kernels::Overrun>& overrun = request.shape->overrun();
  if (!overrun) return;
  const Call::Argument& argument = request.call.arguments[overrun->parameter];
  throw argument_error(
      request.kernel(), overrun->parameter,
      fmt::format("has {} bytes, but over this range {} writes as far as {}", argument.size,
                  overrun->where, overrun->needed - argument.behind));
}

Accesses accesses_of(Request& request) {
  Accesses accesses;
  for (std::size_t m = 0; m < request.memory_count(); ++m) {
    Call::Memory& memory = request.call.memories[m];
    const Shape::Use& use = request.use(m);
    AccessList* list =
        memory.borrowed ? &request.core.graph.addresses : &memory.allocation->accesses;
    const Bytes base =
        memory.borrowed ? reinterpret_cast<std::intptr_t>(memory.allocation->data()) : 0;
    accesses.push_back(
        {list, base + use.read_hull.begin_offset(), base + use.read_hull.end_offset(), false});
    accesses.push_back(
        {list, base + use.write_hull.begin_offset(), base + use.write_hull.end_offset(), true});
    if (memory.borrowed || !use.touched) continue;
    memory.allocation->with_state(
        [&](auto&, scheduler::Habit& habit) { memory.use = habit.launch(use.write_bytes > 0); });
  }
  return accesses;
}

}  // namespace

std::shared_ptr<Node> submit_launch(Core& core, std::shared_ptr<const KernelChoice> choice,
                                    const NDRange& range,
                                    std::span<const detail::Argument> arguments,
                                    const LaunchOptions& options) {
  check_shares(choice->policy, choice->devices);
  const scheduler::Grid grid = make_grid(core, *choice, range);
  const KernelChoice& chosen = *choice;
  Request request{core, std::move(choice), bind_arguments(core, chosen, grid, arguments), nullptr};
  Accesses accesses;
  if (volume(grid.global) > 0) {
    request.shape = Shape::of(chosen, grid, request.call, arguments);
    check_permits(request, arguments);
    if (!options.forgiving) check_lengths(request);
    await_devices(request);
    accesses = accesses_of(request);
  }
  for (const Call::Reduction& reduction : request.call.reductions) {
    const auto at = reinterpret_cast<std::intptr_t>(arguments[reduction.argument].result);
    accesses.push_back({&core.graph.addresses, at,
                        at + static_cast<Bytes>(arguments[reduction.argument].bytes), true});
  }
  const bool timed = options.timed || core.reports.on() || core.trace.on();
  auto launch = std::make_shared<Launch>(
      std::move(request), timed ? Launch::Purpose::timed : Launch::Purpose::ordinary);
  core.graph.submit(launch, {accesses.data(), accesses.size()}, options.after);
  if (!on_runtime_thread) {
    for (const auto& station : core.stations) station->lane.catch_up();
  }
  return launch;
}

Launch::Launch(Request request, Purpose purpose)
    : Node(Kind::work), request_(std::move(request)), purpose_(purpose) {
  record_.tallies.resize(request_.core.devices.size());
}

Launch::~Launch() = default;

void Launch::start() {
  if (const std::exception_ptr error = obstacle(); error || !request_.shape) return finish(error);
  if (const std::exception_ptr error = attempt([&] { run(nullptr); })) finish(error);
}

bool Launch::follow(Lane& lane) {
  bool followed = false;
  chained_ = true;
  // Whatever goes wrong here goes wrong again when the launch is started, and is reported then.
  if (request_.shape) attempt([&] { followed = run(&lane); });
  return followed;
}

bool Launch::run(Lane* behind) {
  const Core& core = request_.core;
  const auto can_be_on = [&](std::size_t device) { return !behind || behind->device() == device; };
  decision_ = nullptr;
  if (const auto routine = failed_ == 0 ? repeat_decision(request_) : std::nullopt;
      routine && can_be_on(routine->device)) {
    record_.why = routine->why;
    record_.expected_kernel = routine->kernel;
    if (run_direct(routine->device, !core.devices[routine->device]->in_place(), false)) return true;
  }
  if (failed_ == 0) {
    started_ = now();
    decision_ =
        std::make_unique<Decision>(decide(request_, {.following = behind != nullptr,
                                                     .chained = chained_,
                                                     .whole = purpose_ == Purpose::reference}));
    const std::size_t device = decision_->first_device();
    const bool staged = decision_->sitings[device].staged();
    record_.why = decision_->plan.why;
    record_.expected_kernel = decision_->kernel_on(device);
    // A thousand launches must not follow a guess, and only those in one memory see each other.
    const bool sure = record_.why != Why::unmeasured && record_.why != Why::trial &&
                      staged != core.devices[device]->in_place();
    if (decision_->direct && can_be_on(device) && (sure || !behind) &&
        run_direct(device, staged, decision_->timed))
      return true;
  }
  if (!behind) run_in_pieces();
  return !behind;
}

void Launch::run_in_pieces() {
  started_ = now();
  if (failed_ != 0 || decision_->direct) {
    const bool whole = purpose_ == Purpose::reference;
    const std::exception_ptr stuck = attempt([&] {
      decision_ = std::make_unique<Decision>(decide(
          request_, {.excluded = failed_, .chained = chained_, .in_pieces = true, .whole = whole}));
    });
    if (stuck) std::rethrow_exception(failure_ ? failure_ : stuck);
    record_.why = decision_->plan.why;
  }
  note_objections();
  reserve_devices();
  const auto self = std::static_pointer_cast<Launch>(shared_from_this());
  if (!request_.core.settings.check || purpose_ == Purpose::reference ||
      request_.shape->layout().slabs == 1) {
    return SplitRun::begin(self, *decision_, started_);
  }
  request_.core.threads.spawn_chore([self] {
    const std::exception_ptr error = attempt([&] {
      self->check_ = std::make_unique<Check>(self->request_);
      SplitRun::begin(self, *self->decision_, now());
    });
    if (error) self->finish(error);
  });
}

void Launch::note_objections() {
  for (std::size_t d = 0; d < decision_->sitings.size(); ++d) {
    if (!decision_->sitings[d].objection.empty())
      record_.notes.emplace_back(d, decision_->sitings[d].objection);
  }
}

bool Launch::has_spare(std::size_t device) const {
  const Team others = request_.choice->devices & ~failed_ & ~only(device);
  return request_.shape->able(request_.core.devices, request_.kernel(), others) != 0;
}

void Launch::reserve_devices() {
  if (!decision_ || reserved_on_ != 0) return;
  reserved_on_ = decision_->plan.team & ~decision_->plan.probes;
  reserved_ = std::max(
      decision_->plan.estimate - decision_->job.devices[decision_->first_device()].busy, 0.0);
  for (const auto& station : request_.core.stations) {
    if (!has(reserved_on_, station->device.slot)) continue;
    station->busy_until = now() + station->busy() + reserved_;
    station->backlog += reserved_;
  }
}

Team Launch::blame(std::size_t device, const std::exception_ptr& error) {
  KernelState& kernel = request_.kernel();
  const std::string& name = request_.core.devices[device]->name();
  if (has(failed_, device)) return failed_;
  kernel.banned |= kernel.warned.fetch_or(only(device)) & only(device);
  record_.notes.emplace_back(device, message_of(error));
  const std::string message =
      fmt::format("{} failed on {}: {}", kernel.name(), name, message_of(error));
  failure_ = std::make_exception_ptr(DeviceError(message));
  request_.core.log.warn(message);
  return failed_ |= only(device);
}

void Launch::deliver() {
  const Call& call = request_.call;
  Fetched fetched(record_.tallies.size(), 0);
  for (std::size_t m = 0; request_.shape && m < call.memories.size(); ++m) {
    if (call.memories[m].borrowed)
      request_.allocation(m).fetch(request_.use(m).whole.write, &fetched);
    record_.unlocked |= call.memories[m].borrowed && !request_.allocation(m).locked();
  }
  record_.add_fetched(fetched);
  for (const Call::Reduction& reduction : call.reductions) {
    reduction.fold(request_.allocation(call.arguments[reduction.argument].memory).data(),
                   reduction.count);
  }
}

void Launch::note_usual_place() {
  const auto busiest =
      std::ranges::max_element(record_.tallies, {}, [](const Record::Tally& tally) {
        std::uint64_t groups = 0;
        for (const scheduler::Box& piece : tally.pieces) groups += piece.volume();
        return groups;
      });
  const std::size_t device = busiest - record_.tallies.begin();
  const Place place = request_.core.devices[device]->in_place() ? kHost : device;
  for (const Call::Memory& memory : request_.call.memories)
    memory.allocation->usual_place.store(place, std::memory_order_relaxed);
}

/// An allocation remembers its last launch, which must not keep it alive in turn, whether as an
/// argument or through what the user's functions have captured.
void Launch::drop_user_objects() {
  const bool was = std::exchange(ending_launch, true);
  request_.call.memories.clear();
  request_.call.reductions.clear();
  for (Call::Argument& argument : request_.call.arguments) argument.by_piece = nullptr;
  if (const KernelChoice& choice = *request_.choice; !choice.indirect.empty() || choice.native)
    request_.choice =
        std::make_shared<KernelChoice>(KernelChoice{choice.kernel, choice.devices, choice.policy});
  ending_launch = was;
}

void Launch::finish(std::exception_ptr error, const std::function<void()>& release) {
  Core& core = request_.core;
  if (!error) error = attempt([&] { deliver(); });
  for (std::size_t m = 0; error && request_.shape && m < request_.memory_count(); ++m) {
    request_.allocation(m).lose(request_.use(m).whole.write, error);
  }
  // A failed check leaves the result in place, to be looked at.
  if (!error && check_) error = attempt([&] { check_->compare(); });
  Team worked = 0;
  for (std::size_t d = 0; d < record_.tallies.size(); ++d) {
    if (has(reserved_on_, d)) core.stations[d]->backlog -= reserved_;
    if (!record_.tallies[d].pieces.empty()) worked |= only(d);
  }
  if (!error && worked != 0) note_usual_place();
  KernelState& kernel = request_.kernel();
  if ((worked & ~kernel.launched) != 0) kernel.launched |= worked;
  if (kernel.banned != 0 && ++kernel.launches_under_ban % kBan == 0) kernel.banned = 0;
  if (kernel.warned != 0) kernel.warned &= ~(worked & ~failed_);

  // The caller may free its memory as soon as the node is done.
  check_ = nullptr;
  decision_ = nullptr;
  lease_.reset();
  if (release) release();
  drop_user_objects();
  if (core.reports.on() && purpose_ != Purpose::reference)
    attempt([&] { core.reports.append(report()); });
  core.graph.complete(*this, error);
}

}  // namespace yoke::core
