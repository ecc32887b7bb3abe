/* Reductions for the kernels of clang, of the stock flang, and of Ferry's first
 * release. The compiler passes a list of a thread's partial results, and
 * functions that move and combine such lists. Each entry point returns 1 to the
 * one thread whose list then holds the total. */
#include "runtime/device/openmp/team.h"

/* Each lane fetches the list of the lane `distance` above it. With FOLD, the
 * lanes below `distance` combine it with their own, and the others take it. */
typedef void Shuffle(void *list, int16_t lane, int16_t distance, int16_t how);
enum { FOLD = 1 };
/* Gives thread n the list of the first lane of warp n. */
typedef void Gather(void *list, int32_t warps);
typedef void BufferStep(void *buffer, int32_t slot, void *list);

/* How many lanes of this thread's warp are in the parallel region. */
static uint32_t lanes_in_team(void) {
  uint32_t rest = team_size() - (thread_number() & -__gpu_num_lanes());
  return rest < __gpu_num_lanes() ? rest : __gpu_num_lanes();
}

int32_t __kmpc_shuffle_int32(int32_t value, int16_t distance, int16_t width) {
  uint32_t lanes = lanes_in_team(), source = __gpu_lane_id() + distance;
  return (int32_t)__gpu_shuffle_idx_u32(
      UINT64_MAX >> (64 - lanes), source < lanes ? source : __gpu_lane_id(),
      (uint32_t)value, __gpu_num_lanes());
}

int64_t __kmpc_shuffle_int64(int64_t value, int16_t distance, int16_t width) {
  uint32_t low = __kmpc_shuffle_int32((int32_t)value, distance, width);
  uint32_t high = __kmpc_shuffle_int32((int32_t)(value >> 32), distance, width);
  return (int64_t)((uint64_t)high << 32 | low);
}

static void fold_lanes(void *list, Shuffle *shuffle, uint32_t lanes) {
  for (; lanes > 1; lanes = (lanes + 1) / 2)
    shuffle(list, (int16_t)__gpu_lane_id(), (int16_t)(lanes / 2), FOLD);
}

int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(const Ident *ident,
                                               uint64_t bytes, void *list,
                                               Shuffle *shuffle,
                                               Gather *gather) {
  uint32_t warps = (team_size() + __gpu_num_lanes() - 1) / __gpu_num_lanes();
  fold_lanes(list, shuffle, lanes_in_team());
  if (warps > 1) {
    gather(list, (int32_t)warps);
    if (thread_number() < __gpu_num_lanes())
      fold_lanes(list, shuffle, warps);
  }
  return thread_number() == 0;
}

void *__kmpc_reduction_get_fixed_buffer(void) {
  return __ferry_launch->reduction_buffer;
}

/* The teams take turns at the buffer's first slot, and the last one reads
 * it. */
int32_t __kmpc_nvptx_teams_reduce_nowait_v2(
    const Ident *ident, void *buffer, uint32_t slots, uint64_t bytes,
    void *list, Shuffle *shuffle, Gather *gather, BufferStep *store,
    BufferStep *add_to_buffer, BufferStep *load, BufferStep *add_to_list) {
  if (hardware_thread() != leader())
    return 0;
  LaunchEnvironment *launch = __ferry_launch;
  __ferry_lock(&launch->lock);
  (launch->teams_done ? add_to_buffer : store)(buffer, 0, list);
  bool is_last = ++launch->teams_done == __gpu_num_blocks_x();
  if (is_last) {
    load(buffer, 0, list);
    launch->teams_done = 0;
  }
  __ferry_unlock(&launch->lock);
  return is_last;
}
