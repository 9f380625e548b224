// What happened in a launch, and the report that is made of that when someone asks.
#pragma once

#include "runtime/execution/request.hpp"

namespace yoke::core {

struct Record {
  struct Tally {
    boost::container::small_vector<scheduler::Box, 1> pieces;
    Bytes bytes_in = 0;
    Bytes bytes_out = 0;
    Seconds kernel = 0;
    Seconds compile = 0;
    /// Time with a piece in flight, and when the last one was over.
    Seconds busy = 0;
    Seconds finish = 0;
  };

  scheduler::Plan::Why why = scheduler::Plan::Why::asked;
  Seconds duration = 0;
  /// For a launch whose kernel was not timed.
  Seconds expected_kernel = 0;
  /// Whether some of the caller's memory was not page-locked.
  bool unlocked = false;
  /// By device.
  boost::container::small_vector<Tally, 2> tallies;
  /// Why devices sat out, beyond the shape's objections, or how they failed.
  std::vector<std::pair<std::size_t, std::string>> notes;

  void add_fetched(const Fetched& fetched) {
    for (std::size_t d = 0; d < fetched.size(); ++d) tallies[d].bytes_out += fetched[d];
  }
};

Report make_report(const Request& request, const Record& record);

}  // namespace yoke::core
