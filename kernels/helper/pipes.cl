// OpenCL 2.0 pipes in OpenCL C 1.2, on the layout of pipe_layout.hpp.
//
// A kernel holds one end of a pipe, and launches that share a pipe run one after the other. So a
// launch sees the other end stand still, and a commit has nothing left to do.

typedef struct {
  uint position, claimed, padding[30];
} __yoke_pipe_end;

typedef struct {
  __yoke_pipe_end reader, writer;
  uint capacity, mask, packet_bytes, padding[29];
} __yoke_pipe_header;

typedef __global __yoke_pipe_header* __yoke_pipe;

// The number of packets in the high half, and the position of the first in the low one.
#define reserve_id_t ulong
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID ((ulong)0)
#undef is_valid_reserve_id
#define is_valid_reserve_id(id) ((bool)((id) != 0))

// Advances `end` by `count` unless that passes `limit`. Room is claimed first, by an addition that
// is undone if it overshoots, since compare-and-swap alone collapses under a GPU's contention.
// Another's overshoot must not look like a full pipe, so only `position` can refuse. The loop
// repeats only within reach of the limit, and the first try reads nothing, since on a CPU that
// would fetch the contended cache line twice.
ulong __yoke_reserve(volatile __global __yoke_pipe_end* end, uint limit, uint count) {
  // Overshoots this small cannot add up to 2^31.
  bool optimistic = count <= 1024;
  ulong id = 0;
  while (id == 0 && count != 0 && (optimistic || count <= limit - end->position)) {
    bool claimed;
    if (optimistic) {
      claimed = (int)(limit - atomic_add(&end->claimed, count) - count) >= 0;
      if (!claimed) atomic_sub(&end->claimed, count);
      optimistic = false;
    } else {
      const uint seen = end->claimed;
      claimed = (int)(limit - seen) >= (int)count &&
                atomic_cmpxchg(&end->claimed, seen, seen + count) == seen;
    }
    if (claimed) id = (ulong)count << 32 | atomic_add(&end->position, count);
  }
  return id;
}

__YOKE_INLINE ulong __yoke_reserve_read_pipe(__yoke_pipe p, uint count) {
  return __yoke_reserve(&p->reader, p->writer.position, count);
}

__YOKE_INLINE ulong __yoke_reserve_write_pipe(__yoke_pipe p, uint count) {
  return __yoke_reserve(&p->writer, p->reader.position + p->capacity, count);
}

// The first barrier lets everyone finish reading the previous reservation.
#define __YOKE_GROUP_RESERVE(name)                                                            \
  __YOKE_INLINE ulong __yoke_work_group_##name(__yoke_pipe p, uint count, __local ulong* id) { \
    barrier(CLK_LOCAL_MEM_FENCE);                                                             \
    if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) {                         \
      *id = __yoke_##name(p, count);                                                          \
    }                                                                                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                                             \
    return *id;                                                                               \
  }
__YOKE_GROUP_RESERVE(reserve_read_pipe)
__YOKE_GROUP_RESERVE(reserve_write_pipe)

__YOKE_INLINE void __yoke_commit(__yoke_pipe p, ulong id) {}

__YOKE_INLINE uint __yoke_get_pipe_num_packets(volatile __global __yoke_pipe_header* p) {
  return p->writer.position - p->reader.position;
}

__YOKE_INLINE uint __yoke_get_pipe_max_packets(__yoke_pipe p) { return p->capacity; }

// Transfers have a `name` for each packet type and address space. They are declared here, and
// defined after the user's code, where the type is known.
#define __YOKE_RESERVED(name, packet) \
  __YOKE_INLINE int name##_reserved(__yoke_pipe p, ulong id, uint index, packet* data)
#define __YOKE_PLAIN(name, packet) __YOKE_INLINE int name(__yoke_pipe p, packet* data)

#define __YOKE_DECLARE(name, space) \
  __YOKE_RESERVED(name, space void); \
  __YOKE_PLAIN(name, space void);

#define __YOKE_SLOT(type) ((__global type*)(p + 1))[((uint)id + index) & p->mask]
#define __YOKE_read(space, type) *(space type*)data = __YOKE_SLOT(type)
#define __YOKE_write(space, type) __YOKE_SLOT(type) = *(space type*)data

#define __YOKE_DEFINE(name, direction, space, type) \
  __YOKE_RESERVED(name, space void) {               \
    if (index >= (uint)(id >> 32)) return -1;       \
    __YOKE_##direction(space, type);                \
    return 0;                                       \
  }                                                 \
  __YOKE_PLAIN(name, space void) {                  \
    return name##_reserved(p, __yoke_reserve_##direction##_pipe(p, 1), 0, data); \
  }
