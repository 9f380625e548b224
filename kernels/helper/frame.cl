// Starts every rewritten program: the work-item functions, as the unsplit launch answers them.

// Clang keeps quiet about these inside macros, which have been expanded by now.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wparentheses-equality"
#pragma clang diagnostic ignored "-Wself-assign"
#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Wunused-value"
#endif

// Not `static`, which OpenCL C 1.1 lacks, nor `inline`, which needs a second definition.
#define __YOKE_INLINE __attribute__((always_inline))

// PieceFrame of piece_frame.hpp. An array would go to memory when its index is not constant.
typedef struct {
  ulong x, y, z;
} __yoke_index;

typedef struct {
  __yoke_index first_item, first_group, global_size, group_count, global_offset;
  ulong padding;
} __yoke_piece_frame;

#define __YOKE_ALONG(d, index, beyond) \
  (size_t)(d == 0 ? index.x : d == 1 ? index.y : d == 2 ? index.z : beyond)

__YOKE_INLINE size_t __yoke_get_global_id(uint d, __yoke_piece_frame frame) {
  return get_global_id(d) + __YOKE_ALONG(d, frame.first_item, 0);
}

__YOKE_INLINE size_t __yoke_get_group_id(uint d, __yoke_piece_frame frame) {
  return get_group_id(d) + __YOKE_ALONG(d, frame.first_group, 0);
}

__YOKE_INLINE size_t __yoke_get_global_size(uint d, __yoke_piece_frame frame) {
  return __YOKE_ALONG(d, frame.global_size, 1);
}

__YOKE_INLINE size_t __yoke_get_num_groups(uint d, __yoke_piece_frame frame) {
  return __YOKE_ALONG(d, frame.group_count, 1);
}

__YOKE_INLINE size_t __yoke_get_global_offset(uint d, __yoke_piece_frame frame) {
  return __YOKE_ALONG(d, frame.global_offset, 0);
}

__YOKE_INLINE size_t __yoke_get_global_linear_id(__yoke_piece_frame frame) {
  const ulong x = __yoke_get_global_id(0, frame) - frame.global_offset.x;
  const ulong y = __yoke_get_global_id(1, frame) - frame.global_offset.y;
  const ulong z = __yoke_get_global_id(2, frame) - frame.global_offset.z;
  return (size_t)((z * frame.global_size.y + y) * frame.global_size.x + x);
}
