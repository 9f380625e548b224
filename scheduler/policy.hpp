// A policy hands out the slabs of one launch to the devices that ask for work.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/plan.hpp"

namespace yoke::scheduler {

struct PieceTiming {
  /// When the piece was over, from the start of the launch.
  Seconds finish = 0;
  /// The kernel's time by the device's clock.
  Seconds kernel = 0;
  /// Time that the driver may have spent compiling before it ran the piece.
  Seconds compile = 0;
};

class Policy {
 public:
  virtual ~Policy() = default;

  /// More slabs for `device`, or none for now; it asks again whenever any piece is over.
  virtual Span next(std::size_t device, Seconds now) = 0;
  /// A device's pieces finish in the order in which they were given.
  virtual void finished(std::size_t /*device*/, Slabs /*slabs*/, const PieceTiming& /*timing*/) {}
  /// Whether what next() gives is one piece, rather than a share to be cut up for the pipeline.
  virtual bool gives_pieces() const { return false; }
};

/// A policy as the user names it.
struct PolicyChoice {
  enum class Kind { adaptive, even, shares, chunks, guided };

  /// More chunks than this balance no better, and scatter the data over the devices.
  static constexpr Slabs kMostChunks = 4096;

  Kind kind = Kind::adaptive;
  std::vector<double> shares{};
  Slabs chunks = 0;
  std::string text = "adaptive";

  /// Throws std::invalid_argument, with a message for the user.
  static PolicyChoice parse(std::string_view text);
};

/// The plan of any policy but the adaptive one. `selected` are the devices that shares count.
Plan plan_fixed(const PolicyChoice& choice, const Job& job, Team selected);

std::unique_ptr<Policy> make_policy(const PolicyChoice& choice, const Job& job, const Plan& plan);

/// Each device does its own spans, which are cut up for the pipeline unless `as_pieces`.
std::unique_ptr<Policy> make_assigned(PerDevice<std::vector<Span>> spans, bool as_pieces = false);
/// First come, first served: `chunks` equal pieces, or if that is 0, ever smaller ones.
std::unique_ptr<Policy> make_first_come(Slabs slabs, Slabs chunks, Team team);
std::unique_ptr<Policy> make_adaptive(const Job& job, const Plan& plan);

}  // namespace yoke::scheduler
