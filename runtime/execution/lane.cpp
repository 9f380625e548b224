#include "runtime/execution/lane.hpp"

#include "runtime/support/errors.hpp"

namespace yoke::core {
namespace {

/// How many flights that nobody waits for lie between two milestones.
constexpr std::uint64_t kStride = 128;

}  // namespace

Lane::Lane(const Device& device, Link& link)
    : device_(device), link_(link), queue_(device.compute()), thread_([this] { serve(); }) {}

void Lane::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    requested_.notify();
  }
  thread_ = {};
}

void Lane::prepare(bool timed, bool brief, bool in_team) {
  const bool must_compute = timed || device_.in_place();
  cl_command_queue wanted = must_compute ? device_.compute(in_team) : device_.upload();
  if (idle()) {
    queue_ = wanted;
    return;
  }
  fence_last(brief);
  if (must_compute && queue_ != wanted) change_queue(wanted);
}

/// Lets the last flight be waited for without the next, unless both are brief.
void Lane::fence_last(bool brief) {
  std::unique_lock lock(mutex_);
  if (flights_.empty()) return;
  const Flight& last = *flights_.back();
  if (last.has_events || last.fence || (brief && last.brief)) return;
  lock.unlock();
  cl::Event marker;
  // Without the marker, a wait only takes longer.
  attempt([&] { marker = cl::marker(queue_); });
  lock.lock();
  if (!flights_.empty()) flights_.back()->fence = std::move(marker);
}

void Lane::change_queue(cl_command_queue wanted) {
  const std::exception_ptr error = attempt([&] {
    const cl::Event marker = cl::marker(queue_);
    cl_event raw = marker.get();
    YOKE_CL(clFlush, queue_.load());
    YOKE_CL(clEnqueueBarrierWithWaitList, wanted, 1, &raw, nullptr);
  });
  if (error) attempt([&] { device_.await([&] { cl::finish(queue_); }); });
  const std::lock_guard lock(mutex_);
  queue_ = wanted;
}

Ticket Lane::push(std::shared_ptr<Flight> flight) {
  cl::Event milestone;
  if (pushed_ % kStride == 0 && pushed_ - landed_ >= kStride / 2) {
    attempt([&] {
      milestone = cl::marker(queue_);
      YOKE_CL(clFlush, queue_.load());
    });
  }
  const std::lock_guard lock(mutex_);
  const std::uint64_t ticket = ++pushed_;
  if (milestone) {
    if (!flight->fence) flight->fence = milestone;
    milestones_.emplace_back(ticket, std::move(milestone));
    behind_.store(true, std::memory_order_relaxed);
  }
  flights_.push_back(std::move(flight));
  return {this, ticket};
}

void Lane::catch_up() {
  if (!behind_.load(std::memory_order_relaxed)) return;
  behind_ = false;
  std::uint64_t passed = 0;
  for (std::unique_lock lock(mutex_); !milestones_.empty(); milestones_.pop_front()) {
    const auto& [ticket, event] = milestones_.front();
    bool over = true;
    attempt([&] { over = cl::poll(event, {}); });
    if (!over) break;
    passed = ticket;
  }
  if (!landed(passed)) land_here(passed);
}

void Lane::request(std::uint64_t ticket) {
  const std::lock_guard lock(mutex_);
  if (ticket <= wanted_ || landed(ticket)) return;
  wanted_ = ticket;
  requested_.notify();
}

void Lane::land_here(std::uint64_t ticket) {
  const std::unique_lock landing(landing_, std::try_to_lock);
  if (!landing) return request(ticket);
  const bool was = std::exchange(on_runtime_thread, true);
  while (!landed(ticket)) land_next(true);
  on_runtime_thread = was;
}

void Lane::serve() {
  on_runtime_thread = true;
  std::unique_lock lock(mutex_);
  for (;;) {
    requested_.wait(lock, [&] { return stopping_ || !landed(wanted_); });
    // Another thread may have landed them since, and that is no reason to leave.
    if (stopping_ && landed(wanted_)) return;
    const std::uint64_t ticket = wanted_;
    lock.unlock();
    {
      const std::lock_guard landing(landing_);
      while (!landed(ticket)) land_next(false);
    }
    lock.lock();
  }
}

/// Waits until the first flight, which has no events, is over, and as little beyond as it can.
void Lane::cover(bool may_finish) {
  cl::Event fence;
  cl_command_queue queue = nullptr;
  std::uint64_t last = landed_;
  {
    const std::lock_guard lock(mutex_);
    for (auto flight = flights_.begin(); flight != flights_.end() && !fence; ++flight, ++last) {
      fence = (*flight)->fence;
    }
    queue = queue_;
  }
  device_.await([&] {
    // PoCL's clFinish also waits for what other threads enqueue meanwhile.
    if (!fence && !may_finish) attempt([&] { fence = cl::marker(queue); });
    fence ? cl::wait(fence) : cl::finish(queue);
  });
  covered_ = last;
}

void Lane::await(Flight& flight) {
  const auto step = [&](auto action) {
    const std::exception_ptr error = attempt(action);
    if (!flight.error) flight.error = error;
  };
  step([&] { link_.finish(flight.uploads); });
  for (const Command& kernel : flight.kernels) {
    step([&] { device_.await([&] { cl::wait(kernel.event); }); });
  }
  step([&] { link_.finish(flight.downloads); });
}

void Lane::land_next(bool may_finish) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Flight> flight = flights_.front();
  lock.unlock();
  flight->awaited = now();
  if (!flight->has_events && covered_ <= landed_) {
    const std::exception_ptr error = attempt([&] { cover(may_finish); });
    if (!flight->error) flight->error = error;
  }
  await(*flight);
  lock.lock();
  flights_.pop_front();
  if (!milestones_.empty() && milestones_.front().first <= landed_ + 1) milestones_.pop_front();
  const cl::Event fence = std::move(flight->fence);
  lock.unlock();
  flight->landed();
  landed_.fetch_add(1, std::memory_order_release);
}

}  // namespace yoke::core
