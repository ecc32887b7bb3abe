/* Tasks in the kernels of clang. Each runs at once on the thread that creates
 * it, which satisfies every dependence and leaves nothing to wait for. */
#include "runtime/device/openmp/team.h"

typedef struct Task Task;
typedef int32_t TaskEntry(int32_t thread, Task *task);
struct Task {
  void *shared;
  TaskEntry *entry;
};

Task *__kmpc_omp_task_alloc(const Ident *ident, int32_t thread, int32_t flags,
                            size_t task_bytes, size_t shared_bytes,
                            TaskEntry *entry) {
  size_t offset = (task_bytes + sizeof(void *) - 1) & -sizeof(void *);
  Task *task = __ferry_must_allocate(offset + shared_bytes);
  *task = (Task){(char *)task + offset, entry};
  return task;
}

int32_t __kmpc_omp_task(const Ident *ident, int32_t thread, Task *task) {
  task->entry(thread, task);
  free(task);
  return 0;
}

int32_t __kmpc_omp_task_with_deps(const Ident *ident, int32_t thread,
                                  Task *task, int32_t count, void *dependences,
                                  int32_t other_count, void *others) {
  return __kmpc_omp_task(ident, thread, task);
}

void __kmpc_omp_task_begin_if0(const Ident *ident, int32_t thread, Task *task) {
}

void __kmpc_omp_task_complete_if0(const Ident *ident, int32_t thread,
                                  Task *task) {
  free(task);
}

void __kmpc_omp_wait_deps(const Ident *ident, int32_t thread, int32_t count,
                          void *dependences, int32_t other_count,
                          void *others) {}

void __kmpc_omp_taskwait_deps_51(const Ident *ident, int32_t thread,
                                 int32_t count, void *dependences,
                                 int32_t other_count, void *others,
                                 int32_t nowait) {}

int32_t __kmpc_omp_taskwait(const Ident *ident, int32_t thread) { return 0; }

int32_t __kmpc_omp_taskyield(const Ident *ident, int32_t thread, int32_t end) {
  return 0;
}

void __kmpc_taskgroup(const Ident *ident, int32_t thread) {}
void __kmpc_end_taskgroup(const Ident *ident, int32_t thread) {}
