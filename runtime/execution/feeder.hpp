// The thread that gives one device its pieces.
#pragma once

#include <list>
#include <thread>

#include "runtime/support/signal.hpp"

namespace yoke::core {

/// A launch that runs in pieces.
class PieceSource {
 public:
  enum class Fed {
    /// A piece went to the device.
    piece,
    /// The device has enough of this launch for now, and later launches should not get ahead.
    full,
    /// Nothing for now, and later launches may have the device.
    nothing,
    /// The launch waits for device memory. Later ones that hold none yet must wait behind it.
    no_room,
    /// Nothing ever again.
    dismissed
  };

  virtual ~PieceSource() = default;
  virtual Fed feed(std::size_t device, bool may_take_memory) = 0;
};

class Feeder {
 public:
  explicit Feeder(std::size_t device) : device_(device), thread_([this] { serve(); }) {}
  ~Feeder() { stop(); }
  void stop();

  void post(std::shared_ptr<PieceSource> source, bool first);
  /// Something has changed that may let a launch give the device a piece.
  void wake();
  bool idle() const { return count_ == 0; }

 private:
  void serve();
  bool feed_once();

  std::size_t device_;
  /// Only the thread touches these.
  std::list<std::shared_ptr<PieceSource>> sources_;
  std::atomic<std::size_t> count_ = 0;

  /// Guards all below.
  std::mutex mutex_;
  Signal signal_;
  std::list<std::shared_ptr<PieceSource>> posted_first_, posted_last_;
  bool woken_ = false;
  bool stopping_ = false;
  std::jthread thread_;
};

}  // namespace yoke::core
