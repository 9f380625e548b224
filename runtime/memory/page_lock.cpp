#include "runtime/memory/page_lock.hpp"

#include "runtime/support/errors.hpp"

namespace yoke::core {

// OpenCL has no call for this. A GPU's driver locks the memory of a CL_MEM_USE_HOST_PTR buffer
// once any byte of it is mapped, and from then on knows the addresses in any copy.
void PageLock::add(const Device& device) {
  const Hardware& hardware = device.hardware();
  // A server that was given up may still answer, so its bytes always pass through slots.
  if (hardware.remote) return;
  const bool has_dma =
      hardware.info.type == DeviceType::gpu && !hardware.zero_copy && !hardware.compiles_at_launch;
  const auto most = static_cast<Bytes>(hardware.max_allocation / 4096 * 4096);
  const std::exception_ptr refusal = attempt([&] {
    for (Bytes at = 0; has_dma && at < size_; at += most) {
      const Bytes size = std::min(most, size_ - at);
      Mapping mapping{device.prompt(), device.wrap(const_cast<std::byte*>(data_) + at, size),
                      nullptr};
      mapping.pointer =
          YOKE_CL_CREATE(clEnqueueMapBuffer, mapping.queue.get(), mapping.memory.get(), CL_TRUE,
                         CL_MAP_READ, size - 1, 1, 0, nullptr, nullptr);
      mappings_.push_back(std::move(mapping));
    }
  });
  if (!refusal) devices_ |= scheduler::only(device.slot);
}

PageLock::~PageLock() {
  for (const Mapping& mapping : mappings_) {
    attempt([&] {
      YOKE_CL(clEnqueueUnmapMemObject, mapping.queue.get(), mapping.memory.get(), mapping.pointer,
              0, nullptr, nullptr);
      cl::finish(mapping.queue.get());
    });
  }
}

}  // namespace yoke::core
