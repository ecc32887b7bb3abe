/* The parallel arrays in which the runtime takes a list of entries. What is
 * constant lies in globals, and the rest is stored on the stack before the
 * call. The names are upstream's, which users' tests look for. */
#include "translation/emit/construct/emitter.h"

static LLVMValueRef number_array(Unit *unit, const char *name,
                                 const uint64_t *numbers, size_t count) {
  return ferry_add_constant(unit, name,
                            LLVMConstDataArray(unit->i64, (const char *)numbers,
                                               count * sizeof *numbers));
}

static LLVMValueRef cell(const Unit *unit, LLVMTypeRef type, LLVMValueRef array,
                         LLVMTypeRef index_type, size_t index) {
  LLVMValueRef indices[] = {LLVMConstNull(index_type),
                            LLVMConstInt(index_type, index, false)};
  return LLVMBuildInBoundsGEP2(unit->builder, type, array, indices, 2, "");
}

/* A global if all sizes are constants; else the stack, starting from one. */
static LLVMValueRef emit_sizes(Emitter *e, const Row *rows, size_t count,
                               bool *on_stack) {
  Unit *unit = e->unit;
  uint64_t *sizes = FERRY_NEW(&e->arena, uint64_t, count);
  size_t constants = 0;
  for (size_t i = 0; i < count; ++i) {
    if (LLVMIsAConstantInt(rows[i].size)) {
      sizes[i] = LLVMConstIntGetZExtValue(rows[i].size);
      ++constants;
    }
  }
  LLVMValueRef global =
      constants ? number_array(unit, ".offload_sizes", sizes, count) : NULL;
  *on_stack = constants < count;
  if (!*on_stack)
    return global;
  LLVMValueRef stack =
      ferry_alloca(e, LLVMArrayType2(unit->i64, count), ".offload_sizes");
  LLVMSetAlignment(LLVMIsAAllocaInst(stack) ? stack : LLVMGetOperand(stack, 0),
                   8);
  if (global)
    ferry_copy_bytes(e->unit, stack, global,
                     ferry_i64(unit, 8 * (int64_t)count));
  return stack;
}

LLVMValueRef ferry_amend_type(Emitter *e, const Entry *entry,
                              LLVMValueRef type) {
  Unit *unit = e->unit;
  for (const Amendment *a = entry->amendments; a; a = a->next) {
    LLVMValueRef changed =
        a->spares_pointees && entry->mapper
            ? ferry_change_bits(unit, type, UINT64_MAX, MAPPER_STAYS)
            : ferry_change_bits(unit, type, ~a->clear, a->set);
    type = ferry_is_constant(a->when)
               ? changed
               : LLVMBuildSelect(unit->builder, ferry_value(e, a->when),
                                 changed, type, "");
  }
  return ferry_with_step(e, type, entry->step);
}

/* A global, or a copy of it on the stack if any type is not a constant. */
static LLVMValueRef emit_types(Emitter *e, const Row *rows, size_t count) {
  Unit *unit = e->unit;
  uint64_t *types = FERRY_NEW(&e->arena, uint64_t, count);
  for (size_t i = 0; i < count; ++i)
    types[i] = rows[i].flags;
  LLVMValueRef global = number_array(unit, ".offload_maptypes", types, count);
  LLVMValueRef stack = NULL;
  for (size_t i = 0; i < count; ++i) {
    if (!rows[i].entry->amendments && !rows[i].entry->step)
      continue;
    LLVMTypeRef array = LLVMGlobalGetValueType(global);
    if (!stack)
      stack =
          ferry_copy_bytes(e->unit, ferry_alloca(e, array, ".offload_maptypes"),
                           global, ferry_i64(unit, 8 * (int64_t)count));
    LLVMValueRef type = ferry_amend_type(
        e, rows[i].entry, ferry_i64(unit, (int64_t)rows[i].flags));
    LLVMBuildStore(unit->builder, type, cell(unit, array, stack, unit->i32, i));
  }
  return stack ? stack : global;
}

static LLVMValueRef emit_names(Emitter *e, const Row *rows, size_t count) {
  Unit *unit = e->unit;
  LLVMValueRef *names = FERRY_NEW(&e->arena, LLVMValueRef, count);
  for (size_t i = 0; i < count; ++i) {
    const Map *map = rows[i].entry->map;
    if (i && map == rows[i - 1].entry->map)
      names[i] = names[i - 1];
    else
      names[i] =
          map ? ferry_map_name(unit, &e->arena, map) : LLVMConstNull(unit->ptr);
  }
  return ferry_add_constant(unit, ".offload_mapnames",
                            LLVMConstArray2(unit->ptr, names, count));
}

static void store_rows(Emitter *e, const Row *rows, size_t count,
                       Arrays *arrays, bool store_sizes) {
  Unit *unit = e->unit;
  LLVMTypeRef pointers = LLVMArrayType2(unit->ptr, count);
  LLVMTypeRef numbers = LLVMArrayType2(unit->i64, count);
  for (size_t i = 0; i < count; ++i) {
    arrays->base_cells[i] = cell(unit, pointers, arrays->bases, unit->i32, i);
    LLVMBuildStore(unit->builder, rows[i].base, arrays->base_cells[i]);
    LLVMBuildStore(unit->builder, rows[i].begin,
                   cell(unit, pointers, arrays->begins, unit->i32, i));
    if (!LLVMIsAConstantInt(rows[i].size))
      LLVMSetAlignment(
          LLVMBuildStore(unit->builder, rows[i].size,
                         cell(unit, numbers, arrays->sizes, unit->i32, i)),
          8);
    if (!LLVMIsNull(arrays->mappers)) {
      Handle mapper = rows[i].entry->mapper;
      LLVMBuildStore(unit->builder,
                     mapper ? ferry_mapper_function(unit, mapper)
                            : LLVMConstNull(unit->ptr),
                     cell(unit, pointers, arrays->mappers, unit->i64, i));
    }
  }
  arrays->bases = cell(unit, pointers, arrays->bases, unit->i32, 0);
  arrays->begins = cell(unit, pointers, arrays->begins, unit->i32, 0);
  if (store_sizes)
    arrays->sizes = cell(unit, numbers, arrays->sizes, unit->i32, 0);
}

Arrays ferry_emit_rows(Emitter *e, const Row *rows, size_t count) {
  Unit *unit = e->unit;
  LLVMValueRef null = LLVMConstNull(unit->ptr);
  Arrays arrays = {ferry_i32(unit, (int64_t)count),
                   null,
                   null,
                   null,
                   null,
                   null,
                   null,
                   FERRY_NEW(&e->arena, LLVMValueRef, count)};
  if (!count)
    return arrays;
  LLVMTypeRef pointers = LLVMArrayType2(unit->ptr, count);
  bool has_mapper = false, sizes_on_stack = false;
  for (size_t i = 0; i < count; ++i)
    has_mapper |= rows[i].entry->mapper != NULL;
  arrays.bases = ferry_alloca(e, pointers, ".offload_baseptrs");
  arrays.begins = ferry_alloca(e, pointers, ".offload_ptrs");
  if (has_mapper)
    arrays.mappers = ferry_alloca(e, pointers, ".offload_mappers");
  arrays.sizes = emit_sizes(e, rows, count, &sizes_on_stack);
  arrays.types = emit_types(e, rows, count);
  arrays.names = emit_names(e, rows, count);
  store_rows(e, rows, count, &arrays, sizes_on_stack);
  return arrays;
}

static const Row *plan_rows(Emitter *e, uint64_t without) {
  Row *rows = FERRY_NEW(&e->arena, Row, e->plan.entries.count);
  for (size_t i = 0; i < e->plan.entries.count; ++i) {
    const Entry *entry = &e->plan.entries.items[i];
    rows[i] =
        (Row){ferry_value(e, entry->base), ferry_value(e, entry->begin),
              ferry_value(e, entry->size), entry, entry->flags & ~without};
  }
  return rows;
}

Arrays ferry_emit_arrays(Emitter *e) {
  return ferry_emit_rows(e, plan_rows(e, 0), e->plan.entries.count);
}

LLVMValueRef ferry_emit_types(Emitter *e, uint64_t without) {
  return emit_types(e, plan_rows(e, without), e->plan.entries.count);
}

void ferry_call_with_arrays(Emitter *e, RuntimeFunction function,
                            const Arrays *arrays) {
  FERRY_CALL(e->unit, function, e->ident, e->device, arrays->count,
             arrays->bases, arrays->begins, arrays->sizes, arrays->types,
             arrays->names, arrays->mappers);
}
