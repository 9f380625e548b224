// Buffers, images and pipes: each is a run of bytes in one of the core's allocations.
#pragma once

#include "runtime/execution/copies.hpp"
#include "runtime/icd/context.hpp"

namespace yoke::icd {

using core::Bytes;

/// The size of the widest OpenCL type. Kernels take offsets, so no driver's own limit applies.
inline constexpr std::size_t kBaseAlignment = 128;
inline constexpr cl_uint kLargestPacket = 1 << 20;
inline constexpr cl_mem_migration_flags kMigrationFlags =
    CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;

/// Lives for as long as a memory object or any unfinished command on it.
struct Store {
  Store() = default;
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// Lets go of the memory. Returns what then tells the program, if it asked.
  std::function<void()> retire();

  /// What the allocation's bytes belong to, if not to itself or to the program.
  std::shared_ptr<void> owner;
  std::shared_ptr<core::Allocation> allocation;
  std::vector<std::function<void()>> on_destruction;
};

/// A part of a memory object that the host has mapped.
struct Mapping {
  core::Block host;
  Bytes offset = 0;
  core::Extent extent;
  bool writes = false;
};

}  // namespace yoke::icd

struct _cl_mem : yoke::icd::Object<_cl_mem, CL_INVALID_MEM_OBJECT> {
  ~_cl_mem();

  /// Whoever holds the result keeps the Store alive.
  std::shared_ptr<yoke::core::Allocation> allocation() const {
    return {store, store->allocation.get()};
  }
  /// The object's bytes from `at` on, with an image's pitches.
  yoke::core::Block block(yoke::icd::Bytes at) const {
    return {allocation(), nullptr, offset + at, image ? image->row_bytes() : 0,
            image ? image->slice_bytes() : 0};
  }
  /// Refuses unless the flags let the host do that.
  void require_host_access(bool reads, bool writes) const;

  yoke::icd::Ref<_cl_context> context;
  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
  cl_mem_flags flags = 0;
  std::vector<cl_mem_properties> properties;
  /// The buffer under a sub-buffer or a 1-D image buffer.
  yoke::icd::Ref<_cl_mem> parent;
  std::shared_ptr<yoke::icd::Store> store = std::make_shared<yoke::icd::Store>();
  yoke::icd::Bytes offset = 0;
  yoke::icd::Bytes size = 0;
  /// The program's memory, under CL_MEM_USE_HOST_PTR.
  yoke::core::Block host;
  bool on_svm = false;

  std::optional<yoke::core::ImageLayout> image;
  /// What kernels see of a 1-D image buffer. Launches copy between it and the buffer.
  std::shared_ptr<yoke::core::Allocation> shadow;
  cl_uint packet_bytes = 0;
  cl_uint packets = 0;

  /// Guards `mappings`, and the store's callbacks.
  std::mutex mutex;
  std::vector<yoke::icd::Mapping> mappings;
};

namespace yoke::icd {

/// A new object with no memory yet. Checks the flags, and that `host` is given if they need it.
Ref<_cl_mem> new_memory(cl_context context, cl_mem_object_type type, cl_mem_flags flags,
                        const void* host);
void check_memory_flags(cl_mem_flags flags);
/// Makes `memory` a window on `size` bytes of `buffer`, with the flags that it inherits.
void place_within(_cl_mem& memory, _cl_mem& buffer, Bytes origin, Bytes size);
/// Throws the right Refusal if the host has not that much memory.
std::shared_ptr<core::Allocation> allocate(Bytes size, std::optional<core::ImageLayout> image = {});
/// No memory properties are defined, so a list can only be empty.
std::vector<cl_mem_properties> read_memory_properties(const cl_mem_properties* list);

/// These check a command's queue, and that the object is of that kind and of the queue's context.
_cl_mem& memory_for(cl_command_queue queue, cl_mem memory);
_cl_mem& buffer_for(cl_command_queue queue, cl_mem memory);
_cl_mem& image_for(cl_command_queue queue, cl_mem memory);

}  // namespace yoke::icd
