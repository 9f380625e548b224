#include "scheduler/policy.hpp"

namespace yoke::scheduler {
namespace {

class Assigned : public Policy {
 public:
  explicit Assigned(PerDevice<std::vector<Span>> spans) : spans_(std::move(spans)) {}

  Span next(std::size_t device, Seconds /*now*/) override {
    if (spans_[device].empty()) return {};
    const Span span = spans_[device].back();
    spans_[device].pop_back();
    return span;
  }

 private:
  PerDevice<std::vector<Span>> spans_;
};

}  // namespace

std::unique_ptr<Policy> make_assigned(PerDevice<std::vector<Span>> spans) {
  return std::make_unique<Assigned>(std::move(spans));
}

}  // namespace yoke::scheduler
