// Maps. The host works in the allocation's own host memory, so a map moves only what is elsewhere.
// The exception is an image on the program's memory, whose rows need not be packed.
#include "runtime/icd/image.hpp"
#include "runtime/icd/transfer.hpp"

namespace yoke::icd {
namespace {

bool maps_by_copy(const _cl_mem& memory) { return memory.host.row_pitch > 0; }

void* map(cl_command_queue queue, const Order& order, _cl_mem& memory, cl_map_flags flags,
          Mapping mapping) {
  const detail::Mode mode = mode_of_map(flags);
  mapping.writes = mode != detail::Mode::read;
  memory.require_host_access((flags & CL_MAP_READ) != 0, mapping.writes && flags != 0);
  const core::Block block = memory.block(mapping.offset);
  if (maps_by_copy(memory)) {
    enqueue_copy(queue, order, mapping.host, block, mapping.extent);
  } else {
    enqueue_host_access(queue, order, block, mapping.extent, mode);
    mapping.host.data = block.allocation->data() + block.offset;
  }
  const std::lock_guard lock(memory.mutex);
  memory.mappings.push_back(mapping);
  return mapping.host.data;
}

void* map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                 std::size_t offset, std::size_t size, cl_uint count, const cl_event* waits,
                 cl_event* event) {
  require_within(offset, size, buffer_for(queue, buffer).size);
  require(size > 0);
  return map(queue, {CL_COMMAND_MAP_BUFFER, count, waits, event, blocking != 0}, *buffer, flags,
             {{}, Bytes(offset), {Bytes(size)}});
}

void* map_image(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                const std::size_t* origin, const std::size_t* region, std::size_t* row_pitch,
                std::size_t* slice_pitch, cl_uint count, const cl_event* waits, cl_event* event) {
  const PixelBox box(image_for(queue, image), origin, region);
  const core::Block& pitches = maps_by_copy(*image) ? image->host : box.block;
  require(row_pitch && (slice_pitch || told_slice_pitch(*image, pitches) == 0));
  *row_pitch = pitches.row_pitch;
  if (slice_pitch) *slice_pitch = told_slice_pitch(*image, pitches);
  Mapping mapping{image->host, box.block.offset - image->offset, box.extent};
  if (maps_by_copy(*image)) mapping.host.data += box.offset(pitches.row_pitch, pitches.slice_pitch);
  return map(queue, {CL_COMMAND_MAP_IMAGE, count, waits, event, blocking != 0}, *image, flags,
             mapping);
}

void unmap(cl_command_queue queue, cl_mem handle, void* pointer, cl_uint count,
           const cl_event* waits, cl_event* event) {
  _cl_mem& memory = memory_for(queue, handle);
  const std::lock_guard lock(memory.mutex);
  const auto mapping = std::ranges::find(memory.mappings, pointer, [](const Mapping& each) {
    return static_cast<void*>(each.host.data);
  });
  require(mapping != memory.mappings.end());
  const Order order{CL_COMMAND_UNMAP_MEM_OBJECT, count, waits, event};
  if (mapping->writes && maps_by_copy(memory)) {
    enqueue_copy(queue, order, memory.block(mapping->offset), mapping->host, mapping->extent);
  } else {
    // The map has made the host the owner. Earlier copies may still be using the pointer.
    queue->enqueue(order, [kept = memory.allocation()](Afters after, bool) {
      return submit_action(after, [kept] {});
    });
  }
  memory.mappings.erase(mapping);
}

}  // namespace

void add_mapping_calls(cl_icd_dispatch& table) {
  table.clEnqueueMapBuffer = kEntry<map_buffer>;
  table.clEnqueueMapImage = kEntry<map_image>;
  table.clEnqueueUnmapMemObject = kEntry<unmap>;
}

}  // namespace yoke::icd
