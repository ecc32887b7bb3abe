/* A loop under its wrappers: `distribute`, a worksharing loop and `simd`, in
 * any combination, or a taskloop on a GPU. Each wrapper makes its copies of
 * variables before the whole loop, and ends them after it. */
#include "translation/emit/kernel/nested/nested.h"

typedef struct {
  Nested *distribute, *wsloop, *simd;
  FERRY_LIST(const Linears *) linears;
  bool has_scratch; /* a wrapper has a copy that is more than a scalar */
  LLVMValueRef total;
  Arena *arena;
} Wrappers;

static bool has_scratch(const Nested *n) {
  for (size_t i = 0; i < n->privates.count; ++i) {
    MlirType type = ferry_type_attribute(n->privates.items[i].recipe, "type");
    LLVMTypeKind kind = LLVMGetTypeKind(ferry_shim_type(n->unit->shim, type));
    if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind)
      return true;
  }
  for (size_t i = 0; i < n->reductions.count; ++i)
    if (!n->reductions.items[i].type)
      return true;
  return false;
}

static unsigned attribute_number(MlirOperation op, const char *name) {
  MlirAttribute number = ferry_attribute(op, name);
  return number.ptr ? (unsigned)mlirIntegerAttrGetValueInt(number) : 0;
}

/* All iterations use one copy of a private array, so they are not independent
 * as LLVM would understand it. Nor are they under safelen or a false `if`. */
static void ask_for_vectors(const Wrappers *w, const Cycle *innermost,
                            LLVMValueRef latch) {
  const Directive *simd = &w->simd->directive;
  unsigned safe_length = attribute_number(simd->op, "safelen");
  unsigned length = attribute_number(simd->op, "simdlen");
  if (!ferry_on_gpu(w->simd) && !simd->clauses[CLAUSE_IF].count)
    ferry_shim_mark_simd(innermost->head, latch, length ? length : safe_length,
                         !safe_length && !w->has_scratch);
}

static bool emit_iterations(Unit *unit, Wrappers *w, MlirOperation op) {
  Cycles cycles = {0};
  LoopNest *nest = ferry_count_loop_nest(unit, w->arena, op, &w->total);
  Share share = ferry_open_schedule(w->distribute, w->wsloop, w->total,
                                    w->arena, &cycles);
  LLVMValueRef iteration = ferry_open_loop_nest(nest, share, &cycles);
  for (size_t i = 0; i < w->linears.count; ++i)
    ferry_step_linears(w->linears.items[i], iteration);
  if (!ferry_shim_inline_region(unit->shim, mlirOperationGetRegion(op, 0),
                                NULL))
    return false;
  ferry_end_iteration(w->wsloop);
  for (size_t i = cycles.count; i-- > 0;) {
    LLVMValueRef latch = cycles.items[i].odometer
                             ? ferry_close_odometer(unit, &cycles.items[i])
                             : ferry_close_cycle(unit, &cycles.items[i]);
    if (w->simd && i + 1 == cycles.count)
      ask_for_vectors(w, &cycles.items[i], latch);
  }
  return true;
}

static bool emit_wrapper(Nested *n, Wrappers *w);

static bool emit_wrapped(Unit *unit, Wrappers *w, MlirOperation op) {
  if (ferry_op_is(op, "omp.loop_nest"))
    return emit_iterations(unit, w, op);
  Nested *inner = FERRY_NEW(w->arena, Nested, 1);
  bool ok = ferry_open_nested(inner, unit, op) && emit_wrapper(inner, w);
  ferry_close_nested(inner);
  return ok;
}

static bool emit_wrapper(Nested *n, Wrappers *w) {
  if (ferry_is_directive(n, DIRECTIVE_DISTRIBUTE))
    w->distribute = n;
  else if (ferry_is_directive(n, DIRECTIVE_WSLOOP))
    w->wsloop = n;
  else if (ferry_is_directive(n, DIRECTIVE_SIMD))
    w->simd = n;
  if (n == w->wsloop)
    ferry_expect_cancellation(n);
  const Linears *linears =
      ferry_begin_copies(n) ? ferry_begin_linears(n) : NULL;
  if (!linears)
    return false;
  *FERRY_PUSH(w->arena, w->linears) = linears;
  w->has_scratch |= has_scratch(n);
  if (!emit_wrapped(n->unit, w, ferry_wrapped_op(n->directive.op)))
    return false;
  ferry_end_linears(linears, w->total);
  if (n->cancelled)
    ferry_fall_into(n->unit, n->cancelled);
  if (!ferry_end_copies(n))
    return false;
  if (n == w->wsloop)
    ferry_closing_barrier(n);
  return true;
}

bool ferry_emit_loop(Nested *n) {
  Wrappers wrappers = {.arena = &n->arena};
  return emit_wrapper(n, &wrappers);
}
