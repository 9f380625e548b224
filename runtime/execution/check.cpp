#include "runtime/execution/check.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/execution/launch.hpp"

namespace yoke::core {
namespace {

template <class T>
T load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

float load_half(const std::byte* at) {
  const auto bits = load<std::uint16_t>(at);
  const int exponent = bits >> 10 & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  const float size =
      exponent == 31 ? (fraction == 0 ? INFINITY : NAN)
                     : std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

/// The bytes that are compared at a time: one number, or a word of a struct.
Bytes step_of(const kernels::Parameter& parameter) {
  if (parameter.number != kernels::NumberKind::other) return std::max(parameter.number_bytes, 1U);
  return parameter.bytes > 0 && parameter.bytes % 4 == 0 ? 4 : 1;
}

/// Calls `function` with the two numbers at `a` and `b`, as the parameter's type has them.
template <class Function>
auto with_numbers(const kernels::Parameter& parameter, const std::byte* a, const std::byte* b,
                  Function function) {
  const auto as = [&]<class T>(T) { return function(+load<T>(a), +load<T>(b)); };
  const bool floating = parameter.number == kernels::NumberKind::floating;
  const bool is_signed = parameter.number == kernels::NumberKind::signed_integer;
  switch (step_of(parameter)) {
    case 8:
      return floating ? as(0.0) : is_signed ? as(std::int64_t{}) : as(std::uint64_t{});
    case 4:
      return floating ? as(0.0F) : is_signed ? as(std::int32_t{}) : as(std::uint32_t{});
    case 2:
      if (floating) return function(load_half(a), load_half(b));
      return is_signed ? as(std::int16_t{}) : as(std::uint16_t{});
    default:
      return is_signed ? as(std::int8_t{}) : as(std::uint8_t{});
  }
}

/// Devices round differently, so floating-point numbers need only be close.
template <class T>
bool agree(T split, T whole, double tolerance) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(split) && std::isnan(whole)) return true;
    if (std::isfinite(whole) && std::abs(split - whole) <= tolerance * (std::abs(whole) + 0.01))
      return true;
  }
  return split == whole;
}

/// A struct's fields are not known. Small integers, which would pass for zeros, have to be equal.
template <class T>
bool may_be_rounding(const std::byte* split, const std::byte* whole) {
  const T a = load<T>(split), b = load<T>(whole);
  return std::isnormal(a) && std::isnormal(b) && std::abs(a - b) <= 1e-4 * std::abs(b);
}

/// Compares the step at `at` of two copies of an argument.
bool agree_at(const kernels::Parameter& parameter, const std::byte* split, const std::byte* whole,
              Bytes at, Bytes size) {
  const Bytes step = step_of(parameter);
  if (with_numbers(parameter, split + at, whole + at,
                   [&](auto a, auto b) { return agree(a, b, step == 2 ? 2e-3 : 1e-4); }))
    return true;
  if (parameter.number != kernels::NumberKind::other || step != 4) return false;
  const Bytes pair = at / 8 * 8;
  return may_be_rounding<float>(split + at, whole + at) ||
         (parameter.alignment >= 8 && pair + 8 <= size &&
          may_be_rounding<double>(split + pair, whole + pair));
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
    copy_region(core.threads, before_.emplace_back(original.size()).data(), copy->data(), all);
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
  const std::byte* split = result.data() + argument.offset;
  const std::byte* whole = copies_[argument.memory]->data() + argument.offset;
  const std::byte* before = before_[argument.memory].data() + argument.offset;
  const Bytes step = step_of(parameter);
  for (Bytes at = 0; at + step <= argument.size; at += step) {
    if (agree_at(parameter, split, whole, at, argument.size)) continue;
    const Region bytes(argument.offset + at, argument.offset + at + step);
    // Other launches may be writing what neither run of this one does.
    const bool written = request_.use(argument.memory).whole.write.intersects(bytes) ||
                         std::memcmp(whole + at, before + at, step) != 0;
    if (!written || !held.contains(bytes)) continue;
    throw CheckError(with_numbers(parameter, split + at, whole + at, [&](auto a, auto b) {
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
