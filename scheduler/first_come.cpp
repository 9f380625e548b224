#include <bit>
#include <utility>

#include "scheduler/policy.hpp"

namespace yoke::scheduler {
namespace {

/// Every device's first piece is set aside for it, so that the launch splits however the threads
/// happen to be timed.
class FirstCome : public Policy {
 public:
  FirstCome(Slabs slabs, Slabs chunks, Team team)
      : slabs_(slabs),
        chunks_left_(chunks),
        members_(std::popcount(team)),
        first_(std::bit_width(team)),
        unfinished_(first_.size()),
        last_size_(first_.size()) {
    for (std::size_t d = 0; d < first_.size(); ++d) {
      if (has(team, d)) first_[d] = cut();
    }
  }

  Span next(std::size_t device, Seconds /*now*/) override {
    // One chunk runs and the next waits; a device that took more would not be served in turn.
    if (unfinished_[device] > last_size_[device]) return {};
    const Span span = first_[device].empty() ? cut() : std::exchange(first_[device], {});
    unfinished_[device] += last_size_[device] = span.size();
    return span;
  }

  void finished(std::size_t device, Slabs slabs, const PieceTiming& /*timing*/) override {
    unfinished_[device] -= slabs;
  }

 private:
  Span cut() {
    const Slabs left = slabs_ - given_;
    if (left == 0) return {};
    // Guided pieces stop shrinking where more of them could gain only a sliver.
    const Slabs size = chunks_left_ > 0
                           ? (left - 1) / chunks_left_-- + 1
                           : std::max({left / (2 * members_), slabs_ / (64 * members_), Slabs{1}});
    const Slabs begin = std::exchange(given_, given_ + std::min(size, left));
    return {begin, given_};
  }

  Slabs slabs_;
  Slabs chunks_left_;
  Slabs members_;
  Slabs given_ = 0;
  PerDevice<Span> first_;
  PerDevice<Slabs> unfinished_;
  PerDevice<Slabs> last_size_;
};

}  // namespace

std::unique_ptr<Policy> make_first_come(Slabs slabs, Slabs chunks, Team team) {
  return std::make_unique<FirstCome>(slabs, chunks, team);
}

}  // namespace yoke::scheduler
