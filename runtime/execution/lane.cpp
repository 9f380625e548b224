#include "runtime/execution/lane.hpp"

#include "runtime/support/errors.hpp"

namespace yoke::core {
namespace {

/// How far the landing of flights may lag behind.
constexpr std::uint64_t kLag = 256;
constexpr std::chrono::milliseconds kPatience(250);

}  // namespace

Lane::Lane(const Device& device, Link& link)
    : device_(device), link_(link), thread_([this] { serve(); }) {}

void Lane::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    requested_.notify();
  }
  thread_ = {};
}

void Lane::fence() {
  std::unique_lock lock(mutex_);
  if (flights_.empty() || flights_.back()->has_events || flights_.back()->fence) return;
  const std::shared_ptr<Flight> last = flights_.back();
  lock.unlock();
  // Without the marker, a wait only takes longer.
  attempt([&] {
    cl::Event marker = cl::marker(device_.compute());
    lock.lock();
    if (!flights_.empty()) last->fence = std::move(marker);
  });
}

Ticket Lane::push(std::shared_ptr<Flight> flight) {
  const std::lock_guard lock(mutex_);
  flights_.push_back(std::move(flight));
  const std::uint64_t ticket = ++pushed_;
  if (flights_.size() >= kLag + kLag / 2 && ticket - std::min(wanted_, ticket) >= kLag + kLag / 2) {
    wanted_ = ticket - kLag / 2;
    requested_.notify();
  }
  return {this, ticket};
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
    if (landed(wanted_)) return;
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
  std::uint64_t last = landed_;
  {
    const std::lock_guard lock(mutex_);
    for (auto flight = flights_.begin(); flight != flights_.end() && !fence; ++flight, ++last) {
      fence = (*flight)->fence;
    }
  }
  device_.await([&] {
    // PoCL's clFinish also waits for what other threads enqueue meanwhile.
    if (!fence && !may_finish) attempt([&] { fence = cl::marker(device_.compute()); });
    fence ? cl::wait(fence) : cl::finish(device_.compute());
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
  if (!device_.broken()) return;
  // What is still running must not outlive the memory that it uses, but some may never end.
  for (const auto* commands : {&flight.uploads.commands, &flight.downloads.commands}) {
    if (!commands->empty()) attempt([&] { cl::poll(commands->back().event, kPatience); });
  }
  if (!flight.kernels.empty()) attempt([&] { cl::poll(flight.kernels.back().event, kPatience); });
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
  const cl::Event fence = std::move(flight->fence);
  lock.unlock();
  flight->landed();
  landed_.fetch_add(1, std::memory_order_release);
}

}  // namespace yoke::core
