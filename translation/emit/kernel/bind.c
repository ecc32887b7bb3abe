/* Gives a target's block arguments their values, from the parameters of the
 * kernel or of the host fallback. */
#include "translation/emit/construct/emitter.h"

typedef struct {
  Emitter *e;
  Bindings *bindings;
  LLVMValueRef *in; /* the function's parameters for the plan's */
  bool is_fallback;
} Binder;

void ferry_bind(Emitter *e, MlirValue argument, LLVMValueRef value) {
  FerryShim *shim = e->unit->shim;
  LLVMTypeRef type = ferry_shim_type(shim, mlirValueGetType(argument));
  ferry_shim_bind(shim, argument, ferry_convert(e->unit, value, type));
}

/* A GPU widens its accesses only where it knows the alignment. The outliner
 * passes that knowledge on from a load. */
static LLVMValueRef with_alignment(Emitter *e, const Map *map,
                                   LLVMValueRef value) {
  Unit *unit = e->unit;
  if (!unit->reader.is_gpu || !map->type.handle || map->slot.handle)
    return value;
  LLVMValueRef load = LLVMBuildLoad2(unit->builder, LLVMTypeOf(value),
                                     ferry_spill(e, value), "");
  LLVMMetadataRef alignment = LLVMValueAsMetadata(ferry_i64(
      unit, LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(unit->module),
                                   ferry_type(e, map->type))));
  LLVMSetMetadata(
      load, LLVMGetMDKindIDInContext(unit->context, "align", 5),
      LLVMMetadataAsValue(unit->context,
                          LLVMMDNodeInContext2(unit->context, &alignment, 1)));
  return load;
}

static LLVMValueRef copy_to_stack(Emitter *e, Type type, LLVMValueRef original,
                                  LLVMValueRef absent) {
  Unit *unit = e->unit;
  LLVMValueRef size = ferry_i64(unit, (int64_t)type.size);
  if (absent)
    size = LLVMBuildSelect(unit->builder, absent, ferry_i64(unit, 0), size, "");
  return ferry_copy_bytes(unit, ferry_alloca(e, ferry_type(e, type), ""),
                          original, size);
}

/* Whether the parameter at `index` says that the one before it is absent. */
static LLVMValueRef absence(const Binder *b, size_t index) {
  const Plan *plan = &b->e->plan;
  return index < plan->params.count &&
                 plan->params.items[index].kind == PARAM_PRESENCE
             ? LLVMBuildIsNull(b->e->unit->builder, b->in[index], "")
             : NULL;
}

static LLVMValueRef null_if(Unit *unit, LLVMValueRef absent,
                            LLVMValueRef address) {
  address = ferry_convert(unit, address, unit->ptr);
  return absent ? LLVMBuildSelect(unit->builder, absent,
                                  LLVMConstNull(unit->ptr), address, "")
                : address;
}

/* From the first of the parameters that bring a variable by value. */
static LLVMValueRef bind_words(const Binder *b, size_t first) {
  Emitter *e = b->e;
  const Param *params = e->plan.params.items;
  const Map *map = params[first].map;
  size_t end = first;
  while (end < e->plan.params.count && params[end].map == map &&
         ferry_brings_by_value(params[end].kind))
    ++end;
  LLVMValueRef absent = absence(b, end), variable = b->in[first];
  if (!b->is_fallback)
    variable = ferry_rebuild(e, params + first, b->in + first, end - first);
  else if (map->passing == PASS_COPY && map->is_used)
    variable = copy_to_stack(e, map->type, variable, absent);
  return null_if(e->unit, absent, variable);
}

static LLVMValueRef bind_copy(const Binder *b, size_t index) {
  Emitter *e = b->e;
  const Param *param = &e->plan.params.items[index];
  LLVMValueRef absent = absence(b, index + 1);
  LLVMValueRef copy = b->in[index];
  /* The fallback is given the original, which the region must not change. */
  if (b->is_fallback ? param->map->is_used : param->is_misaligned)
    copy = copy_to_stack(e, param->map->type, copy, absent);
  else if (!b->is_fallback && param->kind == PARAM_BITS)
    copy = ferry_spill(e, copy);
  return null_if(e->unit, absent, copy);
}

static int64_t slot_offset(const Map *map) {
  return map->holder.offset == UNKNOWN_OFFSET ? 0 : map->holder.offset;
}

/* The kernel has no device copy of the variable that holds a lone pointee, so
 * it makes one on its stack. The holders have been bound by now. */
static void bind_pointee(const Binder *b, const Map *map,
                         LLVMValueRef pointer) {
  Emitter *e = b->e;
  Unit *unit = e->unit;
  const Map *via = ferry_place(&e->plan, map)->via;
  LLVMValueRef *variable = &b->bindings->variables[(via ? via : map)->index];
  if (!*variable) {
    LLVMValueRef cell = ferry_alloca(e, unit->ptr, "");
    *variable = ferry_offset(unit, cell, ferry_i64(unit, -slot_offset(map)));
  }
  LLVMBuildStore(
      unit->builder, ferry_convert(unit, pointer, unit->ptr),
      ferry_offset(unit, *variable, ferry_i64(unit, slot_offset(map))));
}

static void bind_param(const Binder *b, size_t index) {
  Emitter *e = b->e;
  const Param *param = &e->plan.params.items[index];
  LLVMValueRef value = b->in[index];
  switch (param->kind) {
  case PARAM_ADDRESS:
    if (b->is_fallback)
      break;
    value = param->is_misaligned
                ? copy_to_stack(e,
                                ferry_is_pointer_map(param->map)
                                    ? param->map->holder.type
                                    : param->map->type,
                                value, NULL)
                : with_alignment(e, param->map, value);
    break;
  case PARAM_BITS:
  case PARAM_PRIVATE:
    value = bind_copy(b, index);
    break;
  case PARAM_SLOT:
  case PARAM_WORD:
  case PARAM_MISS:
  case PARAM_DATA:
    if (b->bindings->variables[param->map->index])
      return;
    value = bind_words(b, index);
    break;
  case PARAM_HOLDER:
    if (!b->is_fallback)
      value = copy_to_stack(e, param->map->holder.type, value, NULL);
    break;
  case PARAM_POINTEE:
    if (b->is_fallback)
      break;
    return;
  case PARAM_VALUE:
    ferry_table_set(&e->arena, &b->bindings->operands, param->operand, value);
    return;
  case PARAM_PRESENCE:
    return;
  }
  b->bindings->variables[param->map->index] = value;
}

/* A map's `via` has at most one of its own: a pointee's descriptor's record. */
static LLVMValueRef variable_of(const Binder *b, const Map *map) {
  Emitter *e = b->e;
  const Place *place = ferry_place(&e->plan, map);
  if (place->via)
    return ferry_offset(e->unit, variable_of(b, place->via),
                        ferry_i64(e->unit, place->via_offset));
  if (map->variable.kind != GLOBAL_NONE)
    return ferry_shim_global(e->unit->shim, ferry_as_op(map->variable.global));
  return b->bindings->variables[map->index];
}

static void bind_clause(const Binder *b, Clause clause, size_t first) {
  MlirBlock body = ferry_entry_block(b->e->op, 0);
  for (size_t i = 0; i < clause.count; ++i) {
    const Map *map = clause.items[i];
    if (!map->is_used)
      continue;
    b->bindings->variables[map->index] = variable_of(b, map);
    ferry_bind(b->e, mlirBlockGetArgument(body, (intptr_t)(first + i)),
               b->bindings->variables[map->index]);
  }
}

static void bind_host_values(const Binder *b) {
  Emitter *e = b->e;
  for (size_t i = 0; i < e->construct->host_value_count; ++i) {
    const HostValue *host = &e->construct->host_values[i];
    MlirValue argument = ferry_as_value(host->argument);
    LLVMValueRef value =
        host->value.is_constant
            ? ferry_operand_value(e, host->value)
            : ferry_table_get(&b->bindings->operands, host->value.handle);
    if (value) {
      ferry_bind(e, argument, value);
      continue;
    }
    if (!mlirOpOperandIsNull(mlirValueGetFirstUse(argument)))
      ferry_warning(
          mlirOperationGetLocation(e->op),
          "host_eval value %zu does not reach the device, and is "
          "undefined in the kernel; compute it from a mapped variable, "
          "or put ferry.pass_host_eval on this op in both modules",
          i + 1);
    ferry_bind(e, argument,
               LLVMGetPoison(
                   ferry_shim_type(e->unit->shim, mlirValueGetType(argument))));
  }
}

void ferry_bind_arguments(Emitter *e, LLVMValueRef function, bool is_fallback,
                          Bindings *bindings) {
  const Construct *c = e->construct;
  size_t total = LLVMCountParams(function), count = e->plan.params.count;
  LLVMValueRef *in = FERRY_NEW(&e->arena, LLVMValueRef, total);
  LLVMGetParams(function, in);
  *bindings =
      (Bindings){.variables = FERRY_NEW(&e->arena, LLVMValueRef, c->map_count)};
  Binder b = {e, bindings, FERRY_NEW(&e->arena, LLVMValueRef, count),
              is_fallback};
  for (size_t i = 0; i < count; ++i)
    b.in[i] = in[is_fallback ? total - count + i
                             : 1 + e->plan.params.items[i].position];

  for (size_t i = 0; i < count; ++i)
    bind_param(&b, i);
  for (size_t i = 0; i < count && !is_fallback; ++i)
    if (e->plan.params.items[i].kind == PARAM_POINTEE)
      bind_pointee(&b, e->plan.params.items[i].map, b.in[i]);
  for (size_t i = 0; i < c->host_value_count && is_fallback; ++i)
    if (!c->host_values[i].value.is_constant)
      ferry_table_set(&e->arena, &bindings->operands,
                      c->host_values[i].value.handle, *in++);

  bind_clause(&b, c->has_device_addr, 0);
  bind_host_values(&b);
  bind_clause(&b, c->mapped,
              c->has_device_addr.count + c->host_value_count +
                  c->reduction_count);
  for (size_t i = 0; i < c->reduction_count; ++i)
    ferry_bind(e, ferry_as_value(c->reductions[i].argument),
               bindings->variables[c->reductions[i].map->index]);
}
