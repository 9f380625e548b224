#include "runtime/icd/memory.hpp"

#include <bit>

#include "runtime/icd/answer.hpp"
#include "runtime/icd/machine.hpp"
#include "runtime/icd/queue.hpp"

namespace yoke::icd {
namespace {

constexpr cl_mem_flags kKernelAccess = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags kHostAccess =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags kPlacement =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void get_memory_info(cl_mem handle, cl_mem_info name, std::size_t room, void* to,
                     std::size_t* size) {
  _cl_mem& memory = checked(handle);
  const Answer answer{room, to, size};
  switch (name) {
    case CL_MEM_TYPE:
      return answer.value<cl_mem_object_type>(memory.type);
    case CL_MEM_FLAGS:
      return answer.value<cl_mem_flags>(memory.flags);
    case CL_MEM_SIZE:
      return answer.value<std::size_t>(memory.size);
    case CL_MEM_HOST_PTR:
      return answer.value<void*>(memory.host.data);
    case CL_MEM_MAP_COUNT: {
      const std::lock_guard lock(memory.mutex);
      return answer.value<cl_uint>(memory.mappings.size());
    }
    case CL_MEM_REFERENCE_COUNT:
      return answer.value<cl_uint>(memory.references());
    case CL_MEM_CONTEXT:
      return answer.value<cl_context>(memory.context.get());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return answer.value<cl_mem>(memory.parent.get());
    case CL_MEM_OFFSET:
      return answer.value<std::size_t>(memory.parent ? memory.offset - memory.parent->offset : 0);
    case CL_MEM_USES_SVM_POINTER:
      return answer.value<cl_bool>(memory.on_svm);
    case CL_MEM_PROPERTIES:
      return answer.list(memory.properties);
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

void set_memory_destructor(cl_mem memory, void(CL_CALLBACK* callback)(cl_mem, void*),
                           void* user_data) {
  const std::lock_guard lock(checked(memory).mutex);
  require(callback != nullptr);
  memory->store->on_destruction.emplace_back([=] { callback(memory, user_data); });
}

/// Only a move to the host is carried out. Which device needs what is known at the next launch.
void enqueue_migrate(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                     cl_mem_migration_flags flags, cl_uint wait_count, const cl_event* waits,
                     cl_event* event) {
  checked(queue);
  require(count > 0);
  require((flags & ~kMigrationFlags) == 0);
  std::vector<core::Touch> touches;
  for (cl_mem object : list_of(count, objects)) {
    const _cl_mem& memory = memory_for(queue, object);
    if (flags == CL_MIGRATE_MEM_OBJECT_HOST)
      touches.push_back({memory.allocation(), {memory.offset, memory.offset + memory.size}});
  }
  queue->enqueue({CL_COMMAND_MIGRATE_MEM_OBJECTS, wait_count, waits, event},
                 [touches](Afters after, bool) {
                   return core::HostWork::task(
                       machine().core, "migrate", touches, [] {}, after);
                 });
}

}  // namespace

std::function<void()> Store::retire() {
  allocation = nullptr;
  if (on_destruction.empty()) return nullptr;
  // The owner is kept until then, so that a sub-buffer's callbacks come before its parent's.
  return [calls = std::exchange(on_destruction, {}), kept = owner] {
    std::for_each(calls.rbegin(), calls.rend(), [](const auto& call) { call(); });
  };
}

Store::~Store() {
  if (std::function<void()> notify = retire()) call_back(std::move(notify));
}

void check_memory_flags(cl_mem_flags flags) {
  require((flags & ~(kKernelAccess | kHostAccess | kPlacement)) == 0);
  require(std::popcount(flags & kKernelAccess) <= 1 && std::popcount(flags & kHostAccess) <= 1);
  require((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & kPlacement) == CL_MEM_USE_HOST_PTR);
}

Ref<_cl_mem> new_memory(cl_context context, cl_mem_object_type type, cl_mem_flags flags,
                        const void* host) {
  checked(context);
  check_memory_flags(flags);
  require((host != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0),
          CL_INVALID_HOST_PTR);
  auto memory = make<_cl_mem>();
  memory->context = context;
  memory->type = type;
  memory->flags = flags;
  return memory;
}

void place_within(_cl_mem& memory, _cl_mem& buffer, Bytes origin, Bytes size) {
  require((memory.flags & kPlacement) == 0);
  const auto inherit = [&](cl_mem_flags group, cl_mem_flags widest, cl_mem_flags narrowest) {
    const cl_mem_flags own = memory.flags & group;
    const cl_mem_flags given = buffer.flags & group;
    require(own == 0 || own == given || own == narrowest || given == 0 || given == widest);
    if (own == 0) memory.flags |= given;
  };
  inherit(kKernelAccess, CL_MEM_READ_WRITE, 0);
  inherit(kHostAccess, 0, CL_MEM_HOST_NO_ACCESS);
  inherit(kPlacement, 0, 0);
  memory.parent = &buffer;
  memory.store->owner = buffer.store;
  memory.store->allocation = buffer.store->allocation;
  memory.offset = buffer.offset + origin;
  memory.size = size;
  if (buffer.host.data) memory.host.data = buffer.host.data + origin;
  memory.on_svm = buffer.on_svm;
}

std::shared_ptr<core::Allocation> allocate(Bytes size, std::optional<core::ImageLayout> image) {
  try {
    return std::make_shared<core::Allocation>(machine().core.memories, size, image);
  } catch (const Error&) {
    throw Refusal{CL_MEM_OBJECT_ALLOCATION_FAILURE};
  }
}

std::vector<cl_mem_properties> read_memory_properties(const cl_mem_properties* list) {
  return read_properties(list, CL_INVALID_PROPERTY,
                         [](auto, auto) { throw Refusal{CL_INVALID_PROPERTY}; });
}

_cl_mem& memory_for(cl_command_queue queue, cl_mem memory) {
  checked(queue);
  require(checked(memory).context == queue->context, CL_INVALID_CONTEXT);
  return *memory;
}

_cl_mem& buffer_for(cl_command_queue queue, cl_mem memory) {
  require(memory_for(queue, memory).type == CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT);
  return *memory;
}

_cl_mem& image_for(cl_command_queue queue, cl_mem memory) {
  require(memory_for(queue, memory).image.has_value(), CL_INVALID_MEM_OBJECT);
  return *memory;
}

void add_memory_calls(cl_icd_dispatch& table) {
  table.clRetainMemObject = kEntry<retain<_cl_mem>>;
  table.clReleaseMemObject = kEntry<release<_cl_mem>>;
  table.clGetMemObjectInfo = kEntry<get_memory_info>;
  table.clSetMemObjectDestructorCallback = kEntry<set_memory_destructor>;
  table.clEnqueueMigrateMemObjects = kEntry<enqueue_migrate>;
}

}  // namespace yoke::icd

/// Programs expect the callbacks of an idle object to be over when its last release returns.
_cl_mem::~_cl_mem() {
  if (store.use_count() > 1) return;
  if (const std::function<void()> notify = store->retire()) notify();
}

void _cl_mem::require_host_access(bool reads, bool writes) const {
  const cl_mem_flags forbidding = CL_MEM_HOST_NO_ACCESS | (reads ? CL_MEM_HOST_WRITE_ONLY : 0) |
                                  (writes ? CL_MEM_HOST_READ_ONLY : 0);
  yoke::icd::require((flags & forbidding) == 0, CL_INVALID_OPERATION);
}
