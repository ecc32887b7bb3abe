/* One walk over a function or a loop, which finds where each memref comes from
 * and what touches it. Whatever it does not understand may do anything. */
#include "translation/offload/offloader.h"

enum { ANYTHING = READS | WRITES | MAY_MAP | ESCAPES };

static Memref *memref_of(Survey *s, MlirValue value) {
  Memref *memref = ferry_table_get(&s->memref_of, value.ptr);
  if (!memref) {
    memref = FERRY_NEW(s->arena, Memref, 1);
    memref->value = value;
    ferry_table_set(s->arena, &s->memref_of, value.ptr, memref);
    *FERRY_PUSH(s->arena, s->memrefs) = memref;
  }
  return memref;
}

Memref *ferry_family(Memref *memref) {
  for (; memref->parent; memref = memref->parent)
    if (memref->parent->parent)
      memref->parent = memref->parent->parent;
  return memref;
}

static Memref *flow(Survey *s, MlirValue from, MlirValue to) {
  Memref *source = memref_of(s, from), *memref = memref_of(s, to);
  *FERRY_PUSH(s->arena, memref->sources) = source;
  if (ferry_family(memref) != ferry_family(source))
    ferry_family(memref)->parent = ferry_family(source);
  return memref;
}

bool ferry_is_choice(MlirOperation op) {
  return ferry_op_is_among(
      op, FERRY_NAMES("scf.if", "scf.index_switch", "affine.if"));
}

static bool is_counted_loop(MlirOperation op) {
  return ferry_op_is(op, "scf.for") || ferry_op_is(op, "affine.for");
}

static void flow_round(Survey *s, MlirValue value, MlirOperation loop,
                       intptr_t index) {
  flow(s, value, mlirBlockGetArgument(ferry_entry_block(loop, 0), 1 + index));
  flow(s, value, mlirOperationGetResult(loop, index));
}

/* Whether the op only passes the operand on, or makes a view of it. */
static bool follow(Survey *s, MlirOperation op, intptr_t i) {
  MlirValue value = mlirOperationGetOperand(op, i);
  MlirOperation parent = mlirOperationGetParentOperation(op);
  bool yields =
      ferry_op_is_among(op, FERRY_NAMES("scf.yield", "affine.yield",
                                        "memref.alloca_scope.return"));
  if (i == 0 && ferry_makes_view(op)) {
    flow(s, value, mlirOperationGetResult(op, 0))->leaves_source =
        ferry_op_is(op, "memref.reinterpret_cast") ||
        ferry_op_is(op, "memref.extract_strided_metadata");
  } else if (ferry_op_is(op, "arith.select")) {
    flow(s, value, mlirOperationGetResult(op, 0));
  } else if (is_counted_loop(op)) {
    flow_round(s, value, op,
               i + mlirOperationGetNumResults(op) -
                   mlirOperationGetNumOperands(op));
  } else if (yields && is_counted_loop(parent)) {
    flow_round(s, value, parent, i);
  } else if (ferry_op_is(yields ? parent : op, "scf.while")) {
    flow(s, value,
         mlirBlockGetArgument(ferry_entry_block(yields ? parent : op, 0), i));
  } else if (ferry_op_is(op, "scf.condition")) {
    flow(s, value, mlirBlockGetArgument(ferry_entry_block(parent, 1), i - 1));
    flow(s, value, mlirOperationGetResult(parent, i - 1));
  } else if (yields && !ferry_op_is(parent, "affine.parallel")) {
    flow(s, value, mlirOperationGetResult(parent, i));
  } else {
    return false;
  }
  return true;
}

typedef struct {
  Survey *survey;
  MlirOperation op;
  bool is_deferred; /* it is in a task, and may run at any later time */
} Visit;

static Touch *touch(const Visit *v, MlirValue value, unsigned effects) {
  Survey *s = v->survey;
  Touch *touch = value.ptr ? FERRY_PUSH(s->arena, s->touches)
                           : FERRY_PUSH(s->arena, s->blind_touches);
  *touch = (Touch){.op = v->op,
                   .memref = value.ptr ? memref_of(s, value) : NULL,
                   .effects =
                       effects |
                       (v->is_deferred && !(effects & ON_DEVICE) ? ESCAPES : 0),
                   .position = s->op_count};
  return touch;
}

static void touch_blindly(const Visit *v, unsigned effects) {
  touch(v, (MlirValue){0}, effects | MAY_MAP);
}

static void visit_kernel(const Visit *v) {
  Operands maps = ferry_group(v->op, TARGET_MAPS);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation map = ferry_defining_op(ferry_operand(maps, i));
    MlirValue variable = mlirOperationGetOperand(map, 0);
    if (!ferry_is_memref(variable))
      continue;
    uint64_t flags = ferry_read_map_type(map);
    unsigned effects = !(flags & MAP_FROM) ? READS
                       : flags & MAP_TO    ? READS | WRITES
                                           : WRITES | OVERWRITES;
    if (effects == READS &&
        ferry_table_get(&v->survey->offloader->copy_kernels, v->op.ptr))
      effects |= COPIES;
    touch(v, variable, effects | ON_DEVICE)->map = map;
  }
}

/* A function of another file does not free what it is given. One that has no
 * summary yet is being called by itself. */
static void visit_call(const Visit *v, const Function *callee) {
  if (callee->resident) {
    callee = callee->resident;
    ferry_set_attribute(v->op, "callee",
                        mlirFlatSymbolRefAttrGet(
                            mlirOperationGetContext(v->op),
                            ferry_string_attribute(callee->op, "sym_name")));
  }
  unsigned unknown = ferry_entry_block(callee->op, 0).ptr ? ANYTHING | FREES
                     : ferry_has_attribute(callee->op, "omp.declare_target")
                         ? ANYTHING & ~ESCAPES
                         : ANYTHING;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(v->op); ++i) {
    MlirValue value = mlirOperationGetOperand(v->op, i);
    if (ferry_is_memref(value) &&
        (!callee->parameters || callee->parameters[i]))
      touch(v, value, callee->parameters ? callee->parameters[i] : unknown);
  }
  if (!callee->parameters || callee->elsewhere)
    touch_blindly(v, callee->parameters ? callee->elsewhere : unknown);
}

static bool states_its_accesses(MlirOperation op) {
  return ferry_op_begins(op, "memref.") || ferry_op_begins(op, "vector.") ||
         ferry_op_begins(op, "affine.") || ferry_op_begins(op, "linalg.");
}

static void note_effect(MlirValue value, unsigned effect, void *data) {
  const Visit *v = data;
  const Offloader *o = v->survey->offloader;
  /* memref.realloc states only that it frees what it also copies. */
  if (effect == FREES && !ferry_op_is(v->op, "memref.dealloc"))
    effect |= READS | COPIES;
  if (effect == READS && ferry_op_is(v->op, "memref.copy"))
    effect |= COPIES;
  if (!value.ptr || !ferry_is_memref(value)) {
    if (!value.ptr || !ferry_table_get(&o->ours, value.ptr))
      touch_blindly(v, effect);
  } else if (!ferry_gets_constant(o, ferry_defining_op(value))) {
    touch(v, value, effect);
  }
}

/* Whether the op may keep an operand, or make of it what is no known view. */
static bool lets_escape(MlirOperation op, intptr_t operand) {
  if (ferry_op_is(op, "memref.store"))
    return operand == 0;
  return !states_its_accesses(op) ||
         ferry_op_is_among(
             op, FERRY_NAMES("memref.extract_aligned_pointer_as_index",
                             "memref.memory_space_cast",
                             "memref.distinct_objects"));
}

static void visit_op(Visit *v) {
  MlirOperation op = v->op;
  if (ferry_op_is_among(op, FERRY_NAMES("vector.print", "cf.assert",
                                        "memref.prefetch", "affine.prefetch")))
    return;
  bool is_known = ferry_shim_visit_effects(op, note_effect, v);
  if (!is_known)
    touch_blindly(v, ANYTHING);
  /* It claims to be pure, but loads its sizes. */
  if (ferry_op_is(op, "memref.reshape"))
    note_effect(mlirOperationGetOperand(op, 1), READS, v);
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i) {
    MlirValue value = mlirOperationGetOperand(op, i);
    if (ferry_is_memref(value) && !follow(v->survey, op, i) &&
        (!is_known || lets_escape(op, i)))
      touch(v, value, ANYTHING);
  }
}

static Position *number(Survey *s, MlirOperation op) {
  Position *position = FERRY_NEW(s->arena, Position, 1);
  position->own = ++s->op_count;
  ferry_table_set(s->arena, &s->positions, op.ptr, position);
  return position;
}

static void visit_regions(Survey *s, MlirOperation parent, bool is_deferred) {
  is_deferred |=
      ferry_op_begins(parent, "omp.task") || ferry_op_begins(parent, "async.");
  for (intptr_t r = 0; r < mlirOperationGetNumRegions(parent); ++r)
    for (MlirBlock block = ferry_entry_block(parent, r); block.ptr;
         block = mlirBlockGetNextInRegion(block))
      for (MlirOperation op = mlirBlockGetFirstOperation(block); op.ptr;
           op = mlirOperationGetNextInBlock(op)) {
        Visit v = {s, op, is_deferred};
        const Function *callee = ferry_callee_of(s->offloader, op);
        Position *position = number(s, op);
        if (callee)
          visit_call(&v, callee);
        else if (!ferry_table_get(&s->offloader->ours, op.ptr))
          visit_op(&v);
        else if (ferry_op_is(op, "omp.target"))
          visit_kernel(&v);
        if (!ferry_op_is(op, "omp.target"))
          visit_regions(s, op, is_deferred);
        position->last = s->op_count;
      }
}

static unsigned origin_of(MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  if (ferry_makes_buffer(op))
    return FROM_ALLOCATION;
  if (ferry_op_is(op, "memref.get_global"))
    return FROM_GLOBAL;
  return ferry_parameter_owner(value).ptr ? FROM_PARAMETER : FROM_UNKNOWN;
}

Survey ferry_survey_memrefs(Offloader *o, Arena *arena, MlirOperation op) {
  Survey s = {.offloader = o, .arena = arena};
  number(&s, op);
  if (ferry_op_begins(op, "linalg."))
    visit_op(&(Visit){&s, op, false});
  visit_regions(&s, op, false);
  for (size_t i = 0; i < s.memrefs.count; ++i) {
    Memref *memref = s.memrefs.items[i], *family = ferry_family(memref);
    unsigned origin = memref->sources.count ? 0 : origin_of(memref->value);
    family->origins |= origin;
    s.origins |= origin;
    if (memref->leaves_source && ferry_is_used(memref->value))
      family->effects |= STRAYS;
    if (origin) {
      family->roots++;
      family->root = ferry_defining_op(memref->value);
    }
  }
  for (size_t i = 0; i < s.touches.count; ++i)
    ferry_family(s.touches.items[i].memref)->effects |=
        s.touches.items[i].effects;
  return s;
}

unsigned ferry_effects_on(const Survey *survey, MlirValue value) {
  Memref *memref = ferry_table_get(&survey->memref_of, value.ptr);
  return memref ? ferry_family(memref)->effects : 0;
}

Position ferry_position(const Survey *survey, MlirOperation op) {
  const Position *position = ferry_table_get(&survey->positions, op.ptr);
  return position ? *position : (Position){0};
}
