#include "scheduler/policy.hpp"

#include <bit>
#include <charconv>
#include <cmath>
#include <ranges>
#include <stdexcept>

#include "scheduler/planner.hpp"

namespace yoke::scheduler {
namespace {

using Kind = PolicyChoice::Kind;

template <class Number>
bool read_number(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

std::vector<double> parse_shares(std::string_view list) {
  std::vector<double> shares;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    double& share = shares.emplace_back();
    if (!read_number(list.substr(start, end - start), share) || !(share >= 0 && share < 1e18)) {
      throw std::invalid_argument("shares are numbers, none negative, as in shares:1,3");
    }
    start = end + 1;
  }
  if (std::ranges::max(shares) == 0) throw std::invalid_argument("some share must be above 0");
  return shares;
}

}  // namespace

PolicyChoice PolicyChoice::parse(std::string_view text) {
  PolicyChoice choice{.text = std::string(text)};
  if (text == "even") {
    choice.kind = Kind::even;
  } else if (text == "guided") {
    choice.kind = Kind::guided;
  } else if (text.starts_with("shares:")) {
    choice.kind = Kind::shares;
    choice.shares = parse_shares(text.substr(text.find(':') + 1));
  } else if (text.starts_with("chunks:")) {
    choice.kind = Kind::chunks;
    if (!read_number(text.substr(text.find(':') + 1), choice.chunks) || choice.chunks == 0) {
      throw std::invalid_argument("the number of chunks is a whole number from 1, as in chunks:16");
    }
  } else if (text != "adaptive") {
    throw std::invalid_argument("the policies are adaptive, even, shares:1,3, chunks:N and guided");
  }
  return choice;
}

Plan plan_fixed(const PolicyChoice& choice, const Job& job, Team selected) {
  PerDevice<double> weights;
  PerDevice<double> equal;
  std::size_t place = 0;
  for (std::size_t d = 0; d < job.devices.size(); ++d) {
    const double share =
        choice.kind == Kind::shares && has(selected, d) ? choice.shares[place++] : 1;
    equal.push_back(job.devices[d].usable ? 1 : 0);
    weights.push_back(share * equal.back());
  }
  if (std::ranges::max(weights) == 0) weights = equal;
  if (job.slabs == 1) return plan_alone(job, std::ranges::max_element(weights) - weights.begin());

  Plan plan{.shares = apportion(weights, job.slabs)};
  const bool first_come = choice.kind == Kind::chunks || choice.kind == Kind::guided;
  for (std::size_t d = 0; d < weights.size(); ++d) {
    if (first_come ? weights[d] > 0 : plan.shares[d] > 0) plan.team |= only(d);
  }
  return std::has_single_bit(plan.team) ? plan_alone(job, std::countr_zero(plan.team)) : plan;
}

std::unique_ptr<Policy> make_policy(const PolicyChoice& choice, const Job& job, const Plan& plan) {
  const bool alone = std::has_single_bit(plan.team);
  if (!alone && (choice.kind == Kind::chunks || choice.kind == Kind::guided)) {
    return make_first_come(job.slabs, std::min(choice.chunks, PolicyChoice::kMostChunks),
                           plan.team);
  }
  if (choice.kind == Kind::adaptive && !alone) {
    return make_adaptive(job, plan);
  }
  PerDevice<std::vector<Span>> spans;
  Slabs begin = 0;
  for (const Slabs share : plan.shares) {
    spans.push_back({{begin, begin + share}});
    begin += share;
  }
  return make_assigned(std::move(spans), plan.in_one_piece);
}

}  // namespace yoke::scheduler
