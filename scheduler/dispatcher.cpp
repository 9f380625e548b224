#include "scheduler/dispatcher.hpp"

namespace yoke::scheduler {

Dispatcher::Dispatcher(const Job& job, std::unique_ptr<Policy> policy)
    : job_(job),
      policy_(std::move(policy)),
      undealt_(job.slabs),
      hands_(job.devices.size()),
      usage_(job.devices.size()),
      undone_(0, static_cast<Bytes>(job.slabs)) {}

Span Dispatcher::next(std::size_t device, Seconds now) {
  Hand& hand = hands_[device];
  if (halted_ || hand.flying >= kDepth) return {};
  if (hand.allotted.empty()) {
    hand.allotted = policy_->next(device, now);
    if (hand.allotted.empty()) return {};
    hand.piece_size = policy_->gives_pieces()
                          ? std::min(hand.allotted.size(), job_.devices[device].largest_piece)
                          : pipeline_piece(job_.devices[device], hand.allotted.size());
  }
  const Slabs begin = hand.allotted.begin;
  hand.allotted.begin += std::min(hand.piece_size, hand.allotted.size());
  undealt_ -= hand.allotted.begin - begin;
  ++hand.flying;
  ++flying_;
  return {begin, hand.allotted.begin};
}

void Dispatcher::finished(std::size_t device, Span piece, const PieceTiming& timing) {
  --hands_[device].flying;
  --flying_;
  undone_ -= Region(static_cast<Bytes>(piece.begin), static_cast<Bytes>(piece.end));
  usage_[device].pieces.push_back({piece, timing.kernel});
  usage_[device].finish = timing.finish;
  if (!halted_) policy_->finished(device, piece.size(), timing);
}

void Dispatcher::failed(std::size_t device) {
  --hands_[device].flying;
  --flying_;
  halt();
}

void Dispatcher::forfeit(Span piece) {
  undone_ |= Region(static_cast<Bytes>(piece.begin), static_cast<Bytes>(piece.end));
}

void Dispatcher::reassign(std::size_t device) {
  PerDevice<std::vector<Span>> spans(hands_.size());
  for (const Rect& run : undone_.rects()) {
    for (Bytes row = 0; row < run.rows; ++row) {
      const auto begin = static_cast<Slabs>(run.offset + row * run.pitch);
      spans[device].push_back({begin, begin + static_cast<Slabs>(run.width)});
    }
  }
  policy_ = make_assigned(std::move(spans));
  std::ranges::fill(hands_, Hand());
  undealt_ = static_cast<Slabs>(undone_.bytes());
  halted_ = false;
}

}  // namespace yoke::scheduler
