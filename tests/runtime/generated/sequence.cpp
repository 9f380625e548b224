#include "tests/runtime/generated/sequence.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace generated {
namespace {

Shape random_shape(Dice& dice, int dimensions) {
  const Shape largest = largest_shape(dimensions);
  const bool has_offset = dice.one_in(3);
  Shape shape{.p = dice.between(1, largest.p), .q = dice.between(1, largest.q)};
  for (int d = 0; d < dimensions; ++d) {
    shape.groups[d] = dice.between(1, largest.groups[d]);
    shape.local[d] = dice.one_in(2) ? largest.local[d] : dice.between(1, largest.local[d]);
    shape.offset[d] = has_offset ? dice.between(0, largest.offset[d]) : 0;
  }
  return shape;
}

std::string random_policy(Dice& dice, int devices) {
  switch (dice.between(0, 9)) {
    case 0:
      return "adaptive";
    case 1:
      return "guided";
    case 2:
      return "even";
    case 3:
    case 4:
      return fmt::format("chunks:{}", dice.between(2, 12));
    default: {
      std::vector<int> shares(devices);
      for (int& share : shares) share = dice.between(0, 7);
      ++shares[dice.between(0, devices - 1)];
      return fmt::format("shares:{}", fmt::join(shares, ","));
    }
  }
}

HostStep random_host_step(Dice& dice, const Place& near) {
  const std::size_t skipped = dice.bits() % near.bytes;
  return {dice.among({HostStep::Kind::read, HostStep::Kind::write, HostStep::Kind::modify}),
          {near.allocation, near.offset + skipped, 1 + dice.bits() % (near.bytes - skipped)}};
}

std::string describe(const Place& place) {
  return fmt::format("#{}[{}, +{})", place.allocation, place.offset, place.bytes);
}

}  // namespace

yoke::NDRange LaunchStep::range() const {
  const auto sizes = [&](const std::array<int, 3>& values) {
    yoke::Sizes result(values[0], values[1], values[2]);
    result.count = kernel->dimensions;
    return result;
  };
  const int x = shape.size(0), y = shape.size(1), z = shape.size(2);
  const std::array<yoke::NDRange, 3> ranges{{{x}, {x, y}, {x, y, z}}};
  const yoke::NDRange range = ranges[kernel->dimensions - 1].offset(sizes(shape.offset));
  return has_local_size ? range.local(sizes(shape.local)) : range;
}

LaunchStep place_launch(Dice& dice, const Kernel& kernel, const Shape& shape, Sequence& sequence) {
  LaunchStep step{.kernel = &kernel, .shape = shape};
  const int first_allocation = dice.between(0, 3);
  for (int role = 0; role < kBufferCount; ++role) {
    const BufferUse& use = kernel.buffers[role];
    Bounds all{0, 0};
    for (const Expression& index : use.indices) {
      const Bounds bounds = index.bounds(shape);
      all = {std::min(all.low, bounds.low), std::max(all.high, bounds.high)};
    }
    // The slots of `out` are never negative, whatever their bounds say.
    step.origins[role] = role == kOut ? dice.between(0, 2) : static_cast<int>(-all.low);

    Place& place = step.places[role];
    place.allocation = dice.one_in(5) ? dice.between(0, 3) : (first_allocation + role) % 4;
    place.offset = dice.one_in(2) ? 0 : use.element_bytes * dice.between(0, 70);
    place.bytes = (step.origins[role] + all.high + 1) * use.element_bytes;
    for (int earlier = 0; role >= kOut && earlier < role; ++earlier) {
      const Place& other = step.places[earlier];
      if (other.allocation != place.allocation) continue;
      const std::size_t after =
          (other.end() + use.element_bytes - 1) / use.element_bytes * use.element_bytes;
      place.offset = std::max(place.offset, after);
    }
    std::size_t& bytes = sequence.allocations[place.allocation].bytes;
    bytes = std::max(bytes, place.end());
  }
  return step;
}

Sequence random_sequence(Dice& dice, const std::vector<Kernel>& kernels, int devices) {
  using Kind = Allocation::Kind;
  Sequence sequence{.data_seed = dice.bits()};
  const bool all_buffers = dice.one_in(2);
  for (Allocation& allocation : sequence.allocations) {
    allocation.kind =
        all_buffers ? dice.among({Kind::buffer, Kind::buffer, Kind::buffer, Kind::untouched_buffer})
                    : dice.among({Kind::vector, Kind::vector, Kind::pinned_vector, Kind::buffer});
  }
  LaunchStep step;
  for (int launches = dice.between(1, 6); launches > 0; --launches) {
    // Repeating a launch under other shares moves data that the devices already hold.
    if (!step.kernel || !dice.one_in(4)) {
      const Kernel& kernel = kernels[dice.bits() % kernels.size()];
      step = place_launch(dice, kernel, random_shape(dice, kernel.dimensions), sequence);
      step.has_local_size = kernel.sees_groups || dice.one_in(2);
    }
    step.policy = random_policy(dice, devices);
    sequence.steps.emplace_back(step);
    if (dice.one_in(3))
      sequence.steps.emplace_back(random_host_step(dice, dice.among(step.places)));
  }
  return sequence;
}

std::string describe(const Sequence& sequence) {
  constexpr std::array kMemories{"vector", "pinned vector", "Buffer", "untouched Buffer"};
  constexpr std::array kAccesses{"read", "write", "modify"};
  std::string text, sources = kPrelude;
  int number = 0;
  for (const Allocation& allocation : sequence.allocations) {
    text += fmt::format("#{}: {} of {} bytes\n", number++,
                        kMemories[static_cast<int>(allocation.kind)], allocation.bytes);
  }
  for (const auto& any : sequence.steps) {
    if (const auto* host = std::get_if<HostStep>(&any)) {
      text += fmt::format("host: {} {}\n", kAccesses[static_cast<int>(host->kind)],
                          describe(host->place));
      continue;
    }
    const auto& step = std::get<LaunchStep>(any);
    const Shape& shape = step.shape;
    text += fmt::format("{} under {}: groups {}, local {}{}, offset {};", step.kernel->name,
                        step.policy, fmt::join(shape.groups, "x"), fmt::join(shape.local, "x"),
                        step.has_local_size ? "" : " (not given)", fmt::join(shape.offset, ","));
    for (const Place& place : step.places) text += " " + describe(place);
    text += fmt::format(" {} {} {}\n", fmt::join(step.origins, " "), shape.p, shape.q);
    if (sources.find(step.kernel->source) == std::string::npos) sources += step.kernel->source;
  }
  return text + sources;
}

}  // namespace generated
