/* The ways in which a program waits for tasks, as libomp shows them. */
#include "runtime/sanitizer/sanitizer.h"

// NOLINTBEGIN(readability-non-const-parameter,misc-unused-parameters): OMPT
// fixes the types.
static void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint,
                    ompt_data_t *region, ompt_data_t *task, const void *code) {
  /* A worker leaves a region's last barrier only when the next one starts. */
  if (endpoint == ompt_scope_end && region &&
      kind != ompt_sync_region_reduction)
    ferry_wait_for_tasks(true, kind != ompt_sync_region_taskwait);
}

static void on_parallel_end(ompt_data_t *region, ompt_data_t *task, int flags,
                            const void *code) {
  ferry_wait_for_tasks(false, true);
}
// NOLINTEND(readability-non-const-parameter,misc-unused-parameters)

void ferry_watch_waits(ompt_set_callback_t set) {
  set(ompt_callback_sync_region, (ompt_callback_t)on_wait);
  set(ompt_callback_parallel_end, (ompt_callback_t)on_parallel_end);
}

#pragma GCC visibility push(default)
// NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage)

/* While it waits, the thread may run other tasks, which are not the
 * construct. */
void __kmpc_omp_taskwait_deps_51(void *ident, int32_t thread, int32_t count,
                                 Dependence *list, int32_t more_count,
                                 Dependence *more, int32_t no_wait) {
  ferry_depend(list, count);
  int own = ferry_swap_task(NO_TASK);
  FERRY_NEXT(__kmpc_omp_taskwait_deps_51)(ident, thread, count, list,
                                          more_count, more, no_wait);
  ferry_swap_task(own);
}

void __kmpc_omp_wait_deps(void *ident, int32_t thread, int32_t count,
                          Dependence *list, int32_t more_count,
                          Dependence *more) {
  __kmpc_omp_taskwait_deps_51(ident, thread, count, list, more_count, more, 0);
}

int32_t __kmpc_omp_task_with_deps(void *ident, int32_t thread, void *task,
                                  int32_t count, Dependence *list,
                                  int32_t more_count, Dependence *more) {
  ferry_depend(list, count);
  return FERRY_NEXT(__kmpc_omp_task_with_deps)(ident, thread, task, count, list,
                                               more_count, more);
}

// NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage)
#pragma GCC visibility pop
