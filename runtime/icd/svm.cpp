#include "runtime/icd/svm.hpp"

#include <bit>
#include <map>

#include "runtime/icd/machine.hpp"
#include "runtime/icd/transfer.hpp"
#include "runtime/support/errors.hpp"

namespace yoke::icd {
namespace {

struct SvmRegistry {
  /// Guards `by_address`, which has the highest first.
  std::mutex mutex;
  std::map<const void*, SvmPlace, std::greater<>> by_address;
};

/// Never destroyed, since programs free memory in their static destructors.
SvmRegistry& svm_registry() {
  static auto* const registry = new SvmRegistry;
  return *registry;
}

void* CL_API_CALL svm_alloc(cl_context context, cl_svm_mem_flags flags, std::size_t size,
                            cl_uint alignment) {
  void* pointer = nullptr;
  core::attempt([&] {
    checked(context);
    require(flags == 0 || flags == CL_MEM_READ_WRITE || flags == CL_MEM_READ_ONLY ||
            flags == CL_MEM_WRITE_ONLY);
    require(size > 0 && size <= machine().lead.max_allocation);
    require(alignment == 0 || (std::has_single_bit(alignment) && alignment <= kBaseAlignment));
    const auto allocation = allocate(static_cast<Bytes>(size));
    const std::lock_guard lock(svm_registry().mutex);
    svm_registry().by_address.emplace(allocation->data(),
                                      SvmPlace{{allocation}, flags == CL_MEM_READ_ONLY});
    pointer = allocation->data();
  });
  return pointer;
}

/// Commands that use the memory keep it until they are over.
void CL_API_CALL svm_free(cl_context /*context*/, void* pointer) {
  std::unique_lock lock(svm_registry().mutex);
  const auto entry = svm_registry().by_address.extract(pointer);
  lock.unlock();
}

core::Block svm_span(const void* pointer, std::size_t size) {
  require(pointer != nullptr);
  core::Block block = find_svm(pointer).block;
  require_within(block.offset, size,
                 block.allocation ? block.allocation->size() : kLargestHostBlock);
  return block;
}

using SvmFreer = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);

void enqueue_svm_free(cl_command_queue handle, cl_uint pointer_count, void** pointers,
                      SvmFreer freer, void* user_data, cl_uint count, const cl_event* waits,
                      cl_event* event) {
  const Ref<_cl_command_queue> queue(&checked(handle));
  const std::span<void* const> given = list_of(pointer_count, pointers);
  const auto free_all = [=, list = std::vector(given.begin(), given.end())]() mutable {
    if (freer) return freer(queue.get(), pointer_count, list.data(), user_data);
    for (void* pointer : list) svm_free(nullptr, pointer);
  };
  queue->enqueue({CL_COMMAND_SVM_FREE, count, waits, event}, [free_all](Afters after, bool) {
    return core::HostWork::task(machine().core, "free", {}, free_all, after);
  });
}

void enqueue_svm_memcpy(cl_command_queue queue, cl_bool blocking, void* to, const void* from,
                        std::size_t size, cl_uint count, const cl_event* waits, cl_event* event) {
  enqueue_copy(&checked(queue), {CL_COMMAND_SVM_MEMCPY, count, waits, event, blocking != 0},
               svm_span(to, size), svm_span(from, size), {Bytes(size)});
}

void enqueue_svm_fill(cl_command_queue queue, void* to, const void* pattern,
                      std::size_t pattern_size, std::size_t size, cl_uint count,
                      const cl_event* waits, cl_event* event) {
  enqueue_fill(&checked(queue), {CL_COMMAND_SVM_MEMFILL, count, waits, event}, svm_span(to, size),
               {Bytes(size)},
               fill_pattern(pattern, pattern_size, reinterpret_cast<std::uintptr_t>(to), size));
}

void enqueue_svm_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* pointer,
                     std::size_t size, cl_uint count, const cl_event* waits, cl_event* event) {
  checked(queue);
  const core::Block block = svm_span(pointer, size);
  require(block.allocation && size > 0);
  enqueue_host_access(queue, {CL_COMMAND_SVM_MAP, count, waits, event, blocking != 0}, block,
                      {Bytes(size)}, mode_of_map(flags));
}

/// A map for writing has made the host the owner already.
void enqueue_svm_unmap(cl_command_queue queue, void* pointer, cl_uint count, const cl_event* waits,
                       cl_event* event) {
  checked(queue);
  require(svm_span(pointer, 0).allocation != nullptr);
  queue->enqueue({CL_COMMAND_SVM_UNMAP, count, waits, event}, submit_marker);
}

/// The next map or launch moves what it needs.
void enqueue_svm_migrate(cl_command_queue queue, cl_uint pointer_count, const void** pointers,
                         const std::size_t* sizes, cl_mem_migration_flags flags, cl_uint count,
                         const cl_event* waits, cl_event* event) {
  checked(queue);
  require(pointer_count > 0 && pointers && (flags & ~kMigrationFlags) == 0);
  for (cl_uint i = 0; i < pointer_count; ++i)
    require(svm_span(pointers[i], sizes ? sizes[i] : 0).allocation != nullptr);
  queue->enqueue({CL_COMMAND_SVM_MIGRATE_MEM, count, waits, event}, submit_marker);
}

}  // namespace

SvmPlace find_svm(const void* pointer) {
  const std::lock_guard lock(svm_registry().mutex);
  const auto below = svm_registry().by_address.lower_bound(pointer);
  if (below != svm_registry().by_address.end()) {
    SvmPlace place = below->second;
    place.block.offset =
        reinterpret_cast<std::intptr_t>(pointer) - reinterpret_cast<std::intptr_t>(below->first);
    if (place.block.offset < place.block.allocation->size()) return place;
  }
  return {{nullptr, static_cast<std::byte*>(const_cast<void*>(pointer))}};
}

void add_svm_calls(cl_icd_dispatch& table) {
  table.clSVMAlloc = svm_alloc;
  table.clSVMFree = svm_free;
  table.clEnqueueSVMFree = kEntry<enqueue_svm_free>;
  table.clEnqueueSVMMemcpy = kEntry<enqueue_svm_memcpy>;
  table.clEnqueueSVMMemFill = kEntry<enqueue_svm_fill>;
  table.clEnqueueSVMMap = kEntry<enqueue_svm_map>;
  table.clEnqueueSVMUnmap = kEntry<enqueue_svm_unmap>;
  table.clEnqueueSVMMigrateMem = kEntry<enqueue_svm_migrate>;
}

}  // namespace yoke::icd
