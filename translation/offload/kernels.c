/* An scf.parallel as `target teams distribute parallel do`. A kernel sees
 * nothing outside it, so constants are repeated within, other values are
 * passed, and memrefs are mapped.
 *
 * Each map says `always`. Callers expect the loop to work on the host's
 * memory, even if they have put the same data on the device. */
#include "translation/offload/offloader.h"

typedef struct {
  Offloader *offloader;
  Arena arena;
  MlirOperation loop;
  size_t rank;
  Survey survey;
  Table overwritten, inside;      /* by the host's value */
  FERRY_LIST(MlirOpOperand) uses; /* of those values, in the kernel */
  Target target;
} Outliner;

static MlirValue bound(const Outliner *k, int which, size_t dimension) {
  return mlirOperationGetOperand(k->loop,
                                 (intptr_t)(which * k->rank + dimension));
}

static bool is_number(MlirValue value, int64_t number) {
  MlirOperation op = ferry_defining_op(value);
  return (ferry_op_is(op, "arith.constant") ||
          ferry_op_is(op, "index.constant")) &&
         mlirIntegerAttrGetValueInt(ferry_attribute(op, "value")) == number;
}

static bool is_size(MlirValue value, MlirValue memref, intptr_t dimension) {
  MlirType type = mlirValueGetType(memref);
  MlirOperation op = ferry_defining_op(value),
                allocation = ferry_defining_op(memref);
  if (ferry_op_is(op, "memref.dim"))
    return mlirOperationGetOperand(op, 0).ptr == memref.ptr &&
           is_number(mlirOperationGetOperand(op, 1), dimension);
  if (!mlirShapedTypeIsDynamicDim(type, dimension))
    return is_number(value, mlirShapedTypeGetDimSize(type, dimension));
  intptr_t before = 0;
  for (intptr_t d = 0; d < dimension; ++d)
    before += mlirShapedTypeIsDynamicDim(type, d);
  return ferry_makes_buffer(allocation) &&
         mlirOperationGetOperand(allocation, before).ptr == value.ptr;
}

/* Whether the iterations store to every element of the memref. */
static bool stores_to_all(Outliner *k, MlirOperation store, bool fits_outputs) {
  enum { MEMREF = 1, INDICES };
  if ((size_t)mlirOperationGetNumOperands(store) != INDICES + k->rank)
    return false;
  bool *is_used = FERRY_NEW(&k->arena, bool, k->rank);
  for (intptr_t d = 0; d < (intptr_t)k->rank; ++d) {
    MlirValue index = mlirOperationGetOperand(store, INDICES + d);
    if (ferry_argument_owner(index).ptr != k->loop.ptr)
      return false;
    size_t level = (size_t)mlirBlockArgumentGetArgNumber(index);
    if (is_used[level] || !is_number(bound(k, LOOP_LOWER, level), 0) ||
        !is_number(bound(k, LOOP_STEP, level), 1) ||
        !(fits_outputs || is_size(bound(k, LOOP_UPPER, level),
                                  mlirOperationGetOperand(store, MEMREF), d)))
      return false;
    is_used[level] = true;
  }
  return true;
}

static void find_overwritten(Outliner *k, bool fits_outputs) {
  for (MlirOperation op =
           mlirBlockGetFirstOperation(ferry_entry_block(k->loop, 0));
       op.ptr; op = mlirOperationGetNextInBlock(op))
    if (ferry_op_is(op, "memref.store") && stores_to_all(k, op, fits_outputs))
      ferry_table_set(&k->arena, &k->overwritten,
                      mlirOperationGetOperand(op, 1).ptr, k);
}

static uint64_t direction_of(const Outliner *k, MlirValue memref) {
  unsigned effects = ferry_effects_on(&k->survey, memref);
  if (!(effects & WRITES))
    return MAP_TO;
  return effects & READS || !ferry_table_get(&k->overwritten, memref.ptr)
             ? MAP_MOTION
             : MAP_FROM;
}

static void own(Offloader *o, const void *key) {
  ferry_table_set(&o->arena, &o->ours, key, o);
}

static MlirValue bring_in(Outliner *k, MlirValue value) {
  MlirOperation source = ferry_defining_op(value);
  if (ferry_is_constant_op(k->offloader, source))
    return mlirOperationGetResult(ferry_insert_clone(source, k->target.start),
                                  0);
  const char *name = ferry_value_name(&k->arena, value);
  if (!ferry_is_memref(value))
    return ferry_pass_by_value(&k->target, value, name);
  return ferry_add_map(
      &k->target, ferry_insert_map(
                      &k->arena, value,
                      mlirShapedTypeGetElementType(mlirValueGetType(value)),
                      direction_of(k, value) | MAP_ALWAYS, name, k->target.op));
}

static void note_use(MlirOpOperand use, void *data) {
  Outliner *k = data;
  if (mlirOpOperandGetOwner(use).ptr != k->target.op.ptr)
    *FERRY_PUSH(&k->arena, k->uses) = use;
}

static void capture(Outliner *k) {
  ferry_shim_visit_outer_uses(k->target.op, note_use, k);
  for (size_t i = 0; i < k->uses.count; ++i) {
    MlirOpOperand use = k->uses.items[i];
    MlirValue value = mlirOpOperandGetValue(use);
    MlirValue inside = {ferry_table_get(&k->inside, value.ptr)};
    if (!inside.ptr) {
      inside = bring_in(k, value);
      ferry_table_set(&k->arena, &k->inside, value.ptr, inside.ptr);
    }
    mlirOperationSetOperand(mlirOpOperandGetOwner(use),
                            mlirOpOperandGetOperandNumber(use), inside);
  }
}

typedef struct {
  MlirOperation teams, wsloop, nest;
} Skeleton;

static Skeleton build_skeleton(Outliner *k) {
  MlirOperation target =
      ferry_insert_construct("omp.target", TARGET_GROUPS, k->loop);
  Operands bounds = {k->loop, 0, LOOP_INITIAL * k->rank};
  Values outside = ferry_group_values(&k->arena, bounds), inside = {0};
  ferry_replace_group(&k->arena, target, TARGET_HOST_EVAL, outside);
  for (size_t i = 0; i < outside.count; ++i)
    *FERRY_PUSH(&k->arena, inside) = ferry_add_argument(
        ferry_entry_block(target, 0), mlirValueGetType(outside.items[i]));
  Skeleton s = {.teams = ferry_insert_construct("omp.teams", TEAMS_GROUPS,
                                                ferry_end_of(target))};
  s.wsloop = ferry_insert_composite(ferry_end_of(s.teams)).wsloop;
  s.nest = ferry_insert_statement("omp.loop_nest", inside.count, inside.items,
                                  1, k->loop);
  mlirOperationRemoveFromParent(s.nest);
  mlirBlockAppendOwnedOperation(ferry_entry_block(s.wsloop, 0), s.nest);
  ferry_set_attribute(
      s.nest, "collapse_num_loops",
      mlirIntegerAttrGet(
          mlirIntegerTypeGet(mlirOperationGetContext(target), 64),
          (int64_t)k->rank));
  ferry_add_block(s.nest, 0, "omp.yield");
  k->target = ferry_open_target(&k->arena, target);
  return s;
}

/* Replaces each of the variables by the region's copy of it. */
static void add_reduction_clause(Arena *arena, MlirOperation op, int group,
                                 const Reducer *reductions, Values variables) {
  MlirContext context = mlirOperationGetContext(op);
  MlirAttribute *names = FERRY_NEW(arena, MlirAttribute, variables.count);
  ferry_replace_group(arena, op, group, variables);
  for (size_t i = 0; i < variables.count; ++i) {
    names[i] = mlirFlatSymbolRefAttrGet(
        context, ferry_string_attribute(reductions[i].recipe, "sym_name"));
    variables.items[i] = ferry_add_argument(
        ferry_entry_block(op, 0), mlirValueGetType(variables.items[i]));
  }
  ferry_set_attribute(
      op, "reduction_syms",
      mlirArrayAttrGet(context, (intptr_t)variables.count, names));
  ferry_set_attribute(
      op, "reduction_byref",
      mlirDenseBoolArrayGet(context, (intptr_t)variables.count,
                            FERRY_NEW(arena, int, variables.count)));
}

static void add_reductions(Outliner *k, Skeleton s, size_t count) {
  MlirOperation reduce = ferry_end_of(k->loop), target = k->target.op;
  Reducer *reductions = FERRY_NEW(&k->arena, Reducer, count);
  Values variables = {0};
  for (size_t i = 0; i < count; ++i) {
    Reducer r = reductions[i] =
        ferry_declare_reduction(k->offloader, reduce, (intptr_t)i);
    MlirValue result = mlirOperationGetResult(k->loop, (intptr_t)i);
    MlirValue cell =
        ferry_begin_reduction(r, bound(k, LOOP_INITIAL, i), target);
    *FERRY_PUSH(&k->arena, variables) = ferry_add_map(
        &k->target,
        ferry_insert_map(&k->arena, cell,
                         ferry_type_attribute(r.recipe, "type"), MAP_MOTION,
                         ferry_value_name(&k->arena, result), target));
    mlirValueReplaceAllUsesOfWith(
        result,
        ferry_end_reduction(r, cell, mlirValueGetType(result), k->loop));
  }
  add_reduction_clause(&k->arena, s.teams, TEAMS_REDUCTION, reductions,
                       variables);
  add_reduction_clause(&k->arena, s.wsloop, WSLOOP_REDUCTION, reductions,
                       variables);
  for (size_t i = 0; i < count; ++i)
    ferry_accumulate(reductions[i], variables.items[i],
                     mlirOperationGetOperand(reduce, (intptr_t)i),
                     ferry_end_of(s.nest));
}

MlirOperation ferry_make_kernel(Offloader *o, MlirOperation loop,
                                bool fits_outputs) {
  MlirBlock body = ferry_entry_block(loop, 0);
  Outliner k = {.offloader = o,
                .loop = loop,
                .rank = (size_t)mlirBlockGetNumArguments(body)};
  k.survey = ferry_survey_memrefs(o, &k.arena, loop);
  find_overwritten(&k, fits_outputs);
  Skeleton s = build_skeleton(&k);
  for (intptr_t d = 0; d < (intptr_t)k.rank; ++d) {
    MlirValue index = mlirBlockGetArgument(body, d);
    mlirValueReplaceAllUsesOfWith(
        index, ferry_add_argument(ferry_entry_block(s.nest, 0),
                                  mlirValueGetType(index)));
  }
  ferry_move_body(body, ferry_end_of(s.nest));
  if (mlirOperationGetNumResults(loop))
    add_reductions(&k, s, (size_t)mlirOperationGetNumResults(loop));
  ferry_forget_alignment(s.nest);
  capture(&k);
  ferry_close_target(&k.target);
  mlirOperationDestroy(loop);
  ferry_confine_allocas(ferry_entry_block(s.nest, 0));
  own(o, k.target.op.ptr);
  for (size_t i = 0; i < k.target.maps.count; ++i) {
    MlirOperation map = ferry_defining_op(k.target.maps.items[i]);
    own(o, map.ptr);
    own(o, mlirOperationGetOperand(map, 0).ptr);
  }
  ferry_free_arena(&k.arena);
  return k.target.op;
}
