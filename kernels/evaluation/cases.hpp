#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>

namespace yoke::kernels {

/// Walks through every sequence of choices that a deterministic computation can make, by running it
/// once for each. Code that meets an alternative thus asks which way to go, and handles just that.
class Cases {
 public:
  /// Which of `count` ways this run takes. Once it has answered nothing it keeps doing so, which
  /// keeps later runs in step; the caller must then cover all ways at once.
  std::optional<unsigned> choose(unsigned count, bool may_grow) {
    if (next_ == choices_.size()) {
      if (!may_grow || breadth_ >= kMaxBreadth) return std::nullopt;
      choices_.push_back({0, count});
    }
    breadth_ *= count;
    return choices_[next_++].taken;
  }

  bool branched() const { return !choices_.empty(); }

  /// Prepares the next run, if there is one.
  bool advance() {
    while (!choices_.empty() && ++choices_.back().taken == choices_.back().count) {
      choices_.pop_back();
    }
    next_ = 0;
    breadth_ = 1;
    return !choices_.empty();
  }

 private:
  static constexpr unsigned kMaxBreadth = 256;

  struct Choice {
    unsigned taken;
    unsigned count;
  };

  boost::container::small_vector<Choice, 8> choices_;
  std::size_t next_ = 0;
  unsigned breadth_ = 1;
};

}  // namespace yoke::kernels
