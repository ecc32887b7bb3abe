/* The routines that ask where a thread is, and that read or set OpenMP's
 * control variables. Of those, only the number of threads can be changed. */
#include "runtime/device/openmp/environment.h"
#include "runtime/device/openmp/team.h"

enum { SCHEDULE_STATIC = 1, DEFAULT_ALLOCATOR = 1 };

int32_t __kmpc_global_thread_num(const Ident *ident) {
  return (int32_t)hardware_thread();
}

uint32_t __kmpc_get_hardware_thread_id_in_block(void) {
  return hardware_thread();
}

uint32_t __kmpc_get_hardware_num_threads_in_block(void) {
  return __gpu_num_threads_x();
}

uint32_t __kmpc_get_hardware_num_blocks(void) { return __gpu_num_blocks_x(); }
uint32_t __kmpc_get_warp_size(void) { return __gpu_num_lanes(); }
int8_t __kmpc_is_spmd_exec_mode(void) { return (int8_t)__ferry_is_spmd; }

uint16_t __kmpc_parallel_level(const Ident *ident, int32_t thread) {
  return (uint16_t)level();
}

uint32_t omp_get_team_num(void) { return __gpu_block_id_x(); }
uint32_t omp_get_num_teams(void) { return __gpu_num_blocks_x(); }
uint32_t omp_get_max_teams(void) { return __gpu_num_blocks_x(); }
uint32_t omp_get_thread_num(void) { return thread_number(); }
uint32_t omp_get_num_threads(void) { return team_size(); }
uint32_t omp_get_num_procs(void) { return __gpu_num_threads_x(); }
uint32_t omp_get_thread_limit(void) { return workers() ? workers() : 1; }
uint32_t omp_get_teams_thread_limit(void) { return omp_get_thread_limit(); }
uint32_t omp_get_level(void) { return level(); }
uint32_t omp_get_active_level(void) { return level() && __ferry_team_size > 1; }
uint32_t omp_in_parallel(void) { return omp_get_active_level(); }

int32_t omp_get_team_size(uint32_t ancestor) {
  if (ancestor > level())
    return -1;
  return ancestor == 1 ? (int32_t)__ferry_team_size : 1;
}

int32_t omp_get_ancestor_thread_num(uint32_t ancestor) {
  if (ancestor > level())
    return -1;
  return omp_get_team_size(ancestor) > 1 ? (int32_t)hardware_thread() : 0;
}

/* Within a region it would apply to nested ones, which have one thread. */
void omp_set_num_threads(int32_t threads) {
  if (level() == 0 && threads > 0)
    __ferry_wanted_threads = (uint32_t)threads;
}

uint32_t omp_get_max_threads(void) {
  return __ferry_wanted_threads ? __ferry_wanted_threads
                                : omp_get_thread_limit();
}

void omp_set_dynamic(int32_t is_dynamic) {}
int32_t omp_get_dynamic(void) { return 0; }
void omp_set_nested(int32_t is_nested) {}
int32_t omp_get_nested(void) { return 0; }
void omp_set_max_active_levels(int32_t levels) {}
int32_t omp_get_max_active_levels(void) { return 1; }
int32_t omp_get_supported_active_levels(void) { return 1; }
void omp_set_schedule(int32_t kind, int32_t chunk) {}

void omp_get_schedule(int32_t *kind, int32_t *chunk) {
  *kind = SCHEDULE_STATIC;
  *chunk = 1;
}

int32_t omp_get_cancellation(void) { return 0; }
int32_t omp_in_final(void) { return 0; }
int32_t omp_get_max_task_priority(void) { return 0; }
uintptr_t omp_get_default_allocator(void) { return DEFAULT_ALLOCATOR; }
void omp_set_default_allocator(uintptr_t allocator) {}

/* Threads are not bound, and there are no places. */
int32_t omp_get_proc_bind(void) { return 0; }
int32_t omp_get_num_places(void) { return 0; }
int32_t omp_get_place_num(void) { return -1; }
int32_t omp_get_place_num_procs(int32_t place) { return 0; }
int32_t omp_get_partition_num_places(void) { return 0; }
void omp_get_place_proc_ids(int32_t place, void *ids) {}
void omp_get_partition_place_nums(void *places) {}

int32_t omp_is_initial_device(void) { return 0; }

uint32_t omp_get_num_devices(void) {
  return __omp_rtl_device_environment.device_count;
}

uint32_t omp_get_device_num(void) {
  return __omp_rtl_device_environment.device_number;
}

uint32_t omp_get_initial_device(void) { return omp_get_num_devices(); }
uint32_t omp_get_default_device(void) { return omp_get_device_num(); }

double omp_get_wtick(void) {
  return 1 / (double)__omp_rtl_device_environment.clock_frequency;
}

double omp_get_wtime(void) {
  return (double)__builtin_readsteadycounter() * omp_get_wtick();
}
