#include "runtime/execution/split_run.hpp"

#include "runtime/execution/native.hpp"
#include "runtime/execution/piece.hpp"
#include "runtime/support/errors.hpp"
#include "scheduler/planner.hpp"

namespace yoke::core {

using scheduler::has;

struct SplitRun::Piece : Flight {
  std::shared_ptr<SplitRun> run;
  std::size_t device = 0;
  Span slabs;
  PieceClaims* claims = nullptr;
  Fetched fetched;
  Seconds issued = 0;
  /// The time in a native body.
  Seconds native = 0;
  /// Whether the error is the device's, so that another might do better.
  bool device_at_fault = true;
  /// Windows that had to be larger than planned.
  std::vector<cl::Memory> extra;

  void landed() override { run->landed(*this); }
};

void SplitRun::begin(const std::shared_ptr<Launch>& launch, const Decision& decision,
                     Seconds start) {
  const auto run = std::make_shared<SplitRun>(launch, decision, start);
  const Team team = decision.plan.team;
  const std::lock_guard lock(run->core_.posting);
  for (const auto& station : run->core_.stations) {
    if (has(team, station->device.slot)) station->feeder.post(run, false);
  }
}

SplitRun::SplitRun(std::shared_ptr<Launch> launch, const Decision& decision, Seconds start)
    : launch_(std::move(launch)),
      request_(launch_->request()),
      core_(request_.core),
      decision_(decision),
      start_(start),
      depth_(std::min<Slabs>(scheduler::Dispatcher::kDepth, decision.job.slabs)),
      results_(std::in_place, request_, decision.sitings, decision.plan.team),
      dispatcher_(decision.job,
                  scheduler::make_policy(request_.choice->policy, decision.job, decision.plan)),
      seats_(core_.devices.size()),
      team_(decision.plan.team) {}

/// Makes sure that the device has the kernel and the memory. Returns why not.
std::optional<PieceSource::Fed> SplitRun::admit(std::size_t device, bool may_take_memory,
                                                std::unique_lock<std::mutex>& lock) {
  if (!has(request_.kernel().program->settled(), device)) return Fed::nothing;
  if (decision_.job.devices[device].late &&
      (request_.shape->able(core_.devices, request_.kernel(), scheduler::only(device)) == 0 ||
       !request_.kernel().on(device).rewritten)) {
    return Fed::dismissed;
  }
  Seat& seat = seats_[device];
  const Siting& siting = decision_.sitings[device];
  if (siting.staged()) {
    if (!may_take_memory) return Fed::no_room;
    ++admitting_;
    lock.unlock();
    const std::exception_ptr error = attempt([&] {
      auto lease = core_.memories.memory(device).try_lease(
          lease_for(request_, siting.windows, depth_), true);
      if (lease) seat.lease.emplace(std::move(*lease));
    });
    if (!seat.lease) {
      // A launch in one piece holds this from taking its memory until it is in the lane.
      const std::lock_guard issuing(core_.stations[device]->issue);
    }
    lock.lock();
    --admitting_;
    if (error) fail(device, error, false);
    if (!seat.lease) {
      // Launches in one piece keep their memory until they are landed.
      core_.stations[device]->lane.request_all();
      return error ? Fed::dismissed : Fed::no_room;
    }
  }
  seat.admitted = true;
  return std::nullopt;
}

PieceSource::Fed SplitRun::feed(std::size_t device, bool may_take_memory) {
  std::unique_lock lock(mutex_);
  if (over_ || !has(team_, device)) return Fed::dismissed;
  if (!error_) error_ = launch_->obstacle();
  if (error_) dispatcher_.halt();
  std::optional<Fed> refusal;
  if (!seats_[device].admitted && !dispatcher_.exhausted())
    refusal = admit(device, may_take_memory, lock);
  const Span slabs = refusal ? Span() : dispatcher_.next(device, now() - start_);
  if (slabs.empty()) {
    if (dispatcher_.exhausted() || (!refusal && dispatcher_.dismissed(device)))
      refusal = Fed::dismissed;
    const Fed fed = refusal.value_or(dispatcher_.flying(device) > 0 ? Fed::full : Fed::nothing);
    // Those that stood back for this device have to think again if it has turned work down.
    const bool newly_idle = !std::exchange(seats_[device].idle, true);
    if (newly_idle || dispatcher_.at_rest()) move_on(lock);
    return fed;
  }
  seats_[device].idle = false;
  const std::size_t turn = seats_[device].issued++ % depth_;
  lock.unlock();
  issue(device, slabs, turn);
  return Fed::piece;
}

void SplitRun::issue(std::size_t device, Span slabs, std::size_t turn) {
  Station& station = *core_.stations[device];
  auto piece = std::make_shared<Piece>();
  piece->run = shared_from_this();
  piece->device = device;
  piece->slabs = slabs;
  piece->fetched.resize(core_.devices.size());
  piece->issued = now();
  piece->error = attempt([&] { piece->claims = &results_->claim(device, slabs, piece->fetched); });
  if (piece->error || decision_.sitings[device].mode == Siting::Mode::native) {
    piece->device_at_fault = false;
    if (!piece->error) piece->error = attempt([&] { run_on_host(*piece); });
    // Pieces end in their order, so one that has some ahead of it goes through the lane.
    if (station.lane.idle() || !piece->error) return landed(*piece);
  }
  station.feeding = true;
  std::unique_lock issuing(station.issue);
  const bool in_team =
      !decision_.sitings[device].staged() && !std::has_single_bit(decision_.plan.team);
  station.lane.prepare(true, false, in_team);
  if (!piece->error) piece->error = attempt([&] { stage_and_run(*piece, turn); });
  const Ticket ticket = station.lane.push(std::move(piece));
  issuing.unlock();
  station.feeding = false;
  station.lane.request(ticket.number);
}

void SplitRun::run_on_host(Piece& piece) {
  for (std::size_t m = 0; m < request_.memory_count(); ++m)
    request_.allocation(m).fetch(piece.claims->claims[m].load, &piece.fetched);
  const Seconds start = now();
  piece.kernel_enqueued = true;
  run_native(request_, request_.shape->box(piece.slabs), decision_.job.slabs > 1);
  piece.native = now() - start;
}

void SplitRun::stage_and_run(Piece& piece, std::size_t turn) {
  const Siting& siting = decision_.sitings[piece.device];
  PerMemory<Claim>& claims = piece.claims->claims;
  PieceIssuer issuer(request_, piece.device, core_.stations[piece.device]->lane.queue(), piece,
                     piece.fetched);
  std::size_t window = turn;
  for (std::size_t m = 0; m < claims.size(); ++m) {
    const Claim& claim = claims[m];
    const Region extent = window_for(claim.footprint);
    const bool windowed = siting.staged() && siting.windows[m] > 0;
    cl_mem memory = windowed
                        ? seats_[piece.device].lease->window(std::exchange(window, window + depth_))
                        : nullptr;
    if (extent.empty() && !request_.allocation(m).image()) continue;
    if (!siting.staged()) {
      issuer.use_host(m, claim.footprint, claim.load);
    } else if (!windowed) {
      issuer.use_replica(m, claim.load);
    } else {
      if (extent.bytes() > siting.windows[m])
        memory =
            piece.extra.emplace_back(core_.devices[piece.device]->allocate(extent.bytes())).get();
      issuer.use_window(m, memory, extent.begin_offset(), claim.load);
    }
    if (!claim.preload.empty()) issuer.preload(m, results_->snapshot(m), claim.preload);
  }
  issuer.run(request_.shape->box(piece.slabs), true);
  for (std::size_t m = 0; m < claims.size(); ++m) {
    Claim& claim = claims[m];
    const std::exception_ptr error = attempt([&] { issuer.send_home(m, claim.send); });
    // What is in a replica may be fetched later, but another device is the safer bet.
    if (error &&
        (siting.windows[m] > 0 || (piece.claims->repeatable && launch_->has_spare(piece.device))))
      std::rethrow_exception(error);
    if (error) claim.send = {};
    if (claim.copy.data()) issuer.send_to(m, claim.copy.data(), claim.writes.contested);
  }
  issuer.flush();
}

void SplitRun::fail(std::size_t device, const std::exception_ptr& error, bool kernel_enqueued) {
  failed_ = launch_->blame(device, error);
  seats_[device].failed = true;
  seats_[device].spoilt |= kernel_enqueued;
  disturbed_ = true;
  dispatcher_.halt();
}

void SplitRun::landed(Piece& piece) {
  const Seconds end = now();
  const Seconds kernel = piece.error ? 0 : piece.native + piece.kernel_time();
  if (!piece.error) piece.trace(core_.trace, piece.device, request_.kernel().name());
  std::unique_lock lock(mutex_);
  Record& record = launch_->record();
  Record::Tally& tally = record.tallies[piece.device];
  record.add_fetched(piece.fetched);
  tally.bytes_in += piece.uploads.bytes;
  tally.bytes_out += piece.downloads.bytes;
  if (piece.claims) {
    piece.claims->ran = piece.kernel_enqueued;
    piece.claims->finished = !piece.error;
  }
  if (piece.error) {
    dispatcher_.failed(piece.device);
    if (piece.device_at_fault && is_device_fault(piece.error)) {
      fail(piece.device, piece.error, piece.kernel_enqueued);
    } else if (!error_) {
      error_ = piece.error;
    }
  } else {
    const Seconds ready = std::max(piece.issued, start_ + tally.finish);
    const Seconds compile = piece.compile_time(ready);
    disturbed_ |= compile > 1e-3;
    tally.pieces.push_back(request_.shape->box(piece.slabs));
    tally.kernel += kernel;
    tally.compile += compile;
    tally.busy += end - ready;
    tally.finish = end - start_;
    dispatcher_.finished(piece.device, piece.slabs, {tally.finish, kernel, compile});
  }
  move_on(lock);
}

/// Ends the launch if it has come to rest, and otherwise lets the feeders ask again.
void SplitRun::move_on(std::unique_lock<std::mutex>& lock) {
  const Team before = team_;
  const bool at_rest = dispatcher_.at_rest() && admitting_ == 0;
  const bool recovered = at_rest && !error_ && recover();
  over_ = at_rest && !recovered;
  const bool over = over_;
  const Team team = team_;
  lock.unlock();
  for (const auto& station : core_.stations) {
    if (recovered && has(team, station->device.slot))
      station->feeder.post(shared_from_this(), true);
    if (!over && has(before, station->device.slot)) station->feeder.wake();
  }
  if (!over) return;
  end();
  for (const auto& station : core_.stations) {
    if (has(before, station->device.slot)) station->feeder.wake();
  }
}

/// After a failure, gives what is left to the best device that has not failed.
bool SplitRun::recover() {
  for (std::size_t d = 0; d < seats_.size() && !error_; ++d) {
    if (!std::exchange(seats_[d].failed, false)) continue;
    const std::exception_ptr stuck = attempt([&] {
      for (const Span slabs : results_->forfeit(d, seats_[d].spoilt)) {
        dispatcher_.forfeit(slabs);
        auto& pieces = launch_->record().tallies[d].pieces;
        pieces.erase(std::ranges::find(pieces, request_.shape->box(slabs)));
      }
    });
    if (stuck)
      error_ = std::make_exception_ptr(
          DeviceError(message_of(launch_->failure()) + "; " + message_of(stuck)));
  }
  if (error_ || dispatcher_.complete()) return false;
  std::optional<std::size_t> best;
  const auto estimate = [&](std::size_t d) {
    return scheduler::plan_alone(decision_.job, d).estimate;
  };
  for (std::size_t d = 0; d < seats_.size(); ++d) {
    const scheduler::DeviceCost& cost = decision_.job.devices[d];
    const bool fit = cost.usable && !cost.late && !has(failed_, d) && !core_.devices[d]->broken();
    if (fit && (!best || estimate(d) < estimate(*best))) best = d;
  }
  if (!best) {
    error_ = launch_->failure();
    return false;
  }
  team_ = scheduler::only(*best);
  results_->continue_on(*best);
  dispatcher_.reassign(*best);
  return true;
}

void SplitRun::end() {
  Record& record = launch_->record();
  Fetched fetched(seats_.size(), 0);
  if (!error_) error_ = attempt([&] { results_->commit(fetched); });
  record.add_fetched(fetched);
  launch_->began = start_;
  launch_->ended = now();
  record.duration = launch_->ended - start_;
  if (!error_) learn(request_, decision_, dispatcher_.usage(), disturbed_ ? 0 : record.duration);
  results_.reset();
  // The leases last until the caller's memory has been brought home.
  launch_->finish(error_, [&] { seats_.clear(); });
}

}  // namespace yoke::core
