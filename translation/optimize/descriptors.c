/* When a kernel can have a copy of a descriptor to itself. The copy differs
 * from a mapped one in that it is made from the host's, is gone after the
 * launch, and leaves a copy that is on the device already as it was. So every
 * map of the descriptor, on any construct, must be in sight and unable to tell,
 * or else the launch must also refresh a resident one. */
#include "translation/optimize/optimizer.h"

/* What maps do with their variable. */
typedef struct {
  bool keeps_resident;
  const char *obstacle;
  const char *obstacle_if_resident;
} Role;

static void add_role(Role *sum, Role role) {
  sum->keeps_resident |= role.keeps_resident;
  if (!sum->obstacle)
    sum->obstacle = role.obstacle;
  if (!sum->obstacle_if_resident)
    sum->obstacle_if_resident = role.obstacle_if_resident;
}

static bool is_all_attached(const Site *site, const Map *map) {
  for (size_t i = 0; i < map->top_count; ++i)
    if (!site->usage[map->top_members[i]->index].data->is_attached)
      return false;
  return true;
}

/* A Fortran descriptor is often a temporary, so only its data are checked. */
static const char *mapping_obstacle(const Site *site, const Map *map) {
  const Construct *c = site->construct;
  if (c->unified_memory)
    return "under unified shared memory the kernel may reach it by any pointer";
  if (map->variable.kind != GLOBAL_NONE)
    return "it is declare target, so any device code can name it";
  if ((map->flags & MAP_PRESENT) && !map->base_address)
    return "the map must check that it is present";
  if (map->mapper)
    return "it has a mapper";
  if (!ferry_can_pass_by_value(c, map) && !ferry_can_pass_privately(c, map))
    return "it is part of a record, or mapped with members";
  if (!(map->flags & MAP_TO))
    return "the map does not copy it to the device";
  return is_all_attached(site, map) ? NULL : "no map attaches its pointer";
}

static const char *kernel_obstacle(const Site *site, const Map *map) {
  const Usage *usage = site->usage[map->index].variable;
  if (usage->may_escape || usage->may_be_kept)
    return "its address may escape in the kernel";
  return ferry_may_write(usage) ? "the kernel may change it" : NULL;
}

/* No kernel finds another way to a descriptor that no pointer leads to. */
static bool may_be_hit(Program *p, const Site *site, const Map *map) {
  Data data = ferry_object_at(p, map->address.handle, false);
  size_t cursor = 0;
  return data.pool &&
         (data.pool->is_pointee || data.pool->is_written_by_kernel) &&
         ferry_next_writer(p, site, &data, SHARING_UNLIKELY, &cursor);
}

/* A kernel that gets the descriptor afresh from the host, with its pointer
 * attached anew, does not see what earlier launches left in a resident one. */
static bool refreshes(const Construct *c, const Map *map) {
  return ferry_can_pass_privately(c, map) && (map->flags & MAP_ALWAYS) &&
         (map->flags & MAP_TO) &&
         map->top_members[0]->generation->attaches_pointees;
}

static Role role_of(Program *p, const Site *site, const Map *map) {
  const Construct *c = site->construct;
  Role role = {.keeps_resident =
                   c->kind == CONSTRUCT_DATA || c->kind == CONSTRUCT_ENTER};
  if (c->kind == CONSTRUCT_MAPPER)
    role.obstacle = "a mapper maps it";
  else if (map->purpose == PURPOSE_USE_DEVICE)
    role.obstacle = "a construct asks for its device address";
  else if (site->kernel && map->purpose == PURPOSE_MAP &&
           kernel_obstacle(site, map))
    role.obstacle = "another kernel may change it";
  else if (site->kernel && may_be_hit(p, site, map))
    role.obstacle = "a kernel may change it through a pointer";
  if (map->flags & MAP_FROM)
    role.obstacle_if_resident = "it may be resident, and is copied back";
  else if (site->kernel && !refreshes(c, map))
    role.obstacle_if_resident =
        "it may be resident, and a kernel uses the device's copy";
  return role;
}

/* A map of anything but a known variable may be of any in its pool. */
static Handle key_of(Program *p, const Data *data) {
  bool is_known =
      !data->at.is_indirect && ferry_owner(p, &data->at) >= OWNER_LOCAL;
  return is_known || !data->pool ? data->at.object : data->pool;
}

static void note_role(Program *p, Table *roles, Data data, Role role) {
  Handle key = key_of(p, &data);
  Role *sum = ferry_table_get(roles, key);
  if (!sum)
    ferry_table_set(p->arena, roles, key, sum = FERRY_NEW(p->arena, Role, 1));
  add_role(sum, role);
}

/* An attach map of a record's own pointee only completes the record's map. */
static bool adds_attachment(const Site *site, const Map *map) {
  const Map *pointee = site->usage[map->index].data->map;
  return ferry_is_attach_map(map) ? !pointee || !pointee->parent
                                  : map->slot.handle || map->member_count;
}

/* A copy would miss the pointers that other maps attach in the same object,
 * whichever of its names or fields they start from. A Fortran descriptor has
 * only one pointer. */
static void note_shared(Program *p, Table *shared, const Site *site) {
  Arena arena = {0};
  Table first = {0}; /* by key */
  FERRY_LIST(const Map *) maps = {0};
  for (size_t i = 0; i < site->construct->map_count; ++i) {
    const Map *map = site->construct->maps[i];
    if (map->parent || map->base_address || !adds_attachment(site, map))
      continue;
    Data data = ferry_object_at(p, ferry_slot_or_address(map), false);
    const Map *other = ferry_table_get(&first, key_of(p, &data));
    if (other) {
      ferry_table_set(p->arena, shared, map, map);
      ferry_table_set(p->arena, shared, other, other);
    } else {
      ferry_table_set(&arena, &first, key_of(p, &data), map);
    }
    *FERRY_PUSH(&arena, maps) = map;
  }
  for (size_t i = 0; i < maps.count; ++i) {
    const Map *map = maps.items[i];
    Data data = ferry_object_at(p, map->address.handle, false);
    const Map *other = data.pool ? ferry_table_get(&first, data.pool) : NULL;
    if (other && other != map)
      ferry_table_set(p->arena, shared, map, map);
  }
  ferry_free_arena(&arena);
}

Descriptors ferry_study_descriptors(Program *p) {
  Table roles = {0}, shared = {0};
  for (size_t s = 0; s < p->sites.count; ++s) {
    const Site *site = p->sites.items[s];
    if (site->kernel)
      note_shared(p, &shared, site);
    for (size_t i = 0; i < site->construct->map_count; ++i) {
      const Map *map = site->construct->maps[i];
      if (!map->parent)
        note_role(p, &roles, ferry_object_at(p, map->address.handle, false),
                  role_of(p, site, map));
      if (map->slot.handle || map->position.is_remote)
        note_role(p, &roles, ferry_mapped_object(p, map),
                  (Role){.obstacle = "a pointer to it is mapped"});
    }
  }
  return (Descriptors){roles, shared, ferry_find_repointings(p)};
}

const char *ferry_resident_obstacle(Program *p, const Descriptors *d,
                                    const Map *map) {
  const Table *roles = &d->roles;
  Data data = ferry_object_at(p, map->address.handle, false);
  Owner owner = data.at.is_indirect ? OWNER_UNKNOWN : ferry_owner(p, &data.at);
  if (data.at.offset.low || data.at.offset.high)
    return "it is part of a record, or mapped with members";
  if ((owner != OWNER_LOCAL && owner != OWNER_GLOBAL) || !data.pool)
    return "it belongs to other code, which may have made it resident";
  if (data.pool->is_outside)
    return owner == OWNER_GLOBAL && !p->is_whole &&
                   !ferry_has_local_linkage(
                       &p->reader, ferry_global_of(&p->reader, data.at.root))
               ? "another file may have made it resident"
               : "code out of sight may have made it resident";
  if (p->has_mappers && data.pool->is_pointee)
    return "a mapper may map it";
  Role sum = *(const Role *)ferry_table_get(roles, data.at.object);
  const Role *others = ferry_table_get(roles, data.pool);
  if (others)
    add_role(&sum, *others);
  return sum.obstacle || !sum.keeps_resident ? sum.obstacle
                                             : sum.obstacle_if_resident;
}

const char *ferry_copy_obstacle(const Descriptors *d, const Site *site,
                                const Map *map) {
  const char *obstacle = mapping_obstacle(site, map);
  if (!obstacle && ferry_table_get(&d->shared, map))
    obstacle = "another map attaches a pointer in it";
  return obstacle ? obstacle : kernel_obstacle(site, map);
}

bool ferry_may_refresh(Program *p, const Descriptors *d, const Construct *c,
                       const Map *map) {
  bool has_descriptor = false;
  for (size_t i = 0; i <= map->member_count; ++i) {
    const Map *part = i ? map->members[i - 1] : map;
    if (!ferry_can_refresh(c, part))
      continue;
    if (ferry_may_be_repointed(p, &d->repointings, part))
      return false;
    has_descriptor = true;
  }
  return has_descriptor;
}

bool ferry_may_be_linked(const Program *p, const Site *site, const Map *map) {
  const Summary *summary = site->kernel->summary;
  const Usage *outside = ferry_table_get(&summary->by_object, p->outside);
  return map->variable.may_be_link && outside && outside->has_unknown_call;
}
