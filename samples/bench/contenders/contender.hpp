#pragma once

#include <string>

#include "samples/support/stopwatch.hpp"

namespace samples::bench {

/// One way to run a job, with its memory allocated and its kernel built.
class Contender {
 public:
  Contender() = default;
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  /// Puts the job's first contents back.
  virtual void reset() = 0;
  /// Whether the result of the one run since reset() is right.
  virtual bool verify() = 0;
  /// Whether it needs several runs to reach its speed, and may then run differently.
  virtual bool learns() const { return false; }
  /// What else a reader should know, such as the shares of the last run.
  virtual std::string note() const { return {}; }

  double timed_run() {
    forget_inputs();
    return seconds_of([this] { run(); });
  }

 private:
  /// Drops the devices' copies of what a host-to-host run has to send.
  virtual void forget_inputs() {}
  virtual void run() = 0;
};

}  // namespace samples::bench
