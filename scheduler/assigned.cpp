#include "scheduler/policy.hpp"

namespace yoke::scheduler {
namespace {

class Assigned : public Policy {
 public:
  Assigned(PerDevice<std::vector<Span>> spans, bool as_pieces)
      : spans_(std::move(spans)), as_pieces_(as_pieces) {}

  bool gives_pieces() const override { return as_pieces_; }

  Span next(std::size_t device, Seconds /*now*/) override {
    if (spans_[device].empty()) return {};
    const Span span = spans_[device].back();
    spans_[device].pop_back();
    return span;
  }

 private:
  PerDevice<std::vector<Span>> spans_;
  bool as_pieces_;
};

}  // namespace

std::unique_ptr<Policy> make_assigned(PerDevice<std::vector<Span>> spans, bool as_pieces) {
  return std::make_unique<Assigned>(std::move(spans), as_pieces);
}

}  // namespace yoke::scheduler
