#include "runtime/memory/merge.hpp"

#include <algorithm>
#include <cstring>

namespace yoke::core {
namespace {

using scheduler::Combine;
using scheduler::MergeRule;

struct Blocks {
  std::byte* result;
  const std::byte* snapshot;
  const std::byte* copy;
};

template <class T>
T load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

/// `operation(result, snapshot, copy)` gives the new element.
template <class T, class Operation>
void each(Blocks blocks, Bytes begin, Bytes end, Operation operation) {
  for (Bytes at = begin; at < end; at += sizeof(T)) {
    const T joined = operation(load<T>(blocks.result + at), load<T>(blocks.snapshot + at),
                               load<T>(blocks.copy + at));
    std::memcpy(blocks.result + at, &joined, sizeof joined);
  }
}

template <class T>
void merge_elements(Blocks blocks, Bytes begin, Bytes end, Combine combine) {
  using Signed = std::make_signed_t<T>;
  const auto with = [&](auto operation) { each<T>(blocks, begin, end, operation); };
  switch (combine) {
    case Combine::store:
      return with([](T result, T old, T copy) { return copy != old ? copy : result; });
    case Combine::add:
      return with([](T result, T old, T copy) { return T(result + copy - old); });
    case Combine::bit_xor:
      return with([](T result, T old, T copy) { return T(result ^ copy ^ old); });
    case Combine::bit_and:
      return with([](T result, T, T copy) { return T(result & copy); });
    case Combine::bit_or:
      return with([](T result, T, T copy) { return T(result | copy); });
    case Combine::min_unsigned:
      return with([](T result, T, T copy) { return std::min(result, copy); });
    case Combine::max_unsigned:
      return with([](T result, T, T copy) { return std::max(result, copy); });
    case Combine::min_signed:
      return with([](T result, T, T copy) { return T(std::min<Signed>(result, copy)); });
    case Combine::max_signed:
      return with([](T result, T, T copy) { return T(std::max<Signed>(result, copy)); });
  }
}

void merge_run(Blocks blocks, Bytes begin, Bytes end, const MergeRule& rule) {
  // Bytes that are no whole element of the rule were written by narrower stores, if at all.
  const Bytes first = std::min(begin + ((rule.origin - begin) & (rule.width - 1)), end);
  const Bytes last = first + (end - first) / rule.width * rule.width;
  merge_elements<std::uint8_t>(blocks, begin, first, Combine::store);
  merge_elements<std::uint8_t>(blocks, last, end, Combine::store);
  const auto merge_whole = rule.width == 8   ? merge_elements<std::uint64_t>
                           : rule.width == 4 ? merge_elements<std::uint32_t>
                           : rule.width == 2 ? merge_elements<std::uint16_t>
                                             : merge_elements<std::uint8_t>;
  merge_whole(blocks, first, last, rule.combine);
}

void merge_by_rule(Threads& threads, Blocks blocks, const Region& region, const MergeRule& rule) {
  constexpr Bytes kBlock = 128 << 10;
  for (const Rect& rect : region.rects()) {
    // A row is cut into blocks at the borders of elements, so one more may be needed.
    const Bytes per_row = rect.width / kBlock + 2;
    const Bytes grain = std::max<Bytes>(kBlock * per_row / rect.width, 2);
    threads.copy_loop(rect.rows * per_row, grain, [&](Bytes first, Bytes last) {
      for (Bytes i = first; i < last; ++i) {
        const Bytes row = rect.offset + i / per_row * rect.pitch;
        const Bytes begin = row - ((row - rule.origin) & (rule.width - 1)) + i % per_row * kBlock;
        const Bytes end = std::min(begin + kBlock, row + rect.width);
        if (begin < end) merge_run(blocks, std::max(begin, row), end, rule);
      }
    });
  }
}

}  // namespace

void merge(Threads& threads, std::byte* result, const std::byte* snapshot, const std::byte* copy,
           Region region, std::span<const MergeRule> rules) {
  const Blocks blocks{result, snapshot, copy};
  for (const MergeRule& rule : rules) {
    merge_by_rule(threads, blocks, region & rule.region, rule);
    region -= rule.region;
  }
  merge_by_rule(threads, blocks, region, {});
}

}  // namespace yoke::core
