#include "runtime/execution/feeder.hpp"

namespace yoke::core {

void Feeder::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    signal_.notify();
  }
  thread_ = {};
  sources_.clear();
  posted_first_.clear();
  posted_last_.clear();
}

void Feeder::post(std::shared_ptr<PieceSource> source, bool first) {
  const std::lock_guard lock(mutex_);
  (first ? posted_first_ : posted_last_).push_back(std::move(source));
  ++count_;
  woken_ = true;
  signal_.notify();
}

void Feeder::wake() {
  const std::lock_guard lock(mutex_);
  woken_ = count_ > 0;
  if (woken_) signal_.notify();
}

/// Asks the launches in their order until one gives a piece.
bool Feeder::feed_once() {
  using Fed = PieceSource::Fed;
  bool may_take_memory = true;
  for (auto source = sources_.begin(); source != sources_.end();) {
    const Fed fed = (*source)->feed(device_, may_take_memory);
    if (fed == Fed::piece || fed == Fed::full) return fed == Fed::piece;
    may_take_memory &= fed != Fed::no_room;
    if (fed == Fed::dismissed) {
      source = sources_.erase(source);
      --count_;
    } else {
      ++source;
    }
  }
  return false;
}

void Feeder::serve() {
  on_runtime_thread = true;
  for (bool fed = false;; fed = feed_once()) {
    std::unique_lock lock(mutex_);
    signal_.wait(lock, [&] { return fed || woken_ || stopping_; });
    if (stopping_) return;
    woken_ = false;
    sources_.splice(sources_.begin(), posted_first_);
    sources_.splice(sources_.end(), posted_last_);
  }
}

}  // namespace yoke::core
