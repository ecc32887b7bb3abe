/* A kernel that follows a pointer which still holds a host address. A device
 * pointer gets another value only by being attached, by a kernel's store, or
 * from a host pointer that was given a device address. */
#include "translation/check/checker.h"

#include "llvm-c/Core.h"

#include <inttypes.h>

/* A pointer's target may be on the device while the pointer is not. */
static bool may_be_held(const Site *site, const Map *map) {
  const Event *event = site->events[map->index];
  bool result = event && event->presence.may_be_held;
  for (size_t i = 0; i < map->member_count; ++i)
    if (!map->members[i]->slot.handle || map->says.partial)
      result |= may_be_held(site, map->members[i]);
  return result;
}

/* A map of the construct whose data are certainly what a pointer points to. */
static const Map *find_target_map(Program *p, const Site *site,
                                  const Usage *pointee, Address slot) {
  if (site->first == site->end)
    return NULL;
  MlirValue value = ferry_content_at(p, slot, (int64_t)p->reader.pointer_size,
                                     p->events.items[site->first])
                        .value;
  Address target = value.ptr && ferry_pool(p, value) ? ferry_resolve(p, value)
                                                     : pointee->on_host.at;
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    const Address *at =
        site->events[i] ? &ferry_event_data(p, site->events[i])->at : NULL;
    if (at && (ferry_same_object(at, &target) ||
               ferry_same_object(at, &pointee->on_host.at)))
      return site->events[i]->map;
  }
  return NULL;
}

/* Whether the pointer holds a host address unless this construct attaches it.
 * What is mapped is the host's, wherever it came from. */
static bool holds_host_address(Program *p, const Site *site, const Map *map,
                               const Map *target) {
  Pool *holder = ferry_pool(p, ferry_as_value(map->address.handle));
  const Pool *pointees = ferry_pointees(p, holder);
  if (!holder || (map->flags & MAP_PRESENT) ||
      (!target && (pointees->is_outside || !pointees->has_storage)))
    return false;
  /* A map that moves nothing is likely to count on another file's. */
  if (holder->is_outside && map->passing != PASS_COPY &&
      !(target && (map->flags & MAP_TO) && (target->flags & MAP_MOTION) &&
        !(target->flags & MAP_PRESENT)))
    return false;
  return !may_be_held(site, map) ||
         (!pointees->is_attached && !holder->is_written_by_kernel);
}

/* Fortran counts components from 1, and LLVM counts fields from 0. */
static const char *describe(Program *p, const Map *map, int64_t offset) {
  const Shape *shape =
      map->type.handle
          ? ferry_shape(&p->reader, ferry_as_type(map->type.handle))
          : NULL;
  if (!shape || ferry_descriptor_rank(shape) >= 0 ||
      LLVMGetTypeKind(shape->type) == LLVMPointerTypeKind)
    return ferry_format(p->arena, "the pointer '%s'", map->name);
  if (LLVMGetTypeKind(shape->type) != LLVMStructTypeKind || offset < 0 ||
      (uint64_t)offset >= shape->size)
    return ferry_format(p->arena, "the pointer at byte %" PRId64 " of '%s'",
                        offset, map->name);
  bool is_fortran = p->reader.habits->counts_from_one;
  return ferry_format(
      p->arena, "the pointer in %s %u of '%s'",
      is_fortran ? "component" : "field",
      LLVMElementAtOffset(p->reader.layout, shape->type, (uint64_t)offset) +
          is_fortran,
      map->name);
}

static void check_pointer(Checker *checker, const Site *site,
                          const Usage *pointee) {
  Program *p = &checker->program;
  const Map *map = pointee->data.at.variable;
  if (map->parent || map->slot.handle || map->purpose != PURPOSE_MAP ||
      map->says.is_device_ptr)
    return;
  Data slot = ferry_on_host(p, ferry_slot_of(p, &pointee->data.at));
  const Map *target = find_target_map(
      p, site, pointee,
      ferry_offset_by(ferry_resolve(p, ferry_as_value(map->address.handle)),
                      ferry_exactly(pointee->data.at.slot)));
  if (!holds_host_address(p, site, map, target))
    return;
  slot.pool = ferry_pool(p, ferry_as_value(map->address.handle));
  const Map *found = ferry_find_pointer_map(p, site->construct, &slot);
  size_t cursor = 0;
  if ((found && (found->mapper || ferry_attaches(found))) ||
      ferry_next_writer(p, site, &slot, SHARING_POSSIBLE, &cursor))
    return;
  ferry_warn(
      checker, WARNING_UNATTACHED_POINTER,
      "the kernel follows %s %s, but it holds a host address%s; %s",
      describe(p, map, pointee->data.at.slot),
      ferry_line_of(checker, pointee->certain.items->op, "on the device"),
      slot.pool->is_outside && map->passing != PASS_COPY
          ? ", unless it is attached elsewhere"
          : "",
      found    ? "its target is mapped, so add a map that attaches it"
      : target ? ferry_format(p->arena,
                              "a map of '%s' does not attach it, so map the "
                              "target through the pointer",
                              ferry_name_map(p, target))
      : map->generation->attaches_pointees
          ? "map its target through the pointer, on this construct or before"
          : "map its target, and add a map that attaches it");
}

void ferry_check_attachment(Checker *checker, const Site *site) {
  const Summary *summary = site->kernel->summary;
  for (size_t i = 0; i < summary->all.count; ++i) {
    const Usage *usage = summary->all.items[i];
    if (usage->data.at.variable && usage->data.at.is_indirect &&
        usage->certain.count && !usage->is_attached &&
        site->construct->map_count <= MAX_STEPS)
      check_pointer(checker, site, usage);
  }
}
