// A launch in one piece: enqueued by the thread that starts it, and landed by one that waits.
#include "runtime/execution/launch.hpp"
#include "runtime/execution/piece.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::core {

bool Launch::run_direct(std::size_t device, bool staged, bool timed) {
  Core& core = request_.core;
  Station& station = *core.stations[device];
  if (station.feeding) return false;
  timed |= purpose_ == Purpose::timed;
  if (timed && !decision_) started_ = now();
  const bool alone = station.lane.idle() && station.feeder.idle();
  std::unique_lock issuing(station.issue);
  if (!issue_direct(device, staged, timed)) return false;
  device_ = device;
  issued_ = alone && decision_ ? now() : 0;
  reserve_devices();
  // A reduction is folded on the host, after the kernel.
  const bool followable = downloads.bytes == 0 && request_.call.reductions.empty() &&
                          !Flight::error && staged != station.device.in_place();
  const bool is_long = timed && decision_ && decision_->repeated == 0;
  // Once it is in the lane, another thread may land and finish the launch at any moment.
  const Ticket ticket = station.lane.push({shared_from_this(), static_cast<Flight*>(this)});
  issuing.unlock();
  if (is_long) station.lane.request(ticket.number - 1);
  core.graph.queued(*this, ticket, followable);
  return true;
}

/// Returns false if the kernel was not enqueued, and nothing is left in the device's queue.
bool Launch::issue_direct(std::size_t device, bool staged, bool timed) {
  Core& core = request_.core;
  Station& station = *core.stations[device];
  const std::size_t memories = request_.memory_count();
  Fetched fetched(core.devices.size(), 0);
  PerMemory<bool> sent(memories, false);
  has_events = core.trace.on() && staged;
  brief = !timed && (!decision_ || decision_->brief);
  bool has_room = true;
  Flight::error = attempt([&] {
    if (staged) {
      auto lease = core.memories.memory(device).try_lease(
          lease_for(request_, PerMemory<Bytes>(memories, 0), 0), false);
      has_room = lease.has_value();
      if (!has_room) return;
      lease_.emplace(std::move(*lease));
    }
    station.lane.prepare(timed, brief);
    PieceIssuer issuer(request_, device, station.lane.queue(), *this, fetched);
    for (std::size_t m = 0; m < memories; ++m) {
      const Shape::Use& use = request_.use(m);
      if (!use.touched) continue;
      if (staged) {
        issuer.use_replica(m, use.need);
      } else {
        issuer.use_host(m, use.whole, use.need);
        request_.allocation(m).wrote(kHost, use.whole.overwritten);
      }
    }
    issuer.run(request_.shape->grid().whole(), timed);
    const std::exception_ptr unsent = attempt([&] {
      for (std::size_t m = 0; staged && m < memories; ++m) {
        if (request_.wanted(m) != scheduler::Habit::Wanted::yes) continue;
        request_.allocation(m).wrote(kHost, request_.use(m).whole.overwritten);
        issuer.send_home(m, request_.use(m).whole.write);
        sent[m] = true;
      }
      if (!brief || downloads.bytes > 0 || station.lane.flush_is_due()) issuer.flush();
    });
    // What cannot be sent now may be fetched later, but another device is the safer bet.
    if (unsent && repeatable() && has_spare(device)) std::rethrow_exception(unsent);
  });
  record_.add_fetched(fetched);
  record_.tallies[device].bytes_in += uploads.bytes;
  if (!kernel_enqueued) {
    const std::exception_ptr cause = Flight::error;
    if (uploads.bytes > 0) {
      attempt([&] { station.device.await([&] { cl::finish(uploads.queue); }); });
      attempt([&] { core.memories.link(device).finish(uploads); });
    }
    lease_.reset();
    clear_flight();
    if (cause && !is_device_fault(cause)) std::rethrow_exception(cause);
    if (cause) blame(device, cause);
    return false;
  }

  if (timed && !kernels.empty() && downloads.bytes == 0 && downloads.commands.empty())
    fence = kernels.back().event;
  for (std::size_t m = 0; m < memories; ++m) {
    const Region& written = request_.use(m).whole.write;
    if (written.empty()) continue;
    Allocation& allocation = request_.allocation(m);
    allocation.wrote(staged ? device : kHost, written);
    if (sent[m])
      allocation.with_state(
          [&](scheduler::Ownership& ownership, auto&) { ownership.copied(kHost, written); });
  }
  return true;
}

/// A launch that needs nothing of what it writes can simply run again.
bool Launch::repeatable() const {
  return std::ranges::none_of(request_.shape->uses(), [](const Shape::Use& use) {
    return use.need.intersects(use.whole.write);
  });
}

bool Launch::retry_elsewhere() {
  if (!repeatable() || !request_.core.graph.recall(*this)) return false;
  lease_.reset();
  const std::exception_ptr stuck = attempt([&] { run_in_pieces(); });
  if (stuck) finish(stuck);
  return true;
}

void Launch::landed() {
  if (inherited()) return finish(inherited());
  if (Flight::error) {
    blame(device_, Flight::error);
    if (!retry_elsewhere()) finish(failure_);
    return;
  }
  Record::Tally& tally = record_.tallies[device_];
  tally.pieces.push_back(request_.shape->grid().whole());
  tally.bytes_out += downloads.bytes;
  // The launch's duration shows only if somebody was waiting when it ended.
  const Seconds end = issued_ > 0 || !kernels.empty() ? now() : 0;
  const bool seen = issued_ > 0 && awaited - issued_ < std::max(10e-6, (end - awaited) / 2);
  if (!kernels.empty()) {
    tally.kernel = kernel_time();
    tally.compile = issued_ > 0 ? compile_time(0) : 0;
    attempt([&] {
      began = uploads.bytes > 0 ? started_ : kernels.front().times().start;
      ended = std::max(kernels.back().times().end, began);
    });
    if (seen && downloads.bytes > 0) ended = end;
    trace(request_.core.trace, device_, request_.kernel().name());
  }
  record_.duration = tally.busy = tally.finish = seen ? end - started_ : ended - began;
  if (decision_) {
    note_objections();
    scheduler::PerDevice<scheduler::Usage> usage(record_.tallies.size());
    usage[device_] = {{{{0, decision_->job.slabs}, tally.kernel}}, end - started_};
    learn(request_, *decision_, usage, seen && !compiled ? end - started_ : 0);
  }
  clear_flight();
  finish(nullptr);
}

}  // namespace yoke::core
