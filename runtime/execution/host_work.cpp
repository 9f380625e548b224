#include "runtime/execution/host_work.hpp"

#include "runtime/support/errors.hpp"

namespace yoke::core {

using detail::Mode;

Touch Touch::of(const detail::Slice& slice, Mode mode) {
  const auto begin = static_cast<Bytes>(slice.offset);
  return {slice.allocation.object, {begin, begin + static_cast<Bytes>(slice.bytes)}, mode};
}

std::shared_ptr<Node> HostWork::task(Core& core, std::string name, std::vector<Touch> touches,
                                     std::function<void()> body, std::span<const After> after,
                                     Sort sort) {
  auto work = std::make_shared<HostWork>(core, sort == Sort::owed ? Kind::owed : Kind::work,
                                         std::move(touches));
  work->sort_ = sort;
  work->name_ = std::move(name);
  work->body_ = std::move(body);
  work->submit(after, false);
  return work;
}

std::shared_ptr<HostWork> HostWork::open(Core& core, std::vector<Touch> touches,
                                         std::span<const After> after) {
  auto work = std::make_shared<HostWork>(core, Kind::hold, std::move(touches));
  work->submit(after, true);
  const std::exception_ptr error = attempt([&] {
    core.graph.wait_for_turn(*work);
    if (work->inherited()) std::rethrow_exception(work->inherited());
    work->prepare();
  });
  if (error) {
    core.graph.observed(*work, error);
    work->abandon();
    std::rethrow_exception(error);
  }
  core.graph.held_by_this_thread(*work);
  return work;
}

std::shared_ptr<Node> HostWork::here(Core& core, const std::string& name,
                                     std::vector<Touch> touches, const std::function<void()>& body,
                                     std::span<const After> after) {
  const std::shared_ptr<HostWork> work = open(core, std::move(touches), after);
  const std::exception_ptr error = attempt(body);
  core.trace.host(name, work->began);
  work->close(error);
  if (!error) return work;
  core.graph.observed(*work, error);
  std::rethrow_exception(error);
}

void HostWork::submit(std::span<const After> after, bool will_wait) {
  boost::container::small_vector<Access, 6> accesses;
  for (const Touch& touch : touches_) {
    AccessList* list = touch.allocation ? &touch.allocation->accesses : &core_.graph.addresses;
    const Bytes begin = touch.region.begin_offset();
    if (touch.mode != Mode::write)
      accesses.push_back({list, begin, touch.region.end_offset(), false});
    if (touch.mode != Mode::read)
      accesses.push_back({list, begin, touch.region.end_offset(), true});
    // A look at a few elements does not change where the rest should be.
    if (!touch.allocation || touch.region.bytes() < touch.allocation->size() / 4) continue;
    touch.allocation->with_state([&](auto&, scheduler::Habit& habit) {
      habit.host_access(touch.at_home && touch.mode != Mode::write);
    });
  }
  core_.graph.submit(shared_from_this(), {accesses.data(), accesses.size()}, after, will_wait);
}

void HostWork::prepare() {
  for (const Touch& touch : touches_) {
    if (!touch.allocation || !touch.at_home) continue;
    // Memory that the host fills or reads is going to travel.
    if (touch.region.bytes() >= touch.allocation->size() / 4) touch.allocation->lock_pages();
    if (touch.mode != Mode::write) touch.allocation->fetch(touch.region);
  }
  for (const Touch& touch : touches_) {
    if (touch.allocation && touch.at_home && touch.mode != Mode::read)
      touch.allocation->wrote(kHost, touch.region);
  }
  began = now();
}

void HostWork::abandon() {
  if (halfway_.exchange(true)) close();
}

void HostWork::start() {
  if (!body_) return abandon();
  if (sort_ == Sort::brief) return run_body();
  if (sort_ != Sort::user)
    return core_.threads.spawn_chore([this, self = shared_from_this()] { run_body(); });
  core_.threads.spawn([this, self = shared_from_this()] {
    core_.graph.held_by_this_thread(*this);
    run_body();
  });
}

void HostWork::run_body() {
  std::exception_ptr error = obstacle();
  if (!error) {
    began = now();
    error = attempt([&] {
      prepare();
      body_();
    });
    core_.trace.host(name_, began);
  }
  body_ = nullptr;
  close(error);
}

void HostWork::close(const std::exception_ptr& error) {
  for (const Touch& touch : touches_) {
    if (error && touch.allocation && touch.mode != Mode::read)
      touch.allocation->lose(touch.region, error);
  }
  touches_.clear();
  ended = now();
  core_.graph.complete(*this, error);
}

}  // namespace yoke::core
