// What a team's launches take, judged from those that it ran in a row.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "scheduler/job.hpp"

namespace yoke::scheduler {

/// The first launches after a change of team find caches cold and threads asleep, and any launch
/// may be disturbed. Believing each one would cause the next change, and so on for ever.
struct Stint {
  /// Whether cold starts and disturbances are large beside its launches.
  bool is_short = false;
  /// Its cold launches, and whether those are over.
  unsigned cold = 0;
  bool warm = false;
  /// The latest times that were seen, per work-item. Of the cold ones only the least is kept.
  std::vector<Seconds> times;

  bool warming() const { return !warm && !times.empty(); }

  void add(Seconds duration, double items) {
    const Seconds time = duration / items;
    if (times.empty()) times = {time};
    if (warm) {
      times.push_back(time);
      if (times.size() > (is_short ? 7 : 3)) times.erase(times.begin());
      return;
    }
    const bool level = time > 0.95 * times[0] && time < 1.25 * times[0];
    times[0] = std::min(times[0], time);
    is_short = times[0] * items < 5e-3;
    ++cold;
    warm = cold >= (!is_short ? 3 : level ? 4 : 6);
  }

  /// A launch whose time was not seen has had its chance too, or the team would be tried for ever.
  void add_unseen() {
    if (warming()) warm = ++cold >= 4;
  }

  /// Needs a time. Noise only adds to one, so it takes several slow launches to raise this.
  Seconds typical() const {
    boost::container::small_vector<Seconds, 8> sorted(times.begin(), times.end());
    std::ranges::sort(sorted, std::greater());
    return sorted[std::min<std::size_t>(is_short ? 4 : 1, sorted.size() - 1)];
  }
};

}  // namespace yoke::scheduler
