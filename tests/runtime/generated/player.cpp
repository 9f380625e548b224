#include "tests/runtime/generated/player.hpp"

#include <fmt/core.h>

#include <cstring>
#include <deque>

namespace generated {
namespace {

using Bytes = std::span<std::byte>;
using Buffer = yoke::Buffer<std::byte>;

void randomise(Dice& dice, Bytes bytes) {
  for (std::size_t i = 0; i < bytes.size(); i += 8) {
    const std::uint64_t bits = dice.bits();
    std::memcpy(&bytes[i], &bits, std::min<std::size_t>(8, bytes.size() - i));
  }
}

/// One allocation, as the oracle has it and as Yoke does.
struct Memory {
  Memory(const Allocation& allocation, yoke::Runtime& runtime, Dice& dice)
      : expected(allocation.bytes) {
    using Kind = Allocation::Kind;
    if (allocation.kind != Kind::untouched_buffer) randomise(dice, expected);
    if (allocation.kind == Kind::vector || allocation.kind == Kind::pinned_vector) {
      vector = expected;
      if (allocation.kind == Kind::pinned_vector) pin = runtime.pin(vector);
    } else {
      buffer = runtime.buffer<std::byte>(allocation.bytes);
      if (allocation.kind == Kind::buffer) std::ranges::copy(expected, buffer->write().begin());
    }
  }

  std::vector<std::byte> expected;
  std::vector<std::byte> vector;
  yoke::Pin pin;
  std::optional<Buffer> buffer;
};

class Player {
 public:
  Player(const Sequence& sequence, yoke::Runtime& runtime, const yoke::Program& program,
         const Oracle& oracle, const Declaration& declaration)
      : program_(program), oracle_(oracle), declaration_(declaration), dice_(sequence.data_seed) {
    for (const Allocation& allocation : sequence.allocations)
      memories_.emplace_back(allocation, runtime, dice_);
  }

  void operator()(const LaunchStep& step) {
    const auto& [a, b, out, side] = step.places;
    // The inputs go to the oracle as copies, because it takes ranges with one start for one buffer.
    const std::vector<std::byte> a_copy(expected(a).begin(), expected(a).end()),
        b_copy(expected(b).begin(), expected(b).end());
    const auto& [a0, b0, out0, side0] = step.origins;
    oracle_.run(step.kernel->name, step.range(), a_copy, b_copy, expected(out), expected(side), a0,
                b0, out0, side0, step.shape.p, step.shape.q);
    launch(step);
  }

  void operator()(const HostStep& step) {
    const Bytes wanted = expected(step.place);
    const auto touch = [&](Bytes bytes) {
      if (step.kind != HostStep::Kind::write) compare(step.place, bytes);
      if (step.kind == HostStep::Kind::read) return;
      // A modification changes half, and must keep the other half.
      const Bytes changed =
          wanted.first(step.kind == HostStep::Kind::write ? wanted.size() : wanted.size() / 2);
      randomise(dice_, changed);
      std::ranges::copy(changed, bytes.begin());
    };
    const auto memory = actual(step.place);
    if (const Bytes* bytes = std::get_if<Bytes>(&memory)) {
      guards_.clear();
      touch(*bytes);
    } else if (const Buffer& buffer = std::get<Buffer>(memory); step.kind == HostStep::Kind::read) {
      const auto view = buffer.read();
      compare(step.place, view.span());
    } else {
      const auto view = step.kind == HostStep::Kind::write ? buffer.write() : buffer.modify();
      touch(view.span());
    }
  }

  Outcome finish() {
    for (int i = 0; i < std::ssize(memories_); ++i) {
      (*this)(HostStep{HostStep::Kind::read, {i, 0, memories_[i].expected.size()}});
    }
    for (const yoke::Event& event : events_) outcome_.reports.push_back(event.report());
    return outcome_;
  }

 private:
  Bytes expected(const Place& place) {
    return Bytes(memories_[place.allocation].expected).subspan(place.offset, place.bytes);
  }

  std::variant<Bytes, Buffer> actual(const Place& place) {
    Memory& memory = memories_[place.allocation];
    if (memory.buffer) return memory.buffer->slice(place.offset, place.bytes);
    return Bytes(memory.vector).subspan(place.offset, place.bytes);
  }

  /// Launches stay in flight until the host needs their bytes.
  void launch(const LaunchStep& step) {
    const yoke::Kernel kernel = program_.kernel(step.kernel->name).with_policy(step.policy);
    const auto submit = [&](const auto& a, const auto&... rest) {
      const auto& origins = step.origins;
      keep(kernel.launch(step.range(), a, rest..., origins[kA], origins[kB], origins[kOut],
                         origins[kSide], step.shape.p, step.shape.q));
    };
    std::visit(
        [&](const auto& a, const auto&... rest) {
          declaration_ ? submit(yoke::by_piece(a, declaration_), rest...) : submit(a, rest...);
        },
        actual(step.places[kA]), actual(step.places[kB]), actual(step.places[kOut]),
        actual(step.places[kSide]));
  }

  void keep(const yoke::Event& event) { events_.push_back(event); }
  void keep(yoke::Launch guard) { keep(guards_.emplace_back(std::move(guard)).event()); }

  void compare(const Place& place, std::span<const std::byte> bytes) {
    const auto [got, wanted] = std::ranges::mismatch(bytes, expected(place));
    if (got == bytes.end() || !outcome_.difference.empty()) return;
    outcome_.difference =
        fmt::format("after launch {}, byte {} of #{} is {:#04x} instead of {:#04x}", events_.size(),
                    place.offset + (got - bytes.begin()), place.allocation,
                    std::to_integer<int>(*got), std::to_integer<int>(*wanted));
  }

  const yoke::Program& program_;
  const Oracle& oracle_;
  const Declaration& declaration_;
  Dice dice_;
  std::deque<Memory> memories_;
  std::vector<yoke::Launch> guards_;
  std::vector<yoke::Event> events_;
  Outcome outcome_;
};

}  // namespace

Outcome play(const Sequence& sequence, yoke::Runtime& runtime, const yoke::Program& program,
             const Oracle& oracle, const Declaration& declaration) {
  Player player(sequence, runtime, program, oracle, declaration);
  for (const auto& step : sequence.steps) std::visit(player, step);
  return player.finish();
}

}  // namespace generated
