/* The function of an omp.declare_mapper. The runtime calls it in place of an
 * entry, with that entry's fields, and it pushes the entries to use instead:
 * one that allocates all the elements, and then the mapper's own for each. */
#include "translation/emit/construct/emitter.h"

enum { HANDLE, BASE, BEGIN, BYTES, TYPE, NAME, PARAMETERS };

/* What a map's modifiers mean for every piece of the object. */
#define PASSED_ON (MAP_ALWAYS | MAP_DELETE | MAP_CLOSE | MAP_HOLD)

/* The bits of a map type between those that the runtime defines. */
enum { STEP_SHIFT = 15 };
#define STEP_MASK (MAP_NON_CONTIG - (UINT64_C(1) << STEP_SHIFT))

/* A step too long for them is left out. Those are the steps of 512 MiB or
 * more. */
LLVMValueRef ferry_with_step(Emitter *e, LLVMValueRef type, const Expr *step) {
  if (!step)
    return type;
  Unit *unit = e->unit;
  LLVMValueRef bytes = ferry_value(e, step);
  LLVMValueRef fits =
      LLVMBuildICmp(unit->builder, LLVMIntULE, bytes,
                    ferry_i64(unit, STEP_MASK >> STEP_SHIFT), "");
  LLVMValueRef bits =
      LLVMBuildShl(unit->builder, bytes, ferry_i64(unit, STEP_SHIFT), "");
  bits = LLVMBuildSelect(unit->builder, fits, bits, ferry_i64(unit, 0), "");
  return LLVMBuildOr(unit->builder, type, bits, "");
}

static LLVMValueRef take_step(Unit *unit, LLVMValueRef *type, uint64_t size) {
  LLVMValueRef step =
      LLVMBuildLShr(unit->builder, ferry_change_bits(unit, *type, STEP_MASK, 0),
                    ferry_i64(unit, STEP_SHIFT), "");
  *type = ferry_change_bits(unit, *type, ~STEP_MASK, 0);
  LLVMValueRef least = ferry_i64(unit, (int64_t)size);
  LLVMValueRef is_short =
      LLVMBuildICmp(unit->builder, LLVMIntULT, step, least, "");
  return LLVMBuildSelect(unit->builder, is_short, least, step, "");
}

static LLVMTypeRef function_type(const Unit *unit) {
  LLVMTypeRef parameters[PARAMETERS] = {unit->ptr, unit->ptr, unit->ptr,
                                        unit->i64, unit->i64, unit->ptr};
  return LLVMFunctionType(LLVMVoidTypeInContext(unit->context), parameters,
                          PARAMETERS, false);
}

LLVMValueRef ferry_mapper_function(Unit *unit, Handle mapper) {
  LLVMValueRef function = ferry_table_get(&unit->mappers, mapper);
  if (function)
    return function;
  MlirOperation op = ferry_as_op(mapper);
  MlirStringRef symbol = ferry_string_attribute(op, "sym_name");
  function = LLVMAddFunction(unit->module,
                             ferry_format(&unit->arena, ".omp_mapper.%.*s",
                                          (int)symbol.length, symbol.data),
                             function_type(unit));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  ferry_table_set(&unit->arena, &unit->mappers, mapper, function);
  *FERRY_PUSH(&unit->arena, unit->unwritten_mappers) = (Mapper){op, function};
  return function;
}

/* The object may be the one mapped member of a record. The runtime keeps that
 * record's alignment only if a member follows the allocation, the second
 * entry. */
static void push_alignment(Unit *unit, const LLVMValueRef *in,
                           LLVMValueRef is_outermost) {
  LLVMValueRef is_part =
      LLVMBuildICmp(unit->builder, LLVMIntNE, in[BASE], in[BEGIN], "");
  LLVMBasicBlockRef done = ferry_begin_if(
      unit, LLVMBuildAnd(unit->builder, is_outermost, is_part, ""));
  FERRY_CALL(unit, RUNTIME_PUSH_COMPONENT, in[HANDLE], in[BEGIN], in[BEGIN],
             ferry_i64(unit, 0), ferry_i64(unit, (int64_t)MAP_MEMBER_OF(2)),
             in[NAME]);
  ferry_fall_into(unit, done);
}

/* The runtime changes no reference count for the first entry that it is given,
 * so that one is a literal, which it ignores anyway. */
static void push_allocation(Emitter *e, const LLVMValueRef *in) {
  Unit *unit = e->unit;
  LLVMValueRef null = LLVMConstNull(unit->ptr);
  LLVMValueRef count = FERRY_CALL(unit, RUNTIME_COMPONENT_COUNT, in[HANDLE]);
  LLVMValueRef is_outermost = LLVMBuildIsNull(unit->builder, count, "");
  LLVMBasicBlockRef rest = ferry_begin_if(unit, is_outermost);
  FERRY_CALL(unit, RUNTIME_PUSH_COMPONENT, in[HANDLE], null, null,
             ferry_i64(unit, 0), ferry_i64(unit, MAP_LITERAL));
  ferry_fall_into(unit, rest);
  /* A position in the caller's list means nothing in this one. */
  LLVMValueRef member = ferry_change_bits(unit, in[TYPE], MAP_MEMBER_MASK, 0);
  LLVMValueRef position = LLVMBuildSelect(
      unit->builder, LLVMBuildIsNull(unit->builder, member, ""),
      ferry_i64(unit, 0), ferry_i64(unit, (int64_t)MAP_MEMBER_OF(1)), "");
  LLVMValueRef type = ferry_change_bits(
      unit, in[TYPE], ~(MAP_MOTION | MAP_MEMBER_MASK), MAP_IMPLICIT);
  type = LLVMBuildOr(unit->builder, type, position, "");
  FERRY_CALL(unit, RUNTIME_PUSH_COMPONENT, in[HANDLE], in[BASE], in[BEGIN],
             in[BYTES], type, in[NAME]);
  push_alignment(unit, in, is_outermost);
}

/* Data moves only where both the mapper and the map ask for it. A descriptor
 * is the exception: whatever happens to the data, the device needs its
 * bounds. */
static LLVMValueRef decayed_type(const Unit *unit, const Entry *entry,
                                 LLVMValueRef incoming) {
  const uint64_t refresh = MAP_ALWAYS | MAP_TO;
  if (entry->rule == RULE_ATTACH || entry->rule == RULE_REFRESH)
    return ferry_i64(unit, (int64_t)entry->flags);
  uint64_t own = entry->flags & ~MAP_MOTION;
  if (entry->map->holds_slot && (entry->flags & refresh) == refresh)
    own |= MAP_TO;
  return ferry_change_bits(unit, incoming,
                           (entry->flags & MAP_MOTION) | PASSED_ON, own);
}

/* For what lies in the element. A nested mapper decides for itself. */
static LLVMValueRef obey_stays(const Unit *unit, LLVMValueRef type,
                               LLVMValueRef incoming, bool has_mapper) {
  LLVMBuilderRef builder = unit->builder;
  LLVMValueRef stays = ferry_change_bits(unit, incoming, MAPPER_STAYS, 0);
  if (has_mapper)
    return LLVMBuildOr(builder, type, stays, "");
  LLVMValueRef is_set = LLVMBuildIsNotNull(builder, stays, "");
  return LLVMBuildSelect(builder, is_set,
                         ferry_change_bits(unit, type, ~MAP_FROM, 0), type, "");
}

/* The planner makes members of what it can see to lie within the element. For
 * an address that it cannot follow, the same is decided when it is known. */
static LLVMValueRef join_if_inside(Emitter *e, const Entry *entry,
                                   LLVMValueRef element, LLVMValueRef type) {
  Unit *unit = e->unit;
  bool is_attached = entry->flags & MAP_PTR_AND_OBJ;
  if ((entry->flags & MAP_MEMBER_MASK) ||
      (entry->map->slot.handle && !is_attached))
    return type;
  LLVMValueRef address =
      ferry_value(e, is_attached ? entry->base : entry->begin);
  LLVMValueRef offset =
      LLVMBuildPtrDiff2(unit->builder, unit->i8, address, element, "");
  LLVMValueRef inside = LLVMBuildICmp(
      unit->builder, LLVMIntULT, offset,
      LLVMConstInt(LLVMTypeOf(offset), e->construct->mapped_type.size, false),
      "");
  LLVMValueRef member =
      ferry_change_bits(unit, type, UINT64_MAX, MAP_MEMBER_OF(1));
  return LLVMBuildSelect(unit->builder, inside, member, type, "");
}

static void push_entries(Emitter *e, const LLVMValueRef *in,
                         LLVMValueRef element) {
  Unit *unit = e->unit;
  for (size_t i = 0; i < e->plan.entries.count; ++i) {
    const Entry *entry = &e->plan.entries.items[i];
    LLVMValueRef type =
        join_if_inside(e, entry, element, decayed_type(unit, entry, in[TYPE]));
    if (entry->is_in_element && unit->reader.habits->describes_arrays)
      type = obey_stays(unit, type, in[TYPE], entry->mapper != NULL);
    type = ferry_amend_type(e, entry, type);
    LLVMValueRef arguments[PARAMETERS] = {
        in[HANDLE],
        ferry_value(e, entry->base),
        ferry_value(e, entry->begin),
        ferry_value(e, entry->size),
        type,
        entry->map->says.name ? ferry_map_name(unit, &e->arena, entry->map)
                              : in[NAME]};
    if (entry->mapper)
      LLVMBuildCall2(unit->builder, function_type(unit),
                     ferry_mapper_function(unit, entry->mapper), arguments,
                     PARAMETERS, "");
    else
      ferry_call_runtime(unit, RUNTIME_PUSH_COMPONENT, arguments, PARAMETERS);
  }
}

static bool moves_element(const Plan *plan) {
  for (size_t i = 0; i < plan->entries.count; ++i)
    if (plan->entries.items[i].is_in_element)
      return true;
  return false;
}

/* What follows an element up to the next moves with it, as it does where there
 * is no mapper. It holds the fields of an extended type. */
static void push_rest(Emitter *e, const LLVMValueRef *in,
                      const Elements *elements) {
  Unit *unit = e->unit;
  LLVMBuilderRef builder = unit->builder;
  LLVMValueRef size = ferry_i64(unit, (int64_t)e->construct->mapped_type.size);
  LLVMValueRef left = LLVMBuildSub(builder, in[BYTES], elements->offset, "");
  LLVMValueRef is_last =
      LLVMBuildICmp(builder, LLVMIntSLT, left, elements->step, "");
  LLVMValueRef span =
      LLVMBuildSelect(builder, is_last, left, elements->step, "");
  LLVMValueRef rest = LLVMBuildSub(builder, span, size, "");
  LLVMBasicBlockRef done =
      ferry_begin_if(unit, LLVMBuildIsNotNull(builder, rest, ""));
  LLVMValueRef begin = ferry_offset(unit, elements->current, size);
  LLVMValueRef type = ferry_change_bits(unit, in[TYPE], MAP_MOTION | PASSED_ON,
                                        MAP_MEMBER_OF(1));
  type = obey_stays(unit, type, in[TYPE], false);
  FERRY_CALL(unit, RUNTIME_PUSH_COMPONENT, in[HANDLE], elements->current, begin,
             rest, type, in[NAME]);
  ferry_fall_into(unit, done);
}

/* Under MAPPER_KEEPS, the handle is a list of saved descriptors. */
static void keep_or_push(Emitter *e, const LLVMValueRef *in,
                         const Elements *elements, LLVMValueRef pushes) {
  Unit *unit = e->unit;
  LLVMBasicBlockRef keep = ferry_begin_if(unit, pushes);
  LLVMBasicBlockRef done = ferry_new_block(unit, "omp.element.done");
  push_entries(e, in, elements->current);
  if (moves_element(&e->plan))
    push_rest(e, in, elements);
  LLVMBuildBr(unit->builder, done);
  ferry_start_block(unit, keep);
  ferry_add_kept(e, in[HANDLE]);
  ferry_fall_into(unit, done);
}

/* Only where there are descriptors can a caller give a step, or
 * MAPPER_KEEPS. */
static bool write_body(Emitter *e, LLVMValueRef *in) {
  Unit *unit = e->unit;
  uint64_t size = e->construct->mapped_type.size;
  size = size ? size : 1;
  LLVMValueRef step = ferry_i64(unit, (int64_t)size), pushes = NULL;
  if (unit->reader.habits->describes_arrays) {
    step = take_step(unit, &in[TYPE], size);
    pushes = LLVMBuildICmp(unit->builder, LLVMIntNE, in[TYPE],
                           ferry_i64(unit, MAPPER_KEEPS), "");
    LLVMBasicBlockRef rest = ferry_begin_if(unit, pushes);
    push_allocation(e, in);
    ferry_fall_into(unit, rest);
  } else {
    push_allocation(e, in);
  }
  Elements elements =
      ferry_begin_elements(unit, in[BEGIN], in[BYTES], size, step);
  ferry_bind(e, mlirBlockGetArgument(ferry_entry_block(e->op, 0), 0),
             elements.current);
  if (!ferry_shim_function_body(unit->shim, mlirOperationGetRegion(e->op, 0)))
    return false;
  ferry_want_entries(e);
  ferry_evaluate(e);
  if (pushes)
    keep_or_push(e, in, &elements, pushes);
  else
    push_entries(e, in, elements.current);
  ferry_end_elements(unit, &elements);
  return true;
}

static bool write_mapper(Unit *unit, Mapper mapper) {
  Emitter e;
  bool ok = ferry_open_emitter(&e, unit, mapper.op);
  if (ok) {
    LLVMValueRef in[PARAMETERS];
    LLVMGetParams(mapper.function, in);
    Outside outside = ferry_enter_function(&e, mapper.function);
    ok = write_body(&e, in);
    if (ok) {
      LLVMBuildRetVoid(unit->builder);
      ferry_shim_adopt_locations(mapper.function, NULL);
      ferry_shim_hoist_allocas(unit->shim, mapper.function);
    }
    ferry_leave_function(&e, outside);
  }
  ferry_close_emitter(&e);
  return ok;
}

/* A list of work, not recursion: mappers can name one another in any way. */
static bool write_mappers(Unit *unit) {
  while (unit->unwritten_mappers.count)
    if (!write_mapper(
            unit,
            unit->unwritten_mappers.items[--unit->unwritten_mappers.count]))
      return false;
  return true;
}

bool ferry_with_emitter(Unit *unit, MlirOperation op, bool (*emit)(Emitter *)) {
  Emitter e;
  bool ok = ferry_open_emitter(&e, unit, op) && emit(&e);
  ferry_close_emitter(&e);
  return ok && write_mappers(unit);
}
