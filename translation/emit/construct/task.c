/* Target tasks. A deferred task takes every value that its action needs with
 * it, evaluated when the construct is met, and builds its arrays on its own
 * stack when it runs. A task that is not deferred runs its action in place. */
#include "translation/emit/construct/emitter.h"
#include "translation/flang/flang.h"

/* The runtime's record of a task, which the task's own values follow. */
enum { HEADER_FIELDS = 5, TASK_IS_TIED = 1 };

LLVMValueRef ferry_thread_id(Emitter *e) {
  return FERRY_CALL(e->unit, RUNTIME_THREAD_ID, e->ident);
}

static LLVMValueRef emit_dependences(Emitter *e) {
  Unit *unit = e->unit;
  const Construct *construct = e->construct;
  LLVMTypeRef fields[] = {unit->size, unit->size, unit->i8};
  LLVMTypeRef record = LLVMStructTypeInContext(unit->context, fields, 3, false);
  LLVMValueRef list = ferry_alloca(
      e, LLVMArrayType2(record, construct->dependence_count), ".dep.arr.addr");
  for (size_t i = 0; i < construct->dependence_count; ++i) {
    const Dependence *dependence = &construct->dependences[i];
    /* The runtime compares addresses only. The length is upstream's. */
    LLVMValueRef values[] = {
        ferry_convert(unit, ferry_operand_value(e, dependence->address),
                      unit->size),
        LLVMConstInt(unit->size, construct->pointer_size, false),
        LLVMConstInt(unit->i8, dependence->kind, false)};
    for (unsigned field = 0; field < 3; ++field) {
      LLVMValueRef indices[] = {ferry_i64(unit, (int64_t)i),
                                ferry_i32(unit, field)};
      LLVMBuildStore(
          unit->builder, values[field],
          LLVMBuildInBoundsGEP2(unit->builder, record, list, indices, 2, ""));
    }
  }
  return list;
}

typedef struct {
  LLVMTypeRef type;
  FERRY_LIST(LLVMValueRef *) values;
} Task;

static Task lay_out(Emitter *e, size_t live) {
  Unit *unit = e->unit;
  Task task = {0};
  Table seen = {0};
  LLVMTypeRef *fields = FERRY_NEW(&e->arena, LLVMTypeRef, HEADER_FIELDS + live);
  for (unsigned i = 0; i < HEADER_FIELDS; ++i)
    fields[i] = i == 2 ? unit->i32 : unit->ptr;
  for (size_t i = 0; i < live; ++i) {
    LLVMValueRef *value = e->live.items[i];
    if (!*value || LLVMIsConstant(*value) ||
        ferry_table_get(&seen, (void *)value))
      continue;
    ferry_table_set(&e->arena, &seen, (void *)value, (void *)value);
    fields[HEADER_FIELDS + task.values.count] = LLVMTypeOf(*value);
    *FERRY_PUSH(&e->arena, task.values) = value;
  }
  task.type = LLVMStructTypeInContext(
      unit->context, fields, HEADER_FIELDS + (unsigned)task.values.count,
      false);
  return task;
}

static LLVMValueRef field(const Emitter *e, const Task *task,
                          LLVMValueRef record, size_t index) {
  return LLVMBuildStructGEP2(e->unit->builder, task->type, record,
                             HEADER_FIELDS + (unsigned)index, "");
}

/* The limit is the task's own, so it ends with the task. */
static void run_action(Emitter *e, Action action, void *data) {
  if (e->thread_limit) {
    LLVMValueRef thread = ferry_thread_id(e);
    FERRY_CALL(e->unit, RUNTIME_SET_THREAD_LIMIT, e->ident, thread,
               e->thread_limit);
  }
  if (action)
    action(e, data);
}

static LLVMValueRef emit_routine(Emitter *e, const Task *task, Action action,
                                 void *data) {
  Unit *unit = e->unit;
  LLVMTypeRef parameters[] = {unit->i32, unit->ptr};
  LLVMValueRef routine =
      ferry_add_function(e->unit, ".omp_target_task_proxy_func",
                         LLVMFunctionType(unit->i32, parameters, 2, false));
  Outside outside = ferry_enter_function(e, routine);
  LLVMValueRef *outer = FERRY_NEW(&e->arena, LLVMValueRef, task->values.count);
  for (size_t i = 0; i < task->values.count; ++i) {
    outer[i] = *task->values.items[i];
    LLVMValueRef value =
        LLVMBuildLoad2(unit->builder, LLVMTypeOf(outer[i]),
                       field(e, task, LLVMGetParam(routine, 1), i), "");
    LLVMSetAlignment(value, 4);
    *task->values.items[i] = value;
  }
  run_action(e, action, data);
  LLVMBuildRet(unit->builder, ferry_i32(unit, 0));
  ferry_shim_adopt_locations(routine, NULL);
  for (size_t i = 0; i < task->values.count; ++i)
    *task->values.items[i] = outer[i];
  ferry_leave_function(e, outside);
  return routine;
}

typedef struct {
  Reader *reader;
  bool forks;
} Search;

static MlirWalkResult find_fork(MlirOperation op, void *data) {
  Search *search = data;
  if (ferry_op_is(op, "llvm.call") || ferry_op_is(op, "llvm.invoke")) {
    MlirAttribute name = ferry_attribute(op, "callee");
    MlirOperation callee =
        name.ptr ? ferry_find_symbol(search->reader, name) : (MlirOperation){0};
    search->forks = !callee.ptr || !ferry_is_flang_runtime(callee);
  } else {
    search->forks =
        ferry_op_is(op, "omp.teams") || ferry_op_is(op, "omp.parallel");
  }
  return search->forks ? MlirWalkResultInterrupt : MlirWalkResultAdvance;
}

/* libomp gives a helper's task to the team that the helper is in when the task
 * is made, and aborts if that is a team of an earlier kernel's. So a kernel
 * that may start threads is not for the helpers wherever libomp would run it:
 * on the CPU device, and on the host when there is no device. */
static LLVMValueRef suits_helpers(Emitter *e) {
  Unit *unit = e->unit;
  LLVMTypeRef flag = LLVMInt1TypeInContext(unit->context);
  Search search = {.reader = &unit->reader};
  mlirOperationWalk(e->op, find_fork, &search, MlirWalkPreOrder);
  if (!search.forks || unit->reader.has_cpu_device)
    return LLVMConstInt(flag, !search.forks, false);
  LLVMValueRef count = ferry_convert(
      unit, ferry_call_runtime(unit, RUNTIME_DEVICE_COUNT, NULL, 0), unit->i64);
  return LLVMBuildICmp(unit->builder, LLVMIntULT,
                       ferry_device_number(unit, e->device), count, "");
}

static LLVMValueRef allocate_task(Emitter *e, LLVMValueRef for_helpers,
                                  const LLVMValueRef *arguments) {
  enum { ARGUMENTS = 7 };
  Unit *unit = e->unit;
  if (LLVMIsConstant(for_helpers))
    return ferry_call_runtime(unit,
                              LLVMIsNull(for_helpers)
                                  ? RUNTIME_TASK_ALLOC
                                  : RUNTIME_TARGET_TASK_ALLOC,
                              arguments, ARGUMENTS);
  LLVMValueRef record = ferry_alloca(e, unit->ptr, "");
  LLVMBasicBlockRef ordinary = ferry_begin_if(unit, for_helpers);
  LLVMBasicBlockRef done = ferry_new_block(unit, "target.task.made");
  LLVMBuildStore(
      unit->builder,
      ferry_call_runtime(unit, RUNTIME_TARGET_TASK_ALLOC, arguments, ARGUMENTS),
      record);
  LLVMBuildBr(unit->builder, done);
  ferry_start_block(unit, ordinary);
  LLVMBuildStore(
      unit->builder,
      ferry_call_runtime(unit, RUNTIME_TASK_ALLOC, arguments, ARGUMENTS),
      record);
  ferry_fall_into(unit, done);
  return LLVMBuildLoad2(unit->builder, unit->ptr, record, "");
}

static void emit_deferred(Emitter *e, bool for_helpers, Action action,
                          void *data) {
  Unit *unit = e->unit;
  Task task = lay_out(e, e->live.count);
  LLVMValueRef routine = emit_routine(e, &task, action, data);
  ferry_fall_into(unit, ferry_new_block(unit, "target.task"));
  LLVMValueRef thread = ferry_thread_id(e);
  LLVMValueRef arguments[] = {e->ident,
                              thread,
                              ferry_i32(unit, TASK_IS_TIED),
                              LLVMSizeOf(task.type),
                              ferry_i64(unit, 0),
                              routine,
                              e->device};
  LLVMValueRef record = allocate_task(
      e, for_helpers ? suits_helpers(e) : ferry_i32(unit, 0), arguments);
  for (size_t i = 0; i < task.values.count; ++i)
    LLVMSetAlignment(LLVMBuildStore(unit->builder, *task.values.items[i],
                                    field(e, &task, record, i)),
                     4);
  size_t count = e->construct->dependence_count;
  if (count) {
    LLVMValueRef list = emit_dependences(e);
    FERRY_CALL(unit, RUNTIME_TASK_WITH_DEPS, e->ident, thread, record,
               ferry_i32(unit, (int64_t)count), list);
  } else {
    FERRY_CALL(unit, RUNTIME_TASK, e->ident, thread, record);
  }
  ferry_fall_into(unit, ferry_new_block(unit, "target.task.cont"));
}

static void emit_undeferred(Emitter *e, Action action, void *data) {
  Unit *unit = e->unit;
  Task task = lay_out(e, 0);
  LLVMValueRef thread = ferry_thread_id(e);
  LLVMValueRef record =
      FERRY_CALL(unit, RUNTIME_TASK_ALLOC, e->ident, thread,
                 ferry_i32(unit, TASK_IS_TIED), LLVMSizeOf(task.type));
  size_t count = e->construct->dependence_count;
  if (count) {
    LLVMValueRef list = emit_dependences(e);
    FERRY_CALL(unit, RUNTIME_WAIT_DEPS, e->ident, thread,
               ferry_i32(unit, (int64_t)count), list);
  }
  FERRY_CALL(unit, RUNTIME_TASK_BEGIN, e->ident, thread, record);
  run_action(e, action, data);
  FERRY_CALL(unit, RUNTIME_TASK_COMPLETE, e->ident, thread, record);
}

bool ferry_may_defer(const Emitter *e) {
  return e->construct->nowait && !e->unit->reader.is_gpu &&
         !e->unit->reader.is_sanitized;
}

void ferry_emit_in_task(Emitter *e, bool for_helpers, Action action,
                        void *data) {
  /* A GPU runs nested constructs as they come, so they need no ordering. */
  bool has_tasks = !e->unit->reader.is_gpu;
  /* The sanitizer takes the construct for pending, though it runs at once. */
  bool is_watched = e->construct->nowait && e->unit->reader.is_sanitized &&
                    !e->unit->reader.is_device;
  if (is_watched)
    ferry_call_runtime(e->unit, RUNTIME_SANITIZER_DEFER, NULL, 0);
  if (has_tasks && e->is_deferred)
    emit_deferred(e, for_helpers, action, data);
  else if (has_tasks && (e->construct->dependence_count || e->thread_limit))
    emit_undeferred(e, action, data);
  else if (action)
    action(e, data);
  if (is_watched)
    ferry_call_runtime(e->unit, RUNTIME_SANITIZER_RESUME, NULL, 0);
}
