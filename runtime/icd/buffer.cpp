// Buffers and sub-buffers, and the copies and fills on them.
#include "runtime/icd/machine.hpp"
#include "runtime/icd/svm.hpp"
#include "runtime/icd/transfer.hpp"

namespace yoke::icd {
namespace {

void use_host_memory(_cl_mem& buffer, void* host) {
  buffer.host = host_block(host);
  if (const core::Block shared = find_svm(host).block; shared.allocation) {
    require(buffer.size <= shared.allocation->size() - shared.offset, CL_INVALID_BUFFER_SIZE);
    buffer.store->allocation = shared.allocation;
    buffer.offset = shared.offset;
    buffer.on_svm = true;
  } else {
    buffer.store->allocation =
        std::make_shared<core::Allocation>(machine().core.memories, buffer.host.data, buffer.size);
  }
}

/// Programs map such a buffer to copy other buffers from and to it, so it is known by its address.
void use_locked_memory(_cl_mem& buffer) {
  core::Memories& memories = machine().core.memories;
  const auto pages = std::make_shared<core::HostMemory>(buffer.size);
  // The allocation finds the pin, and keeps it.
  const auto pin = memories.pin(pages->data(), buffer.size);
  buffer.store->owner = pages;
  buffer.store->allocation =
      std::make_shared<core::Allocation>(memories, pages->data(), buffer.size);
}

cl_mem create_buffer_with_properties(cl_context context, const cl_mem_properties* properties,
                                     cl_mem_flags flags, std::size_t size, void* host) {
  auto buffer = new_memory(context, CL_MEM_OBJECT_BUFFER, flags, host);
  buffer->properties = read_memory_properties(properties);
  require(size > 0 && size <= machine().lead.max_allocation, CL_INVALID_BUFFER_SIZE);
  buffer->size = static_cast<Bytes>(size);
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
    use_host_memory(*buffer, host);
  } else if ((flags & CL_MEM_ALLOC_HOST_PTR) != 0 && buffer->size >= core::HostMemory::kPaged) {
    use_locked_memory(*buffer);
  } else {
    buffer->store->allocation = allocate(buffer->size);
  }
  if ((flags & CL_MEM_COPY_HOST_PTR) != 0) {
    core::submit_copy(machine().core, buffer->block(0), host_block(host), {buffer->size},
                      {.blocking = true});
  }
  return buffer.detach();
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host) {
  return create_buffer_with_properties(context, nullptr, flags, size, host);
}

cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* info) {
  require(checked(parent).type == CL_MEM_OBJECT_BUFFER && !parent->parent, CL_INVALID_MEM_OBJECT);
  require(type == CL_BUFFER_CREATE_TYPE_REGION && info &&
          (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) == 0);
  const auto [origin, size] = *static_cast<const cl_buffer_region*>(info);
  require(size > 0, CL_INVALID_BUFFER_SIZE);
  require_within(origin, size, parent->size);
  require(origin % kBaseAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
  auto buffer = new_memory(parent->context.get(), CL_MEM_OBJECT_BUFFER, flags, nullptr);
  place_within(*buffer, *parent, origin, size);
  return buffer.detach();
}

core::Block span_of(const _cl_mem& buffer, std::size_t offset, std::size_t size) {
  require_within(offset, size, buffer.size);
  return buffer.block(offset);
}

void read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t offset,
                 std::size_t size, void* to, cl_uint count, const cl_event* waits,
                 cl_event* event) {
  buffer_for(queue, buffer).require_host_access(true, false);
  enqueue_copy(queue, {CL_COMMAND_READ_BUFFER, count, waits, event, blocking != 0}, host_block(to),
               span_of(*buffer, offset, size), {Bytes(size)});
}

void write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t offset,
                  std::size_t size, const void* from, cl_uint count, const cl_event* waits,
                  cl_event* event) {
  buffer_for(queue, buffer).require_host_access(false, true);
  enqueue_copy(queue, {CL_COMMAND_WRITE_BUFFER, count, waits, event, blocking != 0},
               span_of(*buffer, offset, size), host_block(from), {Bytes(size)});
}

void copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, std::size_t from_offset,
                 std::size_t to_offset, std::size_t size, cl_uint count, const cl_event* waits,
                 cl_event* event) {
  enqueue_copy(queue, {CL_COMMAND_COPY_BUFFER, count, waits, event},
               span_of(buffer_for(queue, to), to_offset, size),
               span_of(buffer_for(queue, from), from_offset, size), {Bytes(size)});
}

void fill_buffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                 std::size_t pattern_size, std::size_t offset, std::size_t size, cl_uint count,
                 const cl_event* waits, cl_event* event) {
  enqueue_fill(queue, {CL_COMMAND_FILL_BUFFER, count, waits, event},
               span_of(buffer_for(queue, buffer), offset, size), {Bytes(size)},
               fill_pattern(pattern, pattern_size, offset, size));
}

/// One end of a rectangular copy, as the program describes it.
struct RectEnd {
  const std::size_t* origin;
  std::size_t row_pitch;
  std::size_t slice_pitch;

  /// Within the `room` bytes from `base` on.
  core::Block block(core::Block base, Bytes room, const std::size_t* region) const {
    require(origin && region && region[0] > 0 && region[1] > 0 && region[2] > 0);
    // Doubles are exact up to far beyond any `room`, and do not wrap around.
    const auto row = static_cast<double>(row_pitch > 0 ? row_pitch : region[0]);
    const double slice = slice_pitch > 0 ? double(slice_pitch) : row * double(region[1]);
    require(row >= double(region[0]) && slice >= row * double(region[1]));
    const double first = double(origin[0]) + double(origin[1]) * row + double(origin[2]) * slice;
    const double end =
        first + double(region[0]) + double(region[1] - 1) * row + double(region[2] - 1) * slice;
    require(end <= double(room) && slice <= double(kLargestHostBlock));
    base.offset += static_cast<Bytes>(first);
    base.row_pitch = static_cast<Bytes>(row);
    base.slice_pitch = static_cast<Bytes>(slice);
    return base;
  }
  core::Block in(const _cl_mem& buffer, const std::size_t* region) const {
    return block(buffer.block(0), buffer.size, region);
  }
  core::Block in(const void* host, const std::size_t* region) const {
    return block(host_block(host), kLargestHostBlock, region);
  }
};

void enqueue_rect(cl_command_queue queue, const Order& order, const core::Block& to,
                  const core::Block& from, const std::size_t* region) {
  enqueue_copy(queue, order, to, from, {Bytes(region[0]), Bytes(region[1]), Bytes(region[2])});
}

void read_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const std::size_t* origin,
               const std::size_t* host_origin, const std::size_t* region, std::size_t row,
               std::size_t slice, std::size_t host_row, std::size_t host_slice, void* to,
               cl_uint count, const cl_event* waits, cl_event* event) {
  buffer_for(queue, buffer).require_host_access(true, false);
  enqueue_rect(queue, {CL_COMMAND_READ_BUFFER_RECT, count, waits, event, blocking != 0},
               RectEnd{host_origin, host_row, host_slice}.in(to, region),
               RectEnd{origin, row, slice}.in(*buffer, region), region);
}

void write_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const std::size_t* origin,
                const std::size_t* host_origin, const std::size_t* region, std::size_t row,
                std::size_t slice, std::size_t host_row, std::size_t host_slice, const void* from,
                cl_uint count, const cl_event* waits, cl_event* event) {
  buffer_for(queue, buffer).require_host_access(false, true);
  enqueue_rect(queue, {CL_COMMAND_WRITE_BUFFER_RECT, count, waits, event, blocking != 0},
               RectEnd{origin, row, slice}.in(*buffer, region),
               RectEnd{host_origin, host_row, host_slice}.in(from, region), region);
}

void copy_rect(cl_command_queue queue, cl_mem from, cl_mem to, const std::size_t* from_origin,
               const std::size_t* to_origin, const std::size_t* region, std::size_t from_row,
               std::size_t from_slice, std::size_t to_row, std::size_t to_slice, cl_uint count,
               const cl_event* waits, cl_event* event) {
  enqueue_rect(queue, {CL_COMMAND_COPY_BUFFER_RECT, count, waits, event},
               RectEnd{to_origin, to_row, to_slice}.in(buffer_for(queue, to), region),
               RectEnd{from_origin, from_row, from_slice}.in(buffer_for(queue, from), region),
               region);
}

}  // namespace

void add_buffer_calls(cl_icd_dispatch& table) {
  table.clCreateBuffer = kEntry<create_buffer>;
  table.clCreateBufferWithProperties = kEntry<create_buffer_with_properties>;
  table.clCreateSubBuffer = kEntry<create_sub_buffer>;
  table.clEnqueueReadBuffer = kEntry<read_buffer>;
  table.clEnqueueWriteBuffer = kEntry<write_buffer>;
  table.clEnqueueCopyBuffer = kEntry<copy_buffer>;
  table.clEnqueueFillBuffer = kEntry<fill_buffer>;
  table.clEnqueueReadBufferRect = kEntry<read_rect>;
  table.clEnqueueWriteBufferRect = kEntry<write_rect>;
  table.clEnqueueCopyBufferRect = kEntry<copy_rect>;
}

}  // namespace yoke::icd
