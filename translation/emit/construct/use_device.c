/* The block arguments of use_device_addr and use_device_ptr. Each starts as the
 * host's address, which it keeps if nothing is offloaded or the data is not
 * mapped. The region runs on the host, so it is never given a descriptor in the
 * device's memory: it gets a copy on the stack, with the device's pointers. */
#include "translation/emit/construct/emitter.h"

struct UseDevice {
  /* By Map.index, for the maps whose address is wanted. */
  LLVMValueRef *on_host, *on_device;
  LLVMBasicBlockRef found; /* where the device's addresses were found */
};

static bool is_wanted(const Emitter *e, const Map *map) {
  if (!ferry_place(&e->plan, map)->only_lookup)
    return false;
  if (map->parent && !map->position.encloser && map->parent->is_used &&
      ferry_is_descriptor(map->parent))
    return true;
  return map->is_used || (!map->member_count && !map->parent);
}

UseDevice *ferry_prepare_use_device(Emitter *e) {
  const Construct *construct = e->construct;
  UseDevice *use = FERRY_NEW(&e->arena, UseDevice, 1);
  if (!construct->use_device_addr.count && !construct->use_device_ptr.count)
    return use;
  use->on_host = FERRY_NEW(&e->arena, LLVMValueRef, construct->map_count);
  use->on_device = FERRY_NEW(&e->arena, LLVMValueRef, construct->map_count);
  for (size_t i = 0; i < construct->map_count; ++i)
    if (is_wanted(e, construct->maps[i]))
      ferry_want(e, e->plan.places[i].origin);
  ferry_evaluate(e);
  for (size_t i = 0; i < construct->map_count; ++i)
    if (is_wanted(e, construct->maps[i]))
      use->on_host[i] = ferry_value(e, e->plan.places[i].origin);
  return use;
}

/* The map whose entries stand for this one's variable. */
static const Map *mapped_as(const Emitter *e, size_t index) {
  const Map *twin = e->plan.places[index].via;
  return twin ? twin : e->construct->maps[index];
}

/* The first byte that is known to be mapped. */
static const Expr *probe(const Emitter *e, const Map *map) {
  if (map->says.partial && map->top_count)
    map = map->top_members[0];
  const Place *place = ferry_place(&e->plan, map);
  return map->slot.handle && map->parent && map->parent->says.partial
             ? place->slot
             : place->begin;
}

/* For an address that no entry returns: a member's, or one behind a mapper. */
static LLVMValueRef look_up(Emitter *e, const Expr *begin,
                            LLVMValueRef origin) {
  Unit *unit = e->unit;
  LLVMValueRef host = ferry_value(e, begin);
  LLVMValueRef device = ferry_device_number(unit, e->device);
  /* The runtime prints an error if it is asked about null. */
  LLVMValueRef is_null = LLVMBuildIsNull(unit->builder, host, "");
  LLVMValueRef other = ferry_alloca(e, unit->i8, "");
  LLVMValueRef asked = LLVMBuildSelect(unit->builder, is_null, other, host, "");
  LLVMValueRef mapped = FERRY_CALL(unit, RUNTIME_MAPPED_POINTER, asked, device);
  LLVMValueRef back =
      LLVMBuildPtrDiff2(unit->builder, unit->i8, origin, host, "");
  LLVMValueRef address = ferry_offset(unit, mapped, back);
  LLVMValueRef missing = LLVMBuildIsNull(unit->builder, mapped, "");
  missing = LLVMBuildOr(unit->builder, missing, is_null, "");
  return LLVMBuildSelect(unit->builder, missing, origin, address, "");
}

void ferry_find_device_addresses(Emitter *e, UseDevice *use,
                                 const Arrays *arrays) {
  if (!use->on_host)
    return;
  for (size_t i = 0; i < e->construct->map_count; ++i)
    if (use->on_host[i])
      ferry_want(e, probe(e, mapped_as(e, i)));
  ferry_evaluate(e);
  for (size_t i = 0; i < e->construct->map_count; ++i) {
    if (!use->on_host[i])
      continue;
    const Map *map = mapped_as(e, i);
    size_t entry = ferry_place(&e->plan, map)->returned;
    use->on_device[i] = entry == NO_ENTRY
                            ? look_up(e, probe(e, map), use->on_host[i])
                            : LLVMBuildLoad2(e->unit->builder, e->unit->ptr,
                                             arrays->base_cells[entry], "");
  }
  use->found = LLVMGetInsertBlock(e->unit->builder);
}

/* Joins the two branches of the `if`. */
static void choose_addresses(Emitter *e, UseDevice *use) {
  LLVMBasicBlockRef here = LLVMGetInsertBlock(e->unit->builder);
  LLVMBasicBlockRef blocks[] = {use->found, LLVMGetPreviousBasicBlock(here)};
  for (size_t i = 0; i < e->construct->map_count; ++i) {
    LLVMValueRef values[] = {use->on_device[i], use->on_host[i]};
    if (!use->found) {
      use->on_device[i] = use->on_host[i];
    } else if (use->found != here && use->on_host[i]) {
      use->on_device[i] = LLVMBuildPhi(e->unit->builder, e->unit->ptr, "");
      LLVMAddIncoming(use->on_device[i], values, blocks, 2);
    }
  }
}

static LLVMValueRef copy_descriptor(Emitter *e, const UseDevice *use,
                                    const Map *map) {
  Unit *unit = e->unit;
  LLVMValueRef original = use->on_host[map->index];
  LLVMValueRef absent = LLVMBuildIsNull(unit->builder, original, "");
  LLVMValueRef size =
      LLVMBuildSelect(unit->builder, absent, ferry_i64(unit, 0),
                      ferry_i64(unit, (int64_t)map->type.size), "");
  LLVMValueRef copy = ferry_alloca(e, ferry_type(e, map->type), "");
  ferry_copy_bytes(e->unit, copy, original, size);
  for (size_t i = 0; i < map->top_count; ++i) {
    const Map *pointer = map->top_members[i];
    LLVMValueRef slot =
        ferry_offset(unit, copy, ferry_i64(unit, pointer->offset));
    LLVMBuildStore(unit->builder, use->on_device[pointer->index], slot);
  }
  return LLVMBuildSelect(unit->builder, absent, original, copy, "");
}

static void bind_clause(Emitter *e, const UseDevice *use, Clause clause,
                        size_t first, bool in_cell) {
  for (size_t i = 0; i < clause.count; ++i) {
    const Map *map = clause.items[i];
    LLVMValueRef value = use->on_device[map->index];
    if (!value)
      continue;
    if (ferry_is_descriptor(map))
      value = copy_descriptor(e, use, map);
    else if (in_cell)
      value = ferry_spill(e, value);
    ferry_bind(e,
               mlirBlockGetArgument(ferry_entry_block(e->op, 0),
                                    (intptr_t)(first + i)),
               value);
  }
}

void ferry_bind_use_device(Emitter *e, UseDevice *use) {
  const Construct *construct = e->construct;
  if (!use->on_host)
    return;
  choose_addresses(e, use);
  bind_clause(e, use, construct->use_device_addr, 0, false);
  bind_clause(e, use, construct->use_device_ptr,
              construct->use_device_addr.count, true);
}
