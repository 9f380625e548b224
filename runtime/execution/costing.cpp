#include "runtime/execution/costing.hpp"

#include <bit>
#include <cmath>

#include "runtime/execution/geometry.hpp"

namespace yoke::core {
namespace {

using scheduler::DeviceCost;
using Wanted = scheduler::Habit::Wanted;

/// What PoCL takes to compile a small kernel for one shape of launch.
constexpr Seconds kCompile = 0.1;

/// What one device lacks of one memory.
struct Lack {
  Bytes missing = 0;
  /// The time to bring home what of that the host lacks too.
  Seconds fetch = 0;
};

/// A device's transfers, added up over the memories.
struct Totals {
  double step_up = 0;
  double step_down = 0;
  /// For data that stays: the cost if the device held none, the cost as it is, and the latter
  /// spread over the launches to come.
  Seconds move_all = 0;
  Seconds move_now = 0;
  Seconds move_spread = 0;
};

class Coster {
 public:
  Coster(const Request& request, const Layout& layout, Team usable)
      : request_(request),
        core_(request.core),
        layout_(layout),
        slabs_(static_cast<double>(layout.slabs)),
        totals_(core_.devices.size()) {
    scheduler::Job& job = result_.job;
    job.slabs = layout.slabs;
    job.items = static_cast<double>(volume(request.shape->grid().global));
    job.handoff = kHandoff;
    job.devices.resize(core_.devices.size());
    result_.sitings.resize(core_.devices.size());
    result_.copying.resize(core_.devices.size());
    for (const auto& device : core_.devices)
      add_device(*device, scheduler::has(usable, device->slot));
    for (std::size_t m = 0; m < request.memory_count(); ++m) {
      if (request.use(m).touched) add_memory(m);
    }
    for (std::size_t d = 0; d < totals_.size(); ++d) finish_device(job.devices[d], totals_[d]);
    job.data_stays = staying_ > passing_ / 8;
    const auto scale = [](double bytes) {
      return static_cast<std::uint32_t>(std::bit_width(static_cast<std::uint64_t>(bytes)));
    };
    const auto eighths =
        static_cast<std::uint32_t>(std::scalbn(job.items, 3 - std::ilogb(job.items)));
    job.situation = scale(passing_) | scale(unlocked_) << 6 | scale(staying_) << 12 | eighths << 18;
  }

  Costing take() { return std::move(result_); }

 private:
  void add_device(const Device& device, bool usable) {
    const Hardware& hardware = device.hardware();
    const Station& station = *core_.stations[device.slot];
    DeviceCost& cost = result_.job.devices[device.slot];
    Siting& siting = result_.sitings[device.slot];
    if (usable) siting = site(request_, device, layout_);
    cost.usable = usable && siting.objection.empty();
    cost.peak = hardware.peak;
    cost.contends = hardware.host_cores;
    cost.largest_piece = siting.largest_piece;
    cost.latency = station.rates.latency;
    cost.piece = station.rates.command;
    if (siting.mode == Siting::Mode::native) {
      cost.latency = kHandoff;
      cost.piece = kHandoff / 2;
    } else if (hardware.compiles_at_launch &&
               !scheduler::has(request_.kernel().launched, device.slot)) {
      cost.compile = kCompile;
    }
    const scheduler::Grid& grid = request_.shape->grid();
    const double groups_per_unit =
        hardware.info.type == DeviceType::gpu
            ? std::clamp(1024 / static_cast<double>(volume(grid.local)), 1.0, 32.0)
            : 1;
    cost.width =
        device.units(false) * groups_per_unit * slabs_ / static_cast<double>(grid.whole().volume());
  }

  Seconds download_time(const Allocation& allocation, std::size_t device, Bytes bytes) const {
    const LinkRates& rates = core_.stations[device]->rates;
    return rates.transfer(bytes, rates.down, allocation.locked_for(device));
  }

  Lack lack(std::size_t memory, const scheduler::Ownership& ownership, Place place) const {
    Region missing = request_.use(memory).need - ownership.held(place);
    if (place != kHost) missing -= ownership.blank();
    Lack result{missing.bytes()};
    missing -= ownership.held(kHost);
    for (std::size_t d = 0; d < totals_.size() && !missing.empty(); ++d) {
      const Bytes bytes = (missing & ownership.held(d)).bytes();
      if (bytes > 0)
        result.fetch +=
            core_.stations[d]->rates.latency + download_time(request_.allocation(memory), d, bytes);
    }
    return result;
  }

  void add_memory(std::size_t memory) {
    const Call::Memory& bound = request_.call.memories[memory];
    const Shape::Use& use = request_.use(memory);
    const Wanted wanted = request_.wanted(memory);
    result_.uncertain |= wanted == Wanted::maybe;
    double horizon = 1;
    scheduler::PerDevice<Lack> lacks(totals_.size());
    bound.allocation->with_state(
        [&](const scheduler::Ownership& ownership, const scheduler::Habit& habit) {
          if (!bound.borrowed) horizon = habit.horizon(bound.use);
          for (std::size_t d = 0; d < lacks.size(); ++d) {
            if (result_.job.devices[d].usable)
              lacks[d] = lack(memory, ownership, result_.sitings[d].place(d, memory));
          }
        });
    const kernels::Travel* travel =
        layout_.verdict && layout_.slabs > 1 ? &layout_.verdict->travel[memory] : nullptr;
    const Bytes common =
        travel ? std::min(std::max(travel->replicated_bytes, travel->merged_bytes), use.need_bytes)
               : 0;
    const Bytes returning = wanted == Wanted::no ? 0 : use.write_bytes;
    (horizon > 1 ? staying_ : passing_) +=
        static_cast<double>(use.need_bytes - (horizon > 1 ? common : 0));
    passing_ += static_cast<double>(returning);
    if (horizon > 1 && returning == 0) staying_ += static_cast<double>(use.write_bytes);
    for (std::size_t d = 0; d < lacks.size(); ++d) {
      if (result_.job.devices[d].usable)
        add_travel(memory, d, lacks[d], common, returning, horizon);
      if (travel && result_.job.devices[d].usable && result_.sitings[d].staged() &&
          travel->merged_bytes > 0) {
        // A snapshot, a trip each way, and the merge itself.
        const LinkRates& rates = core_.stations[d]->rates;
        result_.job.handoff +=
            rates.latency + 4 * rates.transfer(travel->merged_bytes, rates.down, false);
      }
    }
  }

  /// `common` bytes of the memory are needed by every piece.
  void add_travel(std::size_t memory, std::size_t device, Lack lack, Bytes common, Bytes returning,
                  double horizon) {
    const Allocation& allocation = request_.allocation(memory);
    const Shape::Use& use = request_.use(memory);
    const Siting& siting = result_.sitings[device];
    const LinkRates& rates = core_.stations[device]->rates;
    DeviceCost& cost = result_.job.devices[device];
    Totals& totals = totals_[device];
    const bool locked = allocation.locked_for(device);
    if (siting.staged() && siting.windows[memory] > 0) {
      lack.missing = use.need_bytes;
      returning = use.write_bytes;
      horizon = 1;
    }
    const double shared =
        use.need_bytes > 0 ? static_cast<double>(common) / static_cast<double>(use.need_bytes) : 0;
    const Seconds inbound =
        lack.fetch + (siting.staged() ? rates.transfer(lack.missing, rates.up, locked) : 0);
    result_.copying[device] += lack.fetch;
    if (horizon > 1) {
      cost.move_setup += inbound * shared;
      totals.move_now += inbound * (1 - shared);
      totals.move_spread += inbound / horizon;
      const auto all = static_cast<double>(use.need_bytes);
      totals.move_all +=
          (1 - shared) *
          (lack.missing > 0 ? inbound * all / static_cast<double>(lack.missing) : all * rates.up);
    } else {
      cost.setup += inbound * shared;
      cost.upload += inbound * (1 - shared) / slabs_;
    }
    if (!siting.staged()) return;

    cost.download += download_time(allocation, device, returning) / slabs_;
    totals.step_up += static_cast<double>(lack.missing) * (1 - shared);
    totals.step_down += static_cast<double>(returning);
    const Seconds commands = rates.command * ((lack.missing > 0 && horizon == 1) + (returning > 0));
    cost.latency += commands;
    cost.piece += commands > 0 ? commands + rates.command / 2 : 0;
    if (locked) return;
    // Behind a slow link the copying has time to spare.
    cost.copies |=
        !cost.contends && lack.missing + returning > Link::kStep && rates.copy > rates.up / 4;
    result_.copying[device] += rates.transfer(lack.missing, 0, false);
    if (horizon == 1) unlocked_ += static_cast<double>(lack.missing);
    unlocked_ += static_cast<double>(returning);
  }

  void finish_device(DeviceCost& cost, const Totals& totals) const {
    const double step = std::max(totals.step_up, totals.step_down) / slabs_;
    if (step > 0) cost.largest_transfer = static_cast<Slabs>(std::max(Link::kStep / step, 1.0));
    cost.held = slabs_;
    if (totals.move_all > 0) {
      cost.move = totals.move_all / slabs_;
      cost.held = slabs_ * std::max(1 - totals.move_now / totals.move_all, 0.0);
    }
    if (totals.move_spread > 0)
      cost.horizon = (totals.move_now + cost.move_setup) / totals.move_spread;
  }

  const Request& request_;
  const Core& core_;
  const Layout& layout_;
  double slabs_;
  Costing result_;
  scheduler::PerDevice<Totals> totals_;
  /// Bytes that travel for this launch alone, those of them in ordinary memory, and bytes that
  /// stay.
  double passing_ = 0;
  double unlocked_ = 0;
  double staying_ = 0;
};

}  // namespace

Costing cost_launch(const Request& request, const Layout& layout, Team usable) {
  return Coster(request, layout, usable).take();
}

}  // namespace yoke::core
