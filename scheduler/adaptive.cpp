// Deals out a launch by finish time, from paces that are corrected after every piece.
//
// Where data stays on the devices or the launch is short, each has a home range, and neighbours
// work towards each other so that halos are needed last and a correction moves only the border.
// Otherwise all take from one front, and so meet the same stretch of uneven work at the same time.
#include <cmath>
#include <deque>

#include "scheduler/policy.hpp"

namespace yoke::scheduler {
namespace {

/// A piece should last this many times its overhead.
constexpr double kEfficient = 10;
/// A device is left out once it is known to add less than this, or three times this in a
/// first launch, whose work could be anywhere.
constexpr double kLeastShare = 0.008;

struct Flying {
  Span span;
  Seconds issued;
};

/// A ratio over recent pieces, in which the older ones fade.
struct Recent {
  double above = 0;
  double below = 0;

  double add(double numerator, double denominator) {
    above = above / 2 + numerator;
    below = below / 2 + denominator;
    return above / below;
  }
};

/// Slabs that are yet to be given out, from one end.
struct Lot {
  Span span;
  bool descending = false;

  Span part(Slabs size) const {
    size = std::min(size, span.size());
    return descending ? Span{span.end - size, span.end} : Span{span.begin, span.begin + size};
  }
};

struct Member {
  /// Whether the others may count on it: it is ready, and has not just turned work down.
  bool counted = false;
  /// Whether it is yet to finish the small piece that shows its pace.
  bool on_probation = false;
  Lot home;
  /// Its time over that of the model, for whatever the kernel's own time does not explain.
  double drag = 1;
  Recent recent_kernel;
  Recent recent_drag;

  std::deque<Flying> flying;
  Slabs last_size = 0;
  unsigned finished = 0;
  Seconds last_finish = 0;
  /// The least part of the team's speed that it has had, once its pieces were long enough to tell.
  double least_share = 1;
  bool well_measured = false;

  bool started() const { return last_size > 0; }
};

class Adaptive : public Policy {
 public:
  Adaptive(const Job& job, const Plan& plan)
      : job_(job),
        unplanned_(plan.probes == plan.team),
        members_(job.devices.size()),
        left_(job.slabs) {
    Seconds overhead = job.handoff;
    for (std::size_t d = 0; d < members_.size(); ++d) {
      if (has(plan.team, d)) overhead = std::max(overhead, job.devices[d].piece);
    }
    is_short_ = plan.probes == 0 && plan.estimate < 3 * kEfficient * overhead;
    const bool homes = (job.data_stays || is_short_) && !unplanned_;
    if (!homes) front_.span = {0, job.slabs};
    const auto slabs = static_cast<double>(job.slabs);
    Slabs given = 0;
    Lot home{.span = {}, .descending = true};
    for (std::size_t d = 0; d < members_.size(); ++d) {
      if (!has(plan.team, d)) continue;
      Member& member = members_[d];
      member.on_probation = has(plan.probes, d);
      member.counted = !job.devices[d].late;
      if (member.on_probation) continue;
      member.drag = plan.paces[d].rate / steady_pace(job.devices[d], job.slabs).rate;
      if (!homes) continue;
      given += plan.shares[d];
      const double end =
          given == job.slabs
              ? slabs
              : std::round(slabs * job.profile.place(static_cast<double>(given) / slabs));
      member.home = home = {{home.span.end, static_cast<Slabs>(end)}, !home.descending};
      // Shares are of the kernel's work, and transfers do not follow that where it is uneven.
      const double weight = home.span.empty() ? 1 : job.profile.weight(home.span, job.slabs);
      is_short_ &= std::abs(weight - 1) < 0.1;
    }
  }

  bool gives_pieces() const override { return true; }

  Span next(std::size_t device, Seconds now) override {
    Member& member = members_[device];
    if (left_ == 0 || has_enough(device)) return {};
    member.counted = true;
    const auto [owner, lot] = lot_for(device);
    // The plan rests on whole launches, which show more than the model does: bytes that another
    // device had the last time are slow to read.
    const bool keeps_plan = is_short_ && owner == &member.home;
    if (is_short_ && !keeps_plan && !member.flying.empty()) return {};
    const Slabs size = keeps_plan            ? lot.span.size()
                       : member.on_probation ? first_size(device, now)
                                             : size_for(device, lot, now);
    if (size == 0) {
      member.counted = false;
      return {};
    }
    const Span span = lot.part(std::min(size, pipeline_piece(job_.devices[device], job_.slabs)));
    (lot.descending ? owner->span.end : owner->span.begin) = lot.descending ? span.begin : span.end;
    member.flying.push_back({span, now});
    member.last_size = span.size();
    left_ -= span.size();
    return span;
  }

  void finished(std::size_t device, Slabs slabs, const PieceTiming& timing) override {
    Member& member = members_[device];
    DeviceCost& cost = job_.devices[device];
    const auto [span, issued] = member.flying.front();
    member.flying.pop_front();
    const auto size = static_cast<double>(slabs);
    const double weight = job_.profile.weight(span, job_.slabs);
    // A short piece shows mostly its overhead, and does not replace what was known before.
    if (member.on_probation || member.recent_kernel.below > 0 || timing.kernel > 2 * cost.piece) {
      cost.compute = member.recent_kernel.add(std::max(timing.kernel, 1e-9),
                                              std::max(size, cost.width) * weight);
    }

    // Behind another piece, the time between their ends is the pace. From idle, the piece also
    // paid for the latency and for every stage in full.
    const Seconds modelled =
        std::max(pace(device, weight).rate / member.drag * size, timing.kernel);
    Seconds time = timing.finish - std::max(issued, member.last_finish) - timing.compile;
    if (issued >= member.last_finish) {
      time -= cost.latency +
              std::max(timing.kernel + (cost.upload + cost.download) * size - modelled, 0.0);
    }
    if (modelled > 2 * cost.latency) {
      member.well_measured = true;
      // The first piece pays for whatever is done once. Ends that are noticed together look free.
      if (member.finished == 0) member.recent_drag.add(member.drag * modelled, modelled);
      if (member.finished > 0)
        member.drag = member.recent_drag.add(std::max(time, modelled / 4), modelled);
    }
    member.on_probation = false;
    member.last_finish = timing.finish;
    ++member.finished;
  }

 private:
  /// A measured device's pace where the work has this weight.
  Pace pace(std::size_t device, double weight) const {
    DeviceCost cost = job_.devices[device];
    cost.compute *= weight;
    Pace result = steady_pace(cost, job_.slabs);
    result.rate *= members_[device].drag;
    return result;
  }

  Seconds duration(std::size_t device, Span span) const {
    const Pace own = pace(device, job_.profile.weight(span, job_.slabs));
    return own.time(static_cast<double>(span.size())) - own.fixed;
  }

  double weight_left() const {
    double work =
        static_cast<double>(front_.span.size()) * job_.profile.weight(front_.span, job_.slabs);
    for (const Member& member : members_) {
      work += static_cast<double>(member.home.span.size()) *
              job_.profile.weight(member.home.span, job_.slabs);
    }
    return work / static_cast<double>(left_);
  }

  /// Whether a device should finish something before it is given more: a second piece in flight
  /// hides latency and transfers, but is decided on older news.
  bool has_enough(std::size_t device) const {
    const Member& member = members_[device];
    if (member.flying.empty()) return false;
    if (member.on_probation) return true;
    const DeviceCost& cost = job_.devices[device];
    const Span last = member.flying.back().span;
    const Seconds moving =
        static_cast<double>(last.size()) * (cost.upload + cost.download + cost.move);
    if (moving == 0 && member.flying.size() >= 2) return true;
    return (cost.latency + moving) * 100 <
           duration(device, last) * static_cast<double>(member.flying.size());
  }

  /// The pace of every measured device that can be counted on, from `now`.
  PerDevice<Pace> outlook(Seconds now) const {
    const double weight = weight_left();
    PerDevice<Pace> paces(members_.size());
    for (std::size_t d = 0; d < members_.size(); ++d) {
      const Member& member = members_[d];
      if (!member.counted || member.on_probation) continue;
      const DeviceCost& cost = job_.devices[d];
      Pace& own = paces[d] = pace(d, weight);
      own.held = static_cast<double>(member.home.span.size());
      own.move = front_.span.empty() ? cost.move : 0;
      Seconds free =
          member.finished > 0 ? member.last_finish : cost.busy + cost.setup + cost.move_setup;
      for (const Flying& piece : member.flying) {
        const Seconds start = std::max(free, piece.issued + cost.latency);
        free = start + duration(d, piece.span);
        // An overdue piece shows that the device is slower than was thought.
        if (free + cost.latency < now && &piece == &member.flying.front()) {
          if (member.finished > 0) own.rate *= (now - start) / (free + cost.latency - start);
          free = now + (now - free) / 2;
        }
      }
      own.fixed = std::max(free - now, 0.0) + (member.flying.empty() ? cost.latency : cost.piece);
    }
    return paces;
  }

  Slabs size_for(std::size_t device, const Lot& lot, Seconds now) {
    Member& member = members_[device];
    const DeviceCost& cost = job_.devices[device];
    const auto left = static_cast<double>(left_);
    PerDevice<Pace> paces = outlook(now);
    const Pace own = paces[device];
    const double fair = std::min(own.slabs_by(finish_together(paces, left)), left);
    double speed = 0;
    for (const Pace& other : paces) speed += other.takes_part() ? 1 / other.rate : 0;
    const double share = 1 / own.rate / speed;
    paces[device] = {};
    const Seconds without = finish_together(paces, left);
    if (share < (unplanned_ ? 3 : 1) * job_.among_many(kLeastShare) && member.well_measured &&
        member.home.span.empty())
      return 0;

    // The less a device adds, the more a misjudged piece of its would delay the others.
    double size = fair * (0.15 + 0.3 * share);
    if (member.well_measured) member.least_share = std::min(member.least_share, share);
    if (unplanned_)
      size = std::min(size,
                      std::min(member.least_share, share) * static_cast<double>(job_.slabs) / 32);
    if (member.finished == 0) size /= 2;
    if (member.started()) size = std::min(size, 4.0 * static_cast<double>(member.last_size));
    const double efficient =
        std::max((share > 0.25 ? 4 : 1) * cost.width, kEfficient * cost.piece / own.rate);
    size =
        std::max(size, unplanned_ ? std::min(efficient, 8.0 * static_cast<double>(member.last_size))
                                  : efficient);
    if (size > 0.7 * fair) size = fair;

    // So far that is a time, in slabs of the mean weight. The slabs at hand may differ.
    const Seconds time = std::max(size * own.rate, own.least);
    const auto whole = [&](double slabs) {
      return static_cast<Slabs>(std::clamp(std::round(std::max(slabs, cost.width)), 1.0, left));
    };
    for (int step = 0; step < 3; ++step) {
      const Span span = lot.part(whole(size));
      const double scale = time / duration(device, span);
      size = static_cast<double>(span.size()) * (step == 0 ? scale : std::min(scale, 1.0));
    }
    // What is left of a home is not worth cutting again.
    const auto home = static_cast<double>(member.home.span.size());
    if (home > 0 && home < 2 * efficient && fair > home / 2) size = home;
    const Span span = lot.part(whole(size));
    const Seconds moving = home > 0 ? 0 : own.move * static_cast<double>(span.size());
    const Seconds slack = span.size() <= whole(0) ? 0 : time;
    return own.fixed + moving + duration(device, span) <= std::max(without, slack) ? span.size()
                                                                                   : 0;
  }

  /// The size of a piece that measures a device without much risk to the launch.
  Slabs first_size(std::size_t device, Seconds now) const {
    const DeviceCost& cost = job_.devices[device];
    const auto left = static_cast<double>(left_);
    const double least = std::clamp(std::floor(cost.width), 1.0, left);
    // Only a piece that outlasts its overhead can show that the last figure was too slow.
    const double telling = cost.known() ? kEfficient * cost.piece / cost.compute : 0;
    const double wanted =
        std::clamp(std::max(static_cast<double>(job_.slabs) / 2048, telling), least, left);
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

  /// Where a device's next piece comes from, and from which end: its home, the front, or the far
  /// end of the home that would otherwise be finished last.
  std::pair<Lot*, Lot> lot_for(std::size_t device) {
    Lot& home = members_[device].home;
    if (!home.span.empty()) return {&home, home};
    if (!front_.span.empty()) return {&front_, front_};
    Lot* behind = nullptr;
    Seconds longest = -1;
    for (std::size_t d = 0; d < members_.size(); ++d) {
      const Seconds time = members_[d].home.span.empty() ? -1 : duration(d, members_[d].home.span);
      if (time > longest) behind = &members_[d].home;
      longest = std::max(longest, time);
    }
    return {behind, {behind->span, !behind->descending}};
  }

  Job job_;
  /// Whether no device had been measured when the launch began.
  bool unplanned_;
  /// Whether the work is even, and too short for more pieces to make up for their overhead.
  bool is_short_ = false;
  std::vector<Member> members_;
  Lot front_;
  Slabs left_;
};

}  // namespace

std::unique_ptr<Policy> make_adaptive(const Job& job, const Plan& plan) {
  return std::make_unique<Adaptive>(job, plan);
}

}  // namespace yoke::scheduler
