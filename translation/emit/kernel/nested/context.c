/* What every nested construct asks about itself and about its thread. */
#include "translation/emit/kernel/nested/nested.h"

LLVMValueRef ferry_clause_as(const Nested *n, ClauseKind clause,
                             LLVMTypeRef type) {
  MlirValue value = ferry_clause_value(&n->directive, clause);
  return value.ptr ? ferry_convert(n->unit,
                                   ferry_shim_value(n->unit->shim, value), type)
                   : NULL;
}

bool ferry_emit_region(Nested *n) {
  return ferry_shim_inline_region(
      n->unit->shim, mlirOperationGetRegion(n->directive.op, 0), NULL);
}

/* A GPU's runtime has no use for source positions. */
LLVMValueRef ferry_ident_of(const Nested *n) {
  if (ferry_on_gpu(n))
    return LLVMConstNull(n->unit->ptr);
  MlirOperation op = n->directive.op;
  MlirStringRef function =
      ferry_string_attribute(ferry_ancestor(op, "llvm.func"), "sym_name");
  return ferry_ident(n->unit, ferry_read_source(mlirOperationGetLocation(op)),
                     function.length ? function.data : "");
}

LLVMValueRef ferry_global_thread(const Nested *n) {
  return ferry_on_gpu(n)
             ? ferry_i32(n->unit, 0)
             : FERRY_CALL(n->unit, RUNTIME_THREAD_ID, ferry_ident_of(n));
}

static LLVMValueRef ask(Unit *unit, RuntimeFunction function) {
  return LLVMBuildZExt(unit->builder,
                       ferry_call_runtime(unit, function, NULL, 0), unit->i64,
                       "");
}

static const Nested *parallel_around(const Nested *n) {
  while (n && !ferry_is_directive(n, DIRECTIVE_PARALLEL))
    n = n->outer;
  return n;
}

Sharer ferry_this_thread(const Nested *n) {
  const Nested *parallel = parallel_around(n);
  if (parallel && parallel->thread_count)
    return (Sharer){ask(n->unit, RUNTIME_HARDWARE_THREAD),
                    parallel->thread_count};
  LLVMValueRef number = ask(n->unit, RUNTIME_THREAD_NUMBER);
  LLVMValueRef count = ask(n->unit, RUNTIME_THREAD_COUNT);
  if (parallel || ferry_on_gpu(n))
    return (Sharer){number, count};
  /* In a routine that a teams region calls, libomp counts the threads that the
   * team could start. */
  LLVMValueRef is_alone =
      LLVMBuildIsNull(n->unit->builder, ask(n->unit, RUNTIME_LEVEL), "");
  return (Sharer){number, LLVMBuildSelect(n->unit->builder, is_alone,
                                          ferry_i64(n->unit, 1), count, "")};
}

Sharer ferry_this_team(const Nested *n) {
  Unit *unit = n->unit;
  if (n->outer && n->outer->team.number)
    return n->outer->team;
  /* A target that a GPU meets runs on the thread that meets it. */
  if (ferry_on_gpu(n) && unit->kernel && !unit->kernel->is_on_gpu)
    return (Sharer){ferry_i64(unit, 0), ferry_i64(unit, 1)};
  LLVMValueRef number = ask(unit, RUNTIME_TEAM_NUMBER);
  return (Sharer){number, ask(unit, RUNTIME_TEAM_COUNT)};
}

LLVMBasicBlockRef ferry_begin_if_first_thread(Unit *unit) {
  LLVMValueRef thread = ask(unit, RUNTIME_HARDWARE_THREAD);
  return ferry_begin_if(unit, LLVMBuildIsNull(unit->builder, thread, ""));
}

bool ferry_is_in_parallel(const Nested *n) {
  return parallel_around(n) != NULL;
}

LLVMValueRef ferry_is_on_stack(Unit *unit, LLVMValueRef address) {
  address = ferry_convert(unit, address, unit->ptr);
  return ferry_call_intrinsic(unit,
                              ferry_gpu_of(unit->reader.triple.data) ==
                                      GPU_NVPTX
                                  ? "llvm.nvvm.isspacep.local"
                                  : "llvm.amdgcn.is.private",
                              &address, 1);
}
