// Deals out a launch by finish time, from paces that are corrected after every piece.
//
// Where data stays on the devices, each has a home range, and neighbours work towards each other
// so that halos are needed last and a correction moves only the border. Otherwise all take from
// one front, and so meet the same stretch of uneven work at the same time.
#include <bit>
#include <cmath>
#include <deque>

#include "scheduler/policy.hpp"

namespace yoke::scheduler {
namespace {

/// A piece should last this many times its overhead.
constexpr double kEfficient = 12;
/// A device is left out once it is known to add less than this.
constexpr double kLeastShare = 0.004;

struct Flying {
  Slabs slabs;
  Seconds issued;
};

struct Member {
  Pace pace;
  /// Whether the others may count on it: it is ready, and has not just turned work down.
  bool counted = false;
  /// Whether it is yet to finish the small piece that shows its pace.
  bool on_probation = false;
  Span home;
  bool descending = false;

  std::deque<Flying> flying;
  Slabs last_size = 0;
  unsigned finished = 0;
  Seconds last_finish = 0;
  /// Recent pieces, the older ones fading.
  Seconds recent_time = 0;
  double recent_slabs = 0;
  /// The slowest that it has been in this launch.
  Seconds worst_rate = 0;

  bool started() const { return last_size > 0; }
};

class Adaptive : public Policy {
 public:
  Adaptive(const Job& job, const Plan& plan)
      : job_(job),
        unplanned_(plan.probes == plan.team),
        members_(job.devices.size()),
        left_(job.slabs) {
    const bool homes = job.data_stays && !unplanned_;
    if (!homes) front_ = {0, job.slabs};
    Slabs begin = 0;
    bool descending = false;
    for (std::size_t d = 0; d < members_.size(); ++d) {
      if (!has(plan.team, d)) continue;
      Member& member = members_[d];
      member.on_probation = has(plan.probes, d);
      member.counted = !job.devices[d].late;
      if (!member.on_probation) member.pace = plan.paces[d];
      if (homes && !member.on_probation) {
        member.home = {begin, begin + plan.shares[d]};
        member.descending = descending;
        begin = member.home.end;
        descending = !descending;
      }
    }
  }

  Span next(std::size_t device, Seconds now) override {
    Member& member = members_[device];
    if (left_ == 0 || has_enough(device)) return {};
    member.counted = true;
    const Slabs size = member.on_probation ? first_size(device, now) : size_for(device, now);
    if (size == 0) {
      member.counted = false;
      return {};
    }
    const Span span =
        take(device, std::min(size, pipeline_piece(job_.devices[device], job_.slabs)));
    member.flying.push_back({span.size(), now});
    member.last_size = span.size();
    left_ -= span.size();
    return span;
  }

  void finished(std::size_t device, Slabs slabs, const PieceTiming& timing) override {
    Member& member = members_[device];
    DeviceCost& cost = job_.devices[device];
    const Seconds issued = member.flying.front().issued;
    member.flying.pop_front();
    const auto size = static_cast<double>(slabs);
    const double paid = std::max(size, cost.width);
    cost.compute = std::max(timing.kernel, 1e-9) / paid;
    const Pace modelled = steady_pace(cost, job_.slabs);

    // Behind another piece, the time between their ends is the pace. From idle, the piece also
    // paid for latency and every stage in full. A short piece shows mostly noise.
    const bool queued = issued < member.last_finish;
    Seconds time = timing.finish - std::max(issued, member.last_finish) - timing.compile;
    if (!queued) {
      time -= cost.latency +
              std::max((cost.compute + cost.upload + cost.download) - modelled.rate, 0.0) * size;
      if (member.finished == 0) time -= cost.setup + cost.move_setup;
    }
    const Seconds expected = std::max(modelled.rate * size, timing.kernel);
    if (member.finished == 0 || expected < 2 * cost.latency) time = expected;
    // Pieces whose ends are noticed together would otherwise look free.
    time = std::max(time, std::max(timing.kernel, expected / 4));

    if (member.on_probation) member.pace = modelled;
    const double counted = timing.kernel >= modelled.rate * size ? paid : size;
    member.recent_time = member.recent_time / 2 + time;
    member.recent_slabs = member.recent_slabs / 2 + counted;
    member.pace.rate = member.recent_time / member.recent_slabs;
    member.pace.least = modelled.least;
    member.worst_rate =
        expected < 4 * cost.latency ? 0 : std::max(member.worst_rate, time / counted);
    member.on_probation = false;
    member.last_finish = timing.finish;
    ++member.finished;
  }

  bool gives_pieces() const override { return true; }

 private:
  /// Whether a device should finish something before it is given more: a second piece in flight
  /// hides latency and transfers, but is decided on older news.
  bool has_enough(std::size_t device) const {
    const Member& member = members_[device];
    if (member.flying.empty()) return false;
    if (member.on_probation) return true;
    const DeviceCost& cost = job_.devices[device];
    const auto slabs = static_cast<double>(member.flying.back().slabs);
    const Seconds hidden = cost.latency + slabs * (cost.upload + cost.download + cost.move);
    return hidden * 100 < member.pace.rate * slabs * static_cast<double>(member.flying.size());
  }

  /// The pace of every measured device that can be counted on, from `now`.
  PerDevice<Pace> outlook(Seconds now) const {
    PerDevice<Pace> paces(members_.size());
    for (std::size_t d = 0; d < members_.size(); ++d) {
      const Member& member = members_[d];
      if (!member.counted || member.on_probation) continue;
      const DeviceCost& cost = job_.devices[d];
      Pace& pace = paces[d] = member.pace;
      pace.held = static_cast<double>(member.home.size());
      pace.move = front_.empty() ? cost.move : 0;
      if (!member.started()) {
        pace.fixed += std::max(cost.busy - now, 0.0);
        continue;
      }
      pace.fixed = member.flying.empty() ? cost.latency : cost.piece;
      Seconds free = member.last_finish;
      for (const Flying& piece : member.flying) {
        const Seconds start = std::max(free, piece.issued + cost.latency);
        const auto slabs = static_cast<double>(piece.slabs);
        free = start + std::max(pace.rate * slabs, pace.least) +
               (member.finished == 0 && &piece == &member.flying.front() ? member.pace.fixed : 0);
        // An overdue piece shows that the device is slower than was thought.
        if (free < now && &piece == &member.flying.front()) {
          pace.rate *= std::max((now - start) / (free - start), 1.0);
          free = now + (now - free) / 2;
        }
      }
      pace.fixed += std::max(free - now, 0.0);
    }
    return paces;
  }

  Slabs size_for(std::size_t device, Seconds now) const {
    const Member& member = members_[device];
    const DeviceCost& cost = job_.devices[device];
    const auto left = static_cast<double>(left_);
    PerDevice<Pace> paces = outlook(now);
    const Pace own = paces[device];
    const double fair = std::min(own.slabs_by(finish_together(paces, left)), left);
    paces[device] = {};
    const Seconds without = finish_together(paces, left);
    const double share = fair / left;
    if (share < kLeastShare && member.worst_rate > 0 && member.home.empty()) return 0;

    // The less a device adds, the more a misjudged piece of its would delay the others.
    double size = fair * (0.15 + 0.35 * share);
    if (member.worst_rate > own.rate) size *= own.rate / member.worst_rate;
    if (member.finished == 0) size /= 2;
    if (member.started()) size = std::min(size, 4.0 * static_cast<double>(member.last_size));
    const double efficient = std::max(4 * cost.width, kEfficient * cost.piece / own.rate);
    size = std::max(size, efficient);
    if (size > 0.7 * fair) size = fair;
    // A short launch is not worth rebalancing: its home is the plan.
    const auto home = static_cast<double>(member.home.size());
    if (home > 0 && home < 2 * efficient && fair > home / 2) size = home;
    if (cost.width > 1 && size < fair) size = std::floor(size / cost.width) * cost.width;
    size = std::clamp(std::round(std::max(size, cost.width)), 1.0, left);
    return own.time(size) <= without ? static_cast<Slabs>(size) : 0;
  }

  /// The size of a piece that measures a device without much risk to the launch.
  Slabs first_size(std::size_t device, Seconds now) const {
    const DeviceCost& cost = job_.devices[device];
    const auto left = static_cast<double>(left_);
    const double least = std::clamp(std::floor(cost.width), 1.0, left);
    const double wanted = std::clamp(static_cast<double>(job_.slabs) / 2048, least, left);
    const Seconds others = finish_together(outlook(now), left);
    if (others == kNever) {
      // Until someone has been measured, those that may be far slower than another stand back.
      for (std::size_t d = 0; d < members_.size(); ++d) {
        if (members_[d].counted && job_.devices[d].peak > 4 * cost.peak) return 0;
      }
      return static_cast<Slabs>(wanted);
    }
    const Guess bounds = guess(job_, device);
    Pace fearful = steady_pace(bounds.fearful, job_.slabs);
    fearful.fixed += cost.move_setup;
    if (unplanned_) {
      // The planner has not weighed this trial, so it is weighed here.
      const Pace hopeful = steady_pace(bounds.hopeful, job_.slabs);
      if (hopeful.slabs_by(others) < 0.03 * left || fearful.time(least) > 1.2 * others) return 0;
    }
    return static_cast<Slabs>(std::clamp(fearful.slabs_by(others / 2), least, wanted));
  }

  /// Cuts up to `size` slabs from the device's home, the front, or the far end of the home that
  /// would otherwise be finished last.
  Span take(std::size_t device, Slabs size) {
    Member& member = members_[device];
    if (!member.home.empty()) return cut(member.home, size, member.descending);
    if (!front_.empty()) return cut(front_, size, false);
    Member& behind = *std::ranges::max_element(members_, {}, [](const Member& other) {
      return static_cast<double>(other.home.size()) * other.pace.rate;
    });
    return cut(behind.home, size, !behind.descending);
  }

  static Span cut(Span& from, Slabs size, bool at_end) {
    size = std::min(size, from.size());
    if (at_end) {
      from.end -= size;
      return {from.end, from.end + size};
    }
    from.begin += size;
    return {from.begin - size, from.begin};
  }

  Job job_;
  /// Whether no device had been measured when the launch began.
  bool unplanned_;
  std::vector<Member> members_;
  Span front_;
  Slabs left_;
};

}  // namespace

std::unique_ptr<Policy> make_adaptive(const Job& job, const Plan& plan) {
  return std::make_unique<Adaptive>(job, plan);
}

}  // namespace yoke::scheduler
