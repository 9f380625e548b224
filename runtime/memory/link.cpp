#include "runtime/memory/link.hpp"

#include "runtime/support/errors.hpp"

namespace yoke::core {
namespace {

constexpr Bytes kSmallSlot = 256 << 10;
constexpr std::size_t kSmallSlots = 32;
constexpr std::size_t kLargeSlots = 8;

std::size_t size(Bytes bytes) { return static_cast<std::size_t>(bytes); }

}  // namespace

Link::Link(const Device& device, Threads& threads)
    : device_(device),
      threads_(threads),
      small_up_(device, kSmallSlot, kSmallSlots),
      small_down_(device, kSmallSlot, kSmallSlots),
      large_up_(device, kStep, kLargeSlots),
      large_down_(device, kStep, kLargeSlots) {}

cl::Event Link::enqueue(Direction direction, Transfers& transfers, std::byte* host,
                        Bytes host_pitch, const DeviceSide& device, const Rect& rect) {
  cl::Event event;
  cl_event* out = transfers.has_events ? event.out() : nullptr;
  cl_event after = transfers.after.get();
  const cl_uint waits = after ? 1 : 0;
  const cl_event* list = after ? &after : nullptr;
  const bool up = direction == Direction::up;
  const std::size_t offset = size(rect.offset - device.origin);
  const Seconds enqueued = out ? now() : 0;
  const auto issue = [&](auto write, auto read, auto... where) {
    const cl::Driver driver(transfers.queue);
    cl::check(up ? (driver.operator->()->*write)(transfers.queue, device.memory, CL_FALSE, where...,
                                                 host, waits, list, out)
                 : (driver.operator->()->*read)(transfers.queue, device.memory, CL_FALSE, where...,
                                                host, waits, list, out),
              up ? "an upload" : "a download");
  };
  if (device.image) {
    const auto [origin, extent] = device.image->box(rect);
    issue(&cl::Table::clEnqueueWriteImage, &cl::Table::clEnqueueReadImage, origin.data(),
          extent.data(), 0, 0);
  } else if (rect.rows == 1) {
    issue(&cl::Table::clEnqueueWriteBuffer, &cl::Table::clEnqueueReadBuffer, offset,
          size(rect.width));
  } else {
    const std::array<std::size_t, 3> origin{offset, 0, 0};
    const std::array<std::size_t, 3> start{0, 0, 0};
    const std::array<std::size_t, 3> extent{size(rect.width), size(rect.rows), 1};
    issue(&cl::Table::clEnqueueWriteBufferRect, &cl::Table::clEnqueueReadBufferRect, origin.data(),
          start.data(), extent.data(), size(rect.pitch), 0, size(host_pitch), 0);
  }
  transfers.after = {};
  transfers.bytes += rect.bytes();
  if (event) transfers.commands.push_back({event, enqueued, rect.bytes()});
  return event;
}

/// Sends a rectangle of at most one step through a slot, in which its rows are packed.
void Link::bounce(Direction direction, Transfers& transfers, const HostSide& host,
                  const DeviceSide& device, const Rect& rect) {
  const bool up = direction == Direction::up;
  SlotRing& ring =
      rect.bytes() <= kSmallSlot ? (up ? small_up_ : small_down_) : (up ? large_up_ : large_down_);
  // A device reads slowly from the cores' caches, but going past them costs memory bandwidth,
  // which is short when much travels both ways.
  surplus_ = std::clamp(surplus_ + (up ? 1 : -1) * rect.bytes(), -4 * kStep, 4 * kStep);
  const bool streaming = rect.bytes() > kSmallSlot && (!host.streaming || surplus_ > 2 * kStep);
  std::byte* data = host.data + (rect.offset - host.origin);
  transfers.bounces.push_back(ring.use([&](std::byte* slot) {
    std::optional<RowCopy> copy_out;
    if (up) {
      copy_rows(threads_, {slot, rect.width, data, rect.pitch, rect.width, rect.rows, streaming});
    } else {
      copy_out = {data, rect.pitch, slot, rect.width, rect.width, rect.rows, host.streaming};
    }
    return std::make_shared<Bounce>(device_, threads_, transfers.queue,
                                    enqueue(direction, transfers, slot, rect.width, device, rect),
                                    copy_out);
  }));
  if (transfers.has_events) YOKE_CL(clFlush, transfers.queue);
  if (!up && rect.bytes() >= kParallelBytes) threads_.expect_copy();
}

void Link::transfer(Direction direction, Transfers& transfers, const HostSide& host,
                    const DeviceSide& device, const Region& region) {
  if (region.empty()) return;
  device_.check_health();
  for (const Rect& rect : device.image ? device.image->rects(region) : region.rects()) {
    if (host.locked && !device.image) {
      enqueue(direction, transfers, host.data + (rect.offset - host.origin), rect.pitch, device,
              rect);
      continue;
    }
    const Bytes rows = std::max<Bytes>(kStep / rect.width, 1);
    for (Bytes row = 0; row < rect.rows; row += rows) {
      for (Bytes column = 0; column < rect.width; column += kStep) {
        bounce(direction, transfers, host, device,
               {rect.offset + row * rect.pitch + column, std::min(rect.width - column, kStep),
                std::min(rect.rows - row, rows), rect.pitch});
      }
    }
  }
}

void Link::upload(Transfers& transfers, const DeviceSide& to, const HostSide& from,
                  const Region& region) {
  transfer(Direction::up, transfers, from, to, region);
}

void Link::download(Transfers& transfers, const HostSide& to, const DeviceSide& from,
                    const Region& region) {
  transfer(Direction::down, transfers, to, from, region);
}

Region Link::clear(cl_command_queue queue, const DeviceSide& to, const Region& region) {
  if (to.image || !region.solid()) return {};
  const cl_uint zero = 0;
  const std::size_t offset = size(region.begin_offset() - to.origin);
  const std::size_t bytes = size(region.bytes());
  YOKE_CL(clEnqueueFillBuffer, queue, to.memory, &zero,
          (offset | bytes) % sizeof zero == 0 ? sizeof zero : 1, offset, bytes, 0, nullptr,
          nullptr);
  return region;
}

void Link::finish(Transfers& transfers) {
  std::exception_ptr error;
  for (const std::shared_ptr<Bounce>& bounce : transfers.bounces) {
    const std::exception_ptr own = bounce->settle(!transfers.has_events);
    if (!error) error = own;
  }
  transfers.bounces.clear();
  if (error) std::rethrow_exception(error);
  for (const Command& command : transfers.commands) device_.await([&] { cl::wait(command.event); });
}

Transfers Link::transfer_now(Direction direction, const HostSide& host, const DeviceSide& device,
                             const Region& region) {
  Transfers transfers{device_.prompt().get()};
  const std::exception_ptr error =
      attempt([&] { transfer(direction, transfers, host, device, region); });
  if (transfers.bytes > 0) device_.drain_if_broken();
  finish(transfers);
  if (error) std::rethrow_exception(error);
  return transfers;
}

Transfers Link::upload_now(const DeviceSide& to, const HostSide& from, const Region& region) {
  return transfer_now(Direction::up, from, to, region);
}

Transfers Link::download_now(const HostSide& to, const DeviceSide& from, const Region& region) {
  return transfer_now(Direction::down, to, from, region);
}

}  // namespace yoke::core
