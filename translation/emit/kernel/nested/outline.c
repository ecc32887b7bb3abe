/* A teams or parallel region as a function of its own. The values that it uses
 * from outside travel in a record. While the region is translated they stand
 * for what was loaded from that record, and afterwards for themselves again. */
#include "translation/emit/kernel/nested/nested.h"

#include "llvm-c/DebugInfo.h"

typedef struct {
  MlirValue value;              /* null for one of Ferry's own */
  LLVMValueRef outside, passed; /* `passed` is null for an idle local */
  LLVMValueRef *own;            /* where Ferry's own is kept */
} Captured;

typedef struct {
  Nested *n;
  FERRY_LIST(Captured) all;
  Table seen;
  LLVMTypeRef record_type;
} Outliner;

/* An address within a local, moved to the same place in its shared copy. */
static LLVMValueRef in_team_copy(Unit *unit, const Local *local,
                                 LLVMValueRef address) {
  LLVMValueRef start = ferry_shim_value(unit->shim, local->address);
  if (address == start)
    return local->team_copy;
  LLVMValueRef inner = ferry_convert(unit, address, unit->ptr);
  LLVMValueRef offset =
      LLVMBuildPtrDiff2(unit->builder, unit->i8, inner,
                        ferry_convert(unit, start, unit->ptr), "");
  return ferry_offset(unit, local->team_copy, offset);
}

/* Of the construct's own clauses, only the copies are made in the function. */
static bool is_needed_inside(const Nested *n, MlirOpOperand use) {
  size_t index = 0;
  ClauseKind clause =
      mlirOpOperandGetOwner(use).ptr == n->directive.op.ptr
          ? ferry_clause_of_operand(&n->directive,
                                    mlirOpOperandGetOperandNumber(use), &index)
          : CLAUSE_PRIVATE;
  return clause == CLAUSE_REDUCTION ||
         (clause == CLAUSE_PRIVATE && ferry_needs_operand(n->unit, use));
}

static void capture(MlirOpOperand use, void *data) {
  Outliner *o = data;
  Unit *unit = o->n->unit;
  MlirValue value = mlirOpOperandGetValue(use);
  if (ferry_table_get(&o->seen, value.ptr) || !is_needed_inside(o->n, use))
    return;
  ferry_table_set(&o->n->arena, &o->seen, value.ptr, o);
  /* A construct in the region reads the operands of its maps. */
  if (ferry_op_begins(ferry_defining_op(value), "omp.map."))
    ferry_shim_visit_outer_uses(ferry_defining_op(value), capture, o);
  LLVMValueRef outside = ferry_shim_value(unit->shim, value);
  if (!outside || LLVMIsConstant(outside))
    return;
  Captured captured = {.value = value, .outside = outside, .passed = outside};
  const Local *local = ferry_local_of(unit->kernel, value);
  if (local && local->is_idle && local->address.ptr == value.ptr)
    captured.passed = NULL;
  else if (local && local->team_copy && !ferry_is_in_parallel(o->n->outer))
    captured.passed = in_team_copy(unit, local, outside);
  *FERRY_PUSH(&o->n->arena, o->all) = captured;
}

static void capture_own(Outliner *o, LLVMValueRef *own) {
  if (*own)
    *FERRY_PUSH(&o->n->arena, o->all) =
        (Captured){.outside = *own, .passed = *own, .own = own};
}

/* An address in the stack's own address space cannot be made to mean the team's
 * copy. In SPMD mode it may stand for each thread's own. */
static bool check_addresses(const Outliner *o) {
  Unit *unit = o->n->unit;
  for (size_t i = 0; i < o->all.count; ++i) {
    const Captured *c = &o->all.items[i];
    bool is_shared = !ferry_is_spmd(unit->kernel) || c->passed != c->outside;
    if (c->passed && is_shared && !ferry_is_in_parallel(o->n->outer) &&
        LLVMTypeOf(c->outside) != unit->ptr && ferry_on_gpu(o->n) &&
        ferry_op_is(ferry_defining_op(ferry_variable_of(c->value)),
                    "llvm.alloca"))
      return ferry_error(mlirOperationGetLocation(o->n->directive.op),
                         "the threads of this region share an address in the "
                         "stack's address space; cast it to address space 0 "
                         "before the region");
  }
  return true;
}

static bool is_in_record(const Captured *captured) {
  return captured->passed && !LLVMIsConstant(captured->passed);
}

static LLVMValueRef field_of(const Outliner *o, LLVMValueRef record,
                             unsigned field) {
  return field ? LLVMBuildStructGEP2(o->n->unit->builder, o->record_type,
                                     record, field, "")
               : record;
}

static LLVMValueRef fill_record(Outliner *o) {
  Unit *unit = o->n->unit;
  LLVMTypeRef *types = FERRY_NEW(&o->n->arena, LLVMTypeRef, o->all.count);
  unsigned count = 0;
  for (size_t i = 0; i < o->all.count; ++i)
    if (is_in_record(&o->all.items[i]))
      types[count++] = LLVMTypeOf(o->all.items[i].passed);
  if (!count)
    return LLVMConstNull(unit->ptr);
  o->record_type = LLVMStructTypeInContext(unit->context, types, count, false);
  LLVMValueRef record = ferry_stack_cell(unit, o->record_type, "omp.captured");
  for (unsigned i = 0, field = 0; i < o->all.count; ++i)
    if (is_in_record(&o->all.items[i]))
      LLVMBuildStore(unit->builder, o->all.items[i].passed,
                     field_of(o, record, field++));
  return record;
}

static void note_capture(Kernel *kernel, LLVMValueRef outside,
                         LLVMValueRef inside) {
  Capture *capture = FERRY_NEW(kernel->arena, Capture, 1);
  *capture = (Capture){inside, ferry_table_get(&kernel->captures, outside)};
  ferry_table_set(kernel->arena, &kernel->captures, outside, capture);
}

static void stand_for(Unit *unit, const Captured *captured,
                      LLVMValueRef value) {
  if (captured->own)
    *captured->own = value;
  else
    ferry_shim_bind(unit->shim, captured->value, value);
}

/* Whether a construct within has a copy of it, which then bears its name. */
static bool is_copied(const Outliner *o, MlirValue value) {
  for (MlirOpOperand use = mlirValueGetFirstUse(value); use.ptr;
       use = mlirOpOperandGetNextUse(use)) {
    Directive user = ferry_directive(mlirOpOperandGetOwner(use));
    size_t index = 0;
    ClauseKind clause = ferry_clause_of_operand(
        &user, mlirOpOperandGetOperandNumber(use), &index);
    if ((clause == CLAUSE_PRIVATE || clause == CLAUSE_REDUCTION) &&
        ferry_is_within(user.op, o->n->directive.op))
      return true;
  }
  return false;
}

/* The variables that the region shares were declared outside it. */
static void show_to_debugger(const Outliner *o, const Captured *captured,
                             LLVMValueRef inside) {
  Unit *unit = o->n->unit;
  LLVMValueRef declared =
      ferry_table_get(&unit->declared_as, captured->outside);
  declared = declared ? declared : captured->outside;
  ferry_table_set(&unit->arena, &unit->declared_as, inside, declared);
  if (!is_copied(o, captured->value)) {
    LLVMValueRef cell = ferry_stack_cell(unit, LLVMTypeOf(inside), "");
    LLVMBuildStore(unit->builder, inside, cell);
    ferry_shim_repeat_variables(declared, cell);
  }
}

static void open_record(Outliner *o, LLVMValueRef record) {
  Unit *unit = o->n->unit;
  LLVMBuilderRef b = unit->builder;
  unsigned alignment_kind = LLVMGetMDKindIDInContext(unit->context, "align", 5);
  for (unsigned i = 0, field = 0; i < o->all.count; ++i) {
    const Captured *captured = &o->all.items[i];
    LLVMValueRef inside = captured->passed;
    if (!inside) {
      inside = ferry_stack_cell(
          unit, LLVMGetAllocatedType(ferry_without_cast(captured->outside)),
          "");
    } else if (is_in_record(captured)) {
      inside = LLVMBuildLoad2(b, LLVMTypeOf(inside),
                              field_of(o, record, field++), "");
      if (LLVMIsALoadInst(captured->passed))
        LLVMSetMetadata(inside, alignment_kind,
                        LLVMGetMetadata(captured->passed, alignment_kind));
    }
    if (captured->value.ptr && is_in_record(captured) && !ferry_on_gpu(o->n) &&
        LLVMGetSubprogram(ferry_current_function(unit)))
      show_to_debugger(o, captured, inside);
    if (unit->kernel)
      note_capture(unit->kernel, captured->outside, inside);
    stand_for(unit, captured,
              ferry_convert(unit, inside, LLVMTypeOf(captured->outside)));
  }
}

static bool emit_body(Nested *n) {
  Unit *unit = n->unit;
  ferry_expect_cancellation(n);
  if (!ferry_begin_copies(n) ||
      !ferry_shim_function_body(unit->shim,
                                mlirOperationGetRegion(n->directive.op, 0)))
    return false;
  if (n->cancelled)
    ferry_fall_into(unit, n->cancelled);
  return ferry_end_copies(n) && LLVMBuildRetVoid(unit->builder);
}

/* Gives the place of the construct in a new subprogram, if there is to be
 * one. */
static LLVMMetadataRef describe(const Nested *n, LLVMValueRef function,
                                LLVMValueRef parent) {
  if (!LLVMGetSubprogram(parent))
    return NULL;
  Source source = ferry_read_source(mlirOperationGetLocation(n->directive.op));
  LLVMMetadataRef subprogram = ferry_shim_new_subprogram(
      function, LLVMGetSubprogram(parent), source.line);
  LLVMSetSubprogram(function, subprogram);
  return LLVMDIBuilderCreateDebugLocation(n->unit->context, source.line,
                                          source.column, subprogram, NULL);
}

Outlined ferry_outline(Nested *n, const char *suffix) {
  enum { RECORD = 2 };
  Unit *unit = n->unit;
  Outliner o = {.n = n};
  ferry_shim_visit_outer_uses(n->directive.op, capture, &o);
  capture_own(&o, &n->team.number);
  capture_own(&o, &n->team.count);
  capture_own(&o, &n->thread_count);
  if (!check_addresses(&o))
    return (Outlined){0};
  LLVMValueRef record = fill_record(&o);

  LLVMValueRef parent = ferry_current_function(unit);
  size_t length = 0;
  LLVMTypeRef types[] = {unit->ptr, unit->ptr, unit->ptr};
  LLVMValueRef function = ferry_add_region_function(
      unit,
      ferry_format(&n->arena, "%s.%s", LLVMGetValueName2(parent, &length),
                   suffix),
      types, 3);
  ferry_table_set(&unit->arena, &unit->team_functions, function, function);
  LLVMMetadataRef home = describe(n, function, parent);
  Position outside = ferry_begin_function(unit, function);
  LLVMSetCurrentDebugLocation2(unit->builder, home);
  open_record(&o, LLVMGetParam(function, RECORD));
  bool ok = emit_body(n);
  if (ok && home)
    ferry_shim_adopt_locations(function, home);

  for (size_t i = 0; i < o.all.count; ++i)
    stand_for(unit, &o.all.items[i], o.all.items[i].outside);
  ferry_return_to(unit, outside);
  return (Outlined){ok ? function : NULL, record};
}
