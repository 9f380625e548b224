#include "runtime/execution/copies.hpp"

#include <bit>

#include "runtime/support/errors.hpp"

namespace yoke::core {
namespace {

using detail::Mode;

/// Less than this is copied sooner than another thread, or a device, could be asked to.
constexpr Bytes kSmall = 128 << 10;

std::byte* start_of(const Block& block) {
  return (block.allocation ? block.allocation->data() : block.data) + block.offset;
}

Touch touch(const Block& block, const Extent& extent, Mode mode) {
  const Region region = block.region(extent);
  return {block.allocation,
          block.allocation ? region : region.shifted(reinterpret_cast<std::intptr_t>(block.data)),
          mode, false};
}

/// The device in whose own memory new contents for `allocation` should go, if any.
std::optional<std::size_t> destination(Core& core, const Allocation& allocation,
                                       const Region& region) {
  Place place = allocation.usual_place.load(std::memory_order_relaxed);
  if (place == Allocation::kNoPlace) {
    place = core.lead().slot;
    if (core.devices[place]->in_place()) return std::nullopt;
  }
  if (place == kHost || region.bytes() < kSmall || !region.solid() || allocation.image())
    return std::nullopt;
  return place;
}

/// Runs `action` with replicas of the allocations on the device. Returns false if there is no
/// room or the device fails, and the host's memory has to serve.
template <class Action>
bool on_device(Core& core, std::size_t device, const Lease::Request& request, Action action) {
  DeviceMemory& memory = core.memories.memory(device);
  const auto too_large = [&](const Allocation* allocation) {
    return allocation->size() > memory.largest();
  };
  if (core.devices[device]->broken() || std::ranges::any_of(request.replicas, too_large))
    return false;
  bool done = false;
  attempt([&] {
    if (const std::optional<Lease> lease = memory.try_lease(request, false)) {
      action(*core.devices[device]);
      done = true;
    }
  });
  return done;
}

void await_command(Core& core, const Device& device, const char* name, const Command& command) {
  device.await([&] { cl::wait(command.event); });
  core.trace.command(device.slot, Trace::Queue::compute, name, command);
}

bool copy_within_device(Core& core, const Block& to, const Block& from, Bytes bytes) {
  Allocation& source = *from.allocation;
  Allocation& target = *to.allocation;
  const Region region(from.offset, from.offset + bytes);
  if (source.image() || target.image() || source.missing(kHost, region) != region) return false;
  for (std::size_t d = 0; d < core.devices.size(); ++d) {
    if (!source.missing(d, region).empty()) continue;
    Lease::Request request{{&source}, {}};
    if (&target != &source) request.replicas.push_back(&target);
    return on_device(core, d, request, [&](const Device& device) {
      if (!source.missing(d, region).empty()) throw DeviceError("the source was evicted");
      Command command{{}, now(), bytes};
      YOKE_CL(clEnqueueCopyBuffer, device.prompt().get(), source.device_side(d).memory,
              target.device_side(d).memory, from.offset, to.offset, bytes, 0, nullptr,
              command.event.out());
      await_command(core, device, "copy", command);
      target.wrote(d, {to.offset, to.offset + bytes});
    });
  }
  return false;
}

bool copy_to_device(Core& core, const Block& to, const Block& from, const Region& region) {
  Allocation& target = *to.allocation;
  const std::optional<std::size_t> d = destination(core, target, region);
  if (!d || (from.allocation &&
             !from.allocation->missing(kHost, region.shifted(from.offset - to.offset)).empty()))
    return false;
  return on_device(core, *d, {{&target}, {}}, [&](const Device&) {
    const HostSide side = core.memories.side_of(start_of(from), to.offset, region.bytes(), *d);
    core.trace.transfers(*d, Trace::Queue::upload, "copy",
                         core.memories.link(*d).upload_now(target.device_side(*d), side, region));
    target.wrote(*d, region);
  });
}

void copy(Core& core, const Block& to, const Block& from, const Extent& extent) {
  const Region written = to.region(extent);
  const Region read = from.region(extent);
  if (to.allocation && written.solid() && read.solid()) {
    if (from.allocation && copy_within_device(core, to, from, extent.bytes())) return;
    if (copy_to_device(core, to, from, written)) return;
  }
  if (to.allocation) to.allocation->wrote(kHost, written);
  if (from.allocation && read.shifted(to.offset - from.offset) == written)
    return from.allocation->read_into(start_of(to), from.offset, read);
  if (from.allocation) from.allocation->fetch(read);
  for (Bytes slice = 0; slice < extent.slices; ++slice) {
    copy_rows(core.threads, {start_of(to) + slice * to.slice_pitch, to.row_pitch,
                             start_of(from) + slice * from.slice_pitch, from.row_pitch,
                             extent.width, extent.rows});
  }
}

void fill(Core& core, const Block& to, const Extent& extent, const std::string& pattern) {
  const Region region = to.region(extent);
  Allocation* target = to.allocation.get();
  const bool drivers_can = std::has_single_bit(pattern.size()) && pattern.size() <= 128 &&
                           to.offset % std::ssize(pattern) == 0;
  const std::optional<std::size_t> d =
      target && drivers_can ? destination(core, *target, region) : std::nullopt;
  const auto on_it = [&](const Device& device) {
    Command command{{}, now(), region.bytes()};
    YOKE_CL(clEnqueueFillBuffer, device.prompt().get(), target->device_side(*d).memory,
            pattern.data(), pattern.size(), to.offset, region.bytes(), 0, nullptr,
            command.event.out());
    await_command(core, device, "fill", command);
    target->wrote(*d, region);
  };
  if (d && on_device(core, *d, {{target}, {}}, on_it)) return;
  if (target) target->wrote(kHost, region);
  for (const Rect& rect : region.rects()) {
    for (Bytes row = 0; row < rect.rows; ++row) {
      fill_bytes(core.threads, start_of(to) + (rect.offset - to.offset) + row * rect.pitch,
                 rect.width, pattern);
    }
  }
}

std::shared_ptr<Node> submit(Core& core, const char* name, std::vector<Touch> touches,
                             const Extent& extent, std::function<void()> body,
                             const CopyOptions& options) {
  if (extent.bytes() == 0) body = [] {};
  if (options.blocking) return HostWork::here(core, name, std::move(touches), body, options.after);
  return HostWork::task(core, name, std::move(touches), std::move(body), options.after,
                        extent.bytes() < kSmall ? HostWork::Sort::brief : HostWork::Sort::chore);
}

}  // namespace

std::shared_ptr<Node> submit_copy(Core& core, const Block& to, const Block& from,
                                  const Extent& extent, const CopyOptions& options) {
  return submit(
      core, "copy", {touch(to, extent, Mode::write), touch(from, extent, Mode::read)}, extent,
      [&core, to, from, extent] { copy(core, to, from, extent); }, options);
}

std::shared_ptr<Node> submit_fill(Core& core, const Block& to, const Extent& extent,
                                  std::string pattern, const CopyOptions& options) {
  return submit(
      core, "fill", {touch(to, extent, Mode::write)}, extent,
      [&core, to, extent, pattern = std::move(pattern)] { fill(core, to, extent, pattern); },
      options);
}

}  // namespace yoke::core
