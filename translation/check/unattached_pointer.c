/* A kernel that follows a pointer which still holds a host address. A device
 * pointer gets another value only by being attached, by a kernel's store, or
 * from a host pointer that was given a device address. */
#include "translation/check/checker.h"

#include "llvm-c/Core.h"

#include <inttypes.h>

/* What a construct's pointer maps do for one variable. */
typedef struct {
  FERRY_LIST(const Map *) pointer_maps;
  bool has_mapper;
} Variable;

static Variable *variable_of(Host *host, Arena *arena, Table *variables,
                             Handle address) {
  Handle object =
      ferry_trace_address(host->reader, ferry_as_value(address)).object;
  Variable *variable = ferry_table_get(variables, object);
  if (!variable) {
    variable = FERRY_NEW(arena, Variable, 1);
    ferry_table_set(arena, variables, object, variable);
  }
  return variable;
}

static bool attaches(const Map *map) {
  return map->generation == GENERATION_22 || (map->flags & MAP_ATTACH) ||
         map->private_descriptor;
}

typedef enum { POINTEE_UNMAPPED, POINTEE_MAPPED, POINTEE_ATTACHED } PointeeMap;

static PointeeMap find_pointee_map(Host *host, const Variable *variable,
                                   const Map *holder, int64_t offset) {
  if (variable->has_mapper || variable->pointer_maps.count > MAX_STEPS)
    return POINTEE_ATTACHED;
  Trace from =
      ferry_trace_address(host->reader, ferry_as_value(holder->address.handle));
  PointeeMap found = POINTEE_UNMAPPED;
  for (size_t i = 0; i < variable->pointer_maps.count; ++i) {
    const Map *map = variable->pointer_maps.items[i];
    Trace slot =
        ferry_trace_address(host->reader, ferry_as_value(map->slot.handle));
    if (slot.base == from.base &&
        (uint64_t)slot.offset - (uint64_t)from.offset != (uint64_t)offset)
      continue;
    if (attaches(map))
      return POINTEE_ATTACHED;
    found = POINTEE_MAPPED;
  }
  return found;
}

static bool may_be_held(const Site *site, const Map *map) {
  const Event *event = site->events[map->index];
  bool result = event && event->presence.may_be_held;
  for (size_t i = 0; i < map->member_count; ++i)
    result |= may_be_held(site, map->members[i]);
  return result;
}

/* Whether the pointer holds a host address unless this construct attaches it.
 */
static bool holds_host_address(Host *host, const Site *site, const Map *map) {
  Pool *holder = ferry_pool(host, ferry_as_value(map->address.handle));
  const Pool *pointees = ferry_pointees(host, holder);
  if (!holder || pointees->is_outside || !pointees->has_storage ||
      (map->flags & MAP_PRESENT))
    return false;
  return !may_be_held(site, map) ||
         (!pointees->is_attached && !holder->is_set_on_device);
}

/* Fortran counts components from 1, and LLVM counts fields from 0. */
static const char *describe(Host *host, const Map *map, int64_t offset) {
  const Shape *shape =
      map->type.handle
          ? ferry_shape(host->reader, ferry_as_type(map->type.handle))
          : NULL;
  if (!shape || shape->descriptor_rank >= 0 ||
      LLVMGetTypeKind(shape->type) == LLVMPointerTypeKind)
    return ferry_format(host->arena, "the pointer '%s'", map->name);
  if (LLVMGetTypeKind(shape->type) != LLVMStructTypeKind || offset < 0 ||
      (uint64_t)offset >= shape->size)
    return ferry_format(host->arena, "the pointer at byte %" PRId64 " of '%s'",
                        offset, map->name);
  bool is_fortran = host->reader->from_flang;
  return ferry_format(
      host->arena, "the pointer in %s %u of '%s'",
      is_fortran ? "component" : "field",
      LLVMElementAtOffset(host->reader->layout, shape->type, (uint64_t)offset) +
          is_fortran,
      map->name);
}

static void check_pointer(Checker *checker, const Site *site, const Map *map,
                          const Variable *variable, Pointee pointer) {
  Host *host = &checker->host;
  Effects through = ferry_effects(pointer.usage);
  Effects own = ferry_effects(site->usage[map->index].variable);
  Handle access =
      through.certain_read ? through.certain_read : through.certain_write;
  if (!access || pointer.offset == UNKNOWN_OFFSET ||
      pointer.offset == INT64_MAX || own.escapes ||
      (own.writes && ferry_overlaps(own.written, (Extent){pointer.offset,
                                                          pointer.offset + 1})))
    return;
  PointeeMap found = find_pointee_map(host, variable, map, pointer.offset);
  if (found == POINTEE_ATTACHED)
    return;
  ferry_warn(
      checker, WARNING_UNATTACHED_POINTER,
      "the kernel follows %s %s, but it holds a host address; %s",
      describe(host, map, pointer.offset),
      ferry_line_of(checker, access, "on the device"),
      found == POINTEE_MAPPED
          ? "its target is mapped, so add a map that attaches it"
      : map->generation == GENERATION_23
          ? "map its target, and add a map that attaches it"
          : "map its target through the pointer, on this construct or before");
}

void ferry_check_attachment(Checker *checker, const Site *site) {
  Host *host = &checker->host;
  const Construct *construct = site->construct;
  Arena arena = {0};
  Table variables = {0}, checked = {0};
  for (size_t i = 0; i < construct->map_count; ++i) {
    const Map *map = construct->maps[i];
    if (map->mapper)
      variable_of(host, &arena, &variables, map->address.handle)->has_mapper =
          true;
    if (map->slot.handle) {
      Variable *variable =
          variable_of(host, &arena, &variables, map->slot.handle);
      *FERRY_PUSH(&arena, variable->pointer_maps) = map;
    }
  }
  for (size_t i = 0; i < construct->map_count; ++i) {
    const Map *map = construct->maps[i];
    const Usage *usage = site->usage[i].variable;
    if (map->parent || map->slot.handle || site->only_asks[i] ||
        map->is_device_ptr || !ferry_pointee_count(usage) ||
        ferry_table_get(&checked, usage))
      continue;
    ferry_table_set(&arena, &checked, usage, usage);
    if (!holds_host_address(host, site, map))
      continue;
    const Variable *variable =
        variable_of(host, &arena, &variables, map->address.handle);
    for (size_t p = 0; p < ferry_pointee_count(usage); ++p)
      check_pointer(checker, site, map, variable, ferry_pointee(usage, p));
  }
  ferry_free_arena(&arena);
}
