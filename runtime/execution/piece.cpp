#include "runtime/execution/piece.hpp"

#include <numeric>

#include "kernels/piece_frame.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::core {
namespace {

using kernels::ParameterKind;

/// NVIDIA cuts ids to 32 bits, so no command counts further than this.
constexpr std::uint64_t kLongestCommand = std::uint64_t{1} << 30;
/// PoCL compiles a kernel once for grids under this width, and once for the others.
constexpr std::uint64_t kNarrowGrid = 65535;

}  // namespace

PieceIssuer::PieceIssuer(const Request& request, std::size_t device, cl_command_queue queue,
                         Flight& flight, Fetched& fetched)
    : request_(request),
      device_(*request.core.devices[device]),
      kernel_(request.kernel().on(device)),
      link_(request.core.memories.link(device)),
      flight_(flight),
      fetched_(fetched),
      sides_(request.memory_count()),
      queue_(queue) {
  device_.check_health();
  flight.uploads.queue = flight.has_events ? device_.upload() : queue;
  flight.downloads.queue = flight.has_events ? device_.download() : queue;
  flight.uploads.has_events = flight.downloads.has_events = flight.has_events;
}

PieceIssuer::~PieceIssuer() {
  // Zeros have no event, so without a kernel behind them nobody would wait for them.
  if (zeroed_ && !flight_.kernel_enqueued)
    attempt([&] { device_.await([&] { cl::finish(queue_); }); });
  device_.drain_if_broken();
}

void PieceIssuer::use_host(std::size_t memory, const scheduler::Footprint& footprint,
                           const Region& need) {
  Allocation& allocation = request_.allocation(memory);
  allocation.fetch(need, &fetched_);
  // Kernels on several CL_MEM_USE_HOST_PTR buffers over the same memory, with no map between
  // them and the host, lean on the device really working in that memory, as its probe showed.
  // Any device but a CPU still gets the map and unmap that the specification asks for.
  const bool fits = std::cmp_less_equal(allocation.size(), device_.hardware().max_allocation);
  if (allocation.image() || (device_.hardware().host_cores && fits)) {
    cl::Memory& wrapper = allocation.replica(device_.slot).wrapper;
    if (!wrapper) {
      wrapper = allocation.image() ? allocation.image()->create(device_, allocation.data())
                                   : device_.wrap(allocation.data(), allocation.size());
    }
    sides_[memory] = {wrapper.get()};
    return;
  }
  const Region window = kernel_.rewritten ? window_for(footprint) : Region(0, allocation.size());
  const Bytes origin = window.begin_offset();
  temporary_.emplace_back(device_.wrap(allocation.data() + origin, window.bytes()),
                          footprint.write.hull().shifted(-origin));
  sides_[memory] = {temporary_.back().first.get(), origin};
}

void PieceIssuer::upload(std::size_t memory, const Region& region) {
  if (region.empty()) return;
  Allocation& allocation = request_.allocation(memory);
  const Region blank = allocation.with_state(
      [&](const scheduler::Ownership& ownership, auto&) { return region & ownership.blank(); });
  const Region zeroed = Link::clear(queue_, sides_[memory], blank);
  zeroed_ |= !zeroed.empty();
  const Region rest = region - zeroed;
  allocation.fetch(rest, &fetched_);
  link_.upload(flight_.uploads, sides_[memory], allocation.host_side(device_.slot, rest.bytes()),
               rest);
}

void PieceIssuer::use_replica(std::size_t memory, const Region& need) {
  Allocation& allocation = request_.allocation(memory);
  Replica& replica = allocation.replica(device_.slot);
  sides_[memory] = allocation.device_side(device_.slot);
  replicas_.push_back(&replica);
  const Region missing = allocation.missing(device_.slot, need);
  if (missing.empty()) return;
  upload(memory, missing);
  // From here on other launches count on these bytes, so their kernels wait for the upload too.
  if (!flight_.uploads.commands.empty()) replica.upload = flight_.uploads.commands.back().event;
  allocation.with_state(
      [&](scheduler::Ownership& ownership, auto&) { ownership.copied(device_.slot, missing); });
}

void PieceIssuer::use_window(std::size_t memory, cl_mem window, Bytes origin, const Region& need) {
  sides_[memory] = {window, origin};
  upload(memory, need);
}

void PieceIssuer::preload(std::size_t memory, std::byte* data, const Region& region) {
  link_.upload(flight_.uploads, sides_[memory], {data}, region);
}

void PieceIssuer::set_memory_argument(cl_uint index, cl_uint& hidden) {
  const Call::Argument& argument = request_.call.arguments[index];
  cl_mem memory = nullptr;
  cl_long base = 0;
  if (argument.memory != Call::Argument::kNoMemory) {
    const DeviceSide& side = sides_[argument.memory];
    memory = side.memory ? side.memory : device_.placeholder();
    // A kernel may still compare pointers that it never follows.
    const cl_long apart =
        kernel_.rewritten ? (cl_long{argument.memory} << 27) + argument.offset : 0;
    base = side.memory ? argument.offset - side.origin : apart;
  }
  if (!kernel_.rewritten && base != 0) {
    const cl_buffer_region part{static_cast<std::size_t>(base),
                                static_cast<std::size_t>(argument.size)};
    memory = YOKE_CL_CREATE(clCreateSubBuffer, memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &part);
    temporary_.emplace_back(cl::Memory(memory), Region());
  }
  YOKE_CL(clSetKernelArg, kernel_.kernel.get(), index, sizeof(cl_mem), &memory);
  if (kernel_.rewritten && request_.kernel().parameters()[index].is_buffer()) {
    YOKE_CL(clSetKernelArg, kernel_.kernel.get(), ++hidden, sizeof base, &base);
  }
}

void PieceIssuer::set_arguments() {
  const Call& call = request_.call;
  auto hidden = static_cast<cl_uint>(call.arguments.size());
  for (cl_uint i = 0; i < call.arguments.size(); ++i) {
    const ParameterKind kind = request_.kernel().parameters()[i].kind;
    const Call::Argument& argument = call.arguments[i];
    if (kind == ParameterKind::value || kind == ParameterKind::local) {
      YOKE_CL(clSetKernelArg, kernel_.kernel.get(), i, argument.size,
              kind == ParameterKind::value ? call.values.data() + argument.offset : nullptr);
    } else if (kind == ParameterKind::sampler) {
      std::uint32_t bits = 0;
      std::memcpy(&bits, call.values.data() + argument.offset, sizeof bits);
      cl_sampler sampler = device_.sampler(bits);
      YOKE_CL(clSetKernelArg, kernel_.kernel.get(), i, sizeof(cl_sampler), &sampler);
    } else {
      set_memory_argument(i, hidden);
    }
  }
}

void PieceIssuer::enqueue(const Block& block) {
  const scheduler::Grid& grid = request_.shape->grid();
  const auto sizes = [](const scheduler::Index3& from) {
    return std::array<std::size_t, 3>{from[0], from[1], from[2]};
  };
  if (kernel_.rewritten) {
    kernels::PieceFrame frame = kernels::piece_frame(grid, block.first_group);
    frame.first_item = block.first_item;
    YOKE_CL(clSetKernelArg, kernel_.kernel.get(), request_.call.arguments.size(), sizeof frame,
            &frame);
  }
  if (device_.hardware().compiles_at_launch) {
    flight_.compiled |=
        kernel_.compiled.emplace(block.local, std::ranges::max(block.items) < kNarrowGrid).second;
  }
  Command command;
  const bool has_event = timed_ || flight_.has_events;
  if (has_event) command.enqueued = now();
  YOKE_CL(clEnqueueNDRangeKernel, queue_, kernel_.kernel.get(), grid.dimensions,
          kernel_.rewritten ? nullptr : sizes(block.first_item).data(), sizes(block.items).data(),
          sizes(block.local).data(), waits_.size(), waits_.empty() ? nullptr : waits_.data(),
          has_event ? command.event.out() : nullptr);
  flight_.kernel_enqueued = true;
  waits_.clear();
  if (has_event) flight_.kernels.push_back(std::move(command));
}

void PieceIssuer::enqueue_blocks(Block block, unsigned dimension) {
  if (dimension == request_.shape->grid().dimensions) return enqueue(block);
  const std::uint64_t local = block.local[dimension];
  for (std::uint64_t left = block.items[dimension]; left > 0;) {
    const std::uint64_t items =
        left < local ? left
                     : (kernel_.rewritten ? std::min(left, kLongestCommand) : left) / local * local;
    block.items[dimension] = items;
    // A short last group is one of a size that needs no new compilation, where that matters.
    if (items < local) block.local[dimension] = device_.hardware().compiles_at_launch ? 1 : items;
    enqueue_blocks(block, dimension + 1);
    block.first_item[dimension] += items;
    block.first_group[dimension] += items / local;
    left -= items;
  }
}

void PieceIssuer::return_to_host() {
  for (const auto& [memory, written] : temporary_) {
    if (written.empty()) continue;
    void* mapped = YOKE_CL_CREATE(clEnqueueMapBuffer, queue_, memory.get(), CL_FALSE, CL_MAP_READ,
                                  written.begin_offset(), written.bytes(), 0, nullptr, nullptr);
    Command command{{}, now()};
    YOKE_CL(clEnqueueUnmapMemObject, queue_, memory.get(), mapped, 0, nullptr, command.event.out());
    flight_.downloads.commands.push_back(std::move(command));
  }
}

void PieceIssuer::run(const scheduler::Box& groups, bool timed) {
  timed_ = timed;
  set_arguments();
  if (!flight_.uploads.commands.empty()) {
    waits_.push_back(flight_.uploads.commands.back().event.get());
    YOKE_CL(clFlush, flight_.uploads.queue);
  } else {
    for (const Replica* replica : replicas_) {
      if (replica->upload) waits_.push_back(replica->upload.get());
    }
  }
  const scheduler::Grid& grid = request_.shape->grid();
  const scheduler::Box items = grid.items(groups);
  Block all{items.begin, groups.begin, {items.size(0), items.size(1), items.size(2)}, grid.local};
  // The original kernel would take each command for the whole launch, so it gets one, with groups
  // that divide it. Only a kernel that cannot see its groups has any that do not.
  for (unsigned d = 0; d < 3 && !kernel_.rewritten; ++d)
    all.local[d] = std::gcd(all.local[d], all.items[d]);
  enqueue_blocks(all, 0);
  for (Replica* replica : replicas_) replica->upload = {};
  if (!device_.hardware().host_cores) return_to_host();
  if (!flight_.has_events) return;
  YOKE_CL(clFlush, queue_);
  flight_.downloads.after = flight_.kernels.back().event;
}

void PieceIssuer::send_home(std::size_t memory, const Region& region) {
  if (region.empty()) return;
  link_.download(flight_.downloads,
                 request_.allocation(memory).host_side(device_.slot, region.bytes()),
                 sides_[memory], region);
}

void PieceIssuer::send_to(std::size_t memory, std::byte* data, const Region& region) {
  link_.download(flight_.downloads, {data}, sides_[memory], region);
}

void PieceIssuer::flush() {
  if (flight_.downloads.bytes > 0 || !flight_.has_events) YOKE_CL(clFlush, flight_.downloads.queue);
}

bool is_device_fault(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const cl::Failure&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace yoke::core
