#include "runtime/execution/check.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/execution/launch.hpp"

namespace yoke::core {
namespace {

/// Calls `function` with the two numbers at `a` and `b`, as the parameter's type has them.
template <class Function>
auto with_numbers(const kernels::Parameter& parameter, const std::byte* a, const std::byte* b,
                  Function function) {
  const auto as = [&](auto x) {
    auto y = x;
    std::memcpy(&x, a, sizeof x);
    std::memcpy(&y, b, sizeof y);
    return function(+x, +y);
  };
  const bool floating = parameter.number == kernels::NumberKind::floating;
  const bool is_signed = parameter.number == kernels::NumberKind::signed_integer;
  switch (parameter.number_bytes) {
    case 8:
      return floating ? as(0.0) : is_signed ? as(std::int64_t{}) : as(std::uint64_t{});
    case 4:
      return floating ? as(0.0F) : is_signed ? as(std::int32_t{}) : as(std::uint32_t{});
    case 2:
      return is_signed ? as(std::int16_t{}) : as(std::uint16_t{});
    default:
      return is_signed ? as(std::int8_t{}) : as(std::uint8_t{});
  }
}

/// Devices round differently, so floating-point numbers need only be close.
template <class T>
bool agree(T split, T whole) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(split) && std::isnan(whole)) return true;
    if (std::isfinite(whole) && std::abs(split - whole) <= 1e-4 * std::abs(whole) + 1e-6)
      return true;
  }
  return split == whole;
}

}  // namespace

Check::Check(const Request& request) : request_(request) {
  Core& core = request.core;
  // A native body is checked against the kernel too.
  auto choice = std::make_shared<KernelChoice>(*request.choice);
  choice->native = nullptr;
  Request reference{core, std::move(choice), request.call, nullptr};
  reference.call.reductions.clear();
  for (Call::Memory& memory : reference.call.memories) {
    Allocation& original = *memory.allocation;
    const Region all(0, original.size());
    auto copy = std::make_shared<Allocation>(
        core.memories, original.size(),
        original.image() ? std::optional(*original.image()) : std::nullopt);
    original.read_into(copy->data(), 0,
                       original.with_state([&](const scheduler::Ownership& ownership, auto&) {
                         return ownership.anywhere();
                       }));
    copy->wrote(kHost, all);
    memory = {copy, true};
    copies_.push_back(std::move(copy));
  }
  // The declarations are among the things to be checked, so the reference does without them.
  reference.shape = Shape::of(*request.choice, request.shape->grid(), reference.call, {});
  const auto launch = std::make_shared<Launch>(std::move(reference), Launch::Purpose::reference);
  core.graph.submit(launch, {});
  core.graph.wait(*launch);
  core.graph.observed(*launch, launch->error());
  if (launch->error()) std::rethrow_exception(launch->error());
}

void Check::compare_argument(std::size_t index) const {
  const kernels::Parameter& parameter = request_.kernel().parameters()[index];
  const Call::Argument& argument = request_.call.arguments[index];
  Allocation& allocation = request_.allocation(argument.memory);
  const HostMemory result(allocation.size());
  const Region held = allocation.with_state([&](const scheduler::Ownership& ownership, auto&) {
    return ownership.anywhere().clipped(argument.offset, argument.offset + argument.size);
  });
  allocation.read_into(result.data(), 0, held);
  const Bytes step = std::max<Bytes>(parameter.number_bytes, 1);
  for (Bytes at = 0; at + step <= argument.size; at += step) {
    const std::byte* split = result.data() + argument.offset + at;
    const std::byte* whole = copies_[argument.memory]->data() + argument.offset + at;
    if (with_numbers(parameter, split, whole, [](auto a, auto b) { return agree(a, b); })) continue;
    if (!held.intersects({argument.offset + at, argument.offset + at + step})) continue;
    throw CheckError(with_numbers(parameter, split, whole, [&](auto a, auto b) {
      return fmt::format(
          "{}: {}[{}] (byte {}) is {} when the launch is split, but {} when it runs whole",
          request_.kernel().name(), parameter.name, at / std::max<Bytes>(parameter.bytes, 1), at, a,
          b);
    }));
  }
}

void Check::compare() const {
  for (std::size_t i = 0; i < request_.call.arguments.size(); ++i) {
    if (request_.kernel().parameters()[i].written &&
        request_.call.arguments[i].memory != Call::Argument::kNoMemory)
      compare_argument(i);
  }
}

}  // namespace yoke::core
