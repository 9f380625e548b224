#include "kernels/pipe_layout.hpp"
#include "runtime/icd/answer.hpp"
#include "runtime/icd/machine.hpp"
#include "runtime/icd/transfer.hpp"

namespace yoke::icd {
namespace {

cl_mem create_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_bytes, cl_uint packets,
                   const cl_pipe_properties* properties) {
  constexpr cl_mem_flags kFlags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
  auto pipe = new_memory(context, CL_MEM_OBJECT_PIPE, kFlags, nullptr);
  require((flags & ~kFlags) == 0 && (!properties || *properties == 0));
  require(packet_bytes > 0 && packet_bytes <= kLargestPacket && packets > 0 &&
              packets <= kernels::kMaxPipeCapacity,
          CL_INVALID_PIPE_SIZE);
  pipe->packet_bytes = packet_bytes;
  pipe->packets = packets;
  pipe->size = static_cast<Bytes>(kernels::pipe_bytes(packet_bytes, packets));
  pipe->store->allocation = allocate(pipe->size);
  const kernels::PipeHeader header = kernels::pipe_header(packet_bytes, packets);
  core::submit_copy(machine().core, pipe->block(0), host_block(&header), {sizeof header},
                    {.blocking = true});
  return pipe.detach();
}

void get_pipe_info(cl_mem pipe, cl_pipe_info name, std::size_t room, void* to, std::size_t* size) {
  require(checked(pipe).type == CL_MEM_OBJECT_PIPE, CL_INVALID_MEM_OBJECT);
  const Answer answer{room, to, size};
  switch (name) {
    case CL_PIPE_PACKET_SIZE:
      return answer.value<cl_uint>(pipe->packet_bytes);
    case CL_PIPE_MAX_PACKETS:
      return answer.value<cl_uint>(pipe->packets);
    case CL_PIPE_PROPERTIES:
      return answer.nothing();
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

}  // namespace

void add_pipe_calls(cl_icd_dispatch& table) {
  table.clCreatePipe = kEntry<create_pipe>;
  table.clGetPipeInfo = kEntry<get_pipe_info>;
}

}  // namespace yoke::icd
