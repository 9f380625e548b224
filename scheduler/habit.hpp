// How a buffer has been used, as a forecast of how long its data will stay on a device.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

namespace yoke::scheduler {

/// Counts a buffer's launches in rounds, each of which ends when the host touches the buffer.
class Habit {
  struct Round {
    enum class End { open, read, written };
    End end = End::open;
    std::uint32_t launches = 0;
    /// The number of the last launch that writes; launches count from 1.
    std::uint32_t last_write = 0;
  };

 public:
  /// One launch's place in its round.
  struct Use {
    std::shared_ptr<const Round> round;
    std::uint32_t number = 0;
  };
  /// Whether the host will read what a launch writes before another launch writes.
  enum class Wanted { no, maybe, yes };

  /// These two are called in the order of submission.
  Use launch(bool writes) {
    if (!round_) round_ = std::make_shared<Round>();
    if (round_->launches < UINT32_MAX) ++round_->launches;
    if (writes) round_->last_write = round_->launches;
    return {round_, round_->launches};
  }

  void host_access(bool reads) {
    if (!round_) return;
    round_->end = reads ? Round::End::read : Round::End::written;
    const bool alike = round_->end == previous_.end && round_->last_write == previous_.last_write;
    repeats_ = alike ? repeats_ + 1 : 0;
    previous_ = *round_;
    round_ = nullptr;
    bounces_ = 0;
  }

  /// A launch took this part of the buffer from the device that had written it.
  void bounced(double part) { bounces_ += part; }

  /// How many launches, from `use` on, should profit from moving the data for it. With nothing
  /// else to go by, a round goes on for as long again as it has lasted.
  double horizon(const Use& use) const {
    const double before = use.number - 1;
    double ahead = use.round->launches - before;
    if (use.round->end == Round::End::open) {
      ahead = std::max({ahead, previous_.launches - before, before});
    }
    // Data that keeps being fetched back does not stay, however many launches use it.
    return std::max(ahead / ((1 + bounces_) * (1 + bounces_)), 1.0);
  }

  Wanted wanted(const Use& use) const {
    const Round& round = *use.round;
    if (use.number != round.last_write || round.end == Round::End::written) return Wanted::no;
    if (round.end == Round::End::read) return Wanted::yes;
    if (previous_.end == Round::End::open) return use.number == 1 ? Wanted::maybe : Wanted::no;
    if (previous_.end == Round::End::written || previous_.last_write != use.number)
      return Wanted::no;
    return repeats_ > 0 ? Wanted::yes : Wanted::maybe;
  }

 private:
  std::shared_ptr<Round> round_;
  Round previous_;
  unsigned repeats_ = 0;
  double bounces_ = 0;
};

}  // namespace yoke::scheduler
