/* When a kernel can have a private copy of a descriptor. The copy differs from
 * a mapped one in that it is made from the host's, is gone after the launch,
 * and leaves a copy that is on the device already as it was. So every map of
 * the descriptor, on any construct, must be in sight and unable to tell. */
#include "translation/optimize/parts.h"

/* What maps do with their variable. */
typedef struct {
  bool keeps_resident;
  const char *obstacle;
  const char *obstacle_if_resident;
} Role;

bool ferry_holds_pointee(const Map *map) {
  for (size_t i = 0; !map->parent && i < map->member_count; ++i)
    if (map->members[i]->slot.handle)
      return true;
  return false;
}

static void add_role(Role *sum, Role role) {
  sum->keeps_resident |= role.keeps_resident;
  if (!sum->obstacle)
    sum->obstacle = role.obstacle;
  if (!sum->obstacle_if_resident)
    sum->obstacle_if_resident = role.obstacle_if_resident;
}

static const char *mapping_obstacle(const Construct *c, const Map *map,
                                    const Table *attached) {
  if (c->unified_memory)
    return "under unified shared memory the kernel may reach it by any pointer";
  if (map->global_kind != GLOBAL_NONE)
    return "it is declare target, so any device code can name it";
  if (map->flags & MAP_PRESENT)
    return "the map must check that it is present";
  if (map->mapper || map->members[0]->mapper)
    return "it has a mapper";
  if (!ferry_can_pass_privately(c, map))
    return map->guard.handle ? "it may be an absent argument"
                             : "it is part of a record, or mapped with members";
  if (!(map->flags & MAP_TO))
    return "the map does not copy it to the device";
  if (map->top_members[0]->generation == GENERATION_23 &&
      !ferry_table_get(attached, map->address.handle))
    return "no map attaches its pointer";
  return NULL;
}

static const char *kernel_obstacle(const MapUsage *usage) {
  Effects effects = ferry_effects(usage->variable);
  if (effects.escapes)
    return "its address may escape in the kernel";
  return effects.writes ? "the kernel may change it" : NULL;
}

/* A kernel that gets the descriptor afresh from the host, with its pointer
 * attached anew, does not see what earlier launches left in a resident one. */
static bool refreshes(const Construct *c, const Map *map) {
  return ferry_can_pass_privately(c, map) && (map->flags & MAP_ALWAYS) &&
         (map->flags & MAP_TO) &&
         map->top_members[0]->generation == GENERATION_22;
}

static Role role_of(const Construct *c, const Map *map, const MapUsage *usage) {
  Role role = {.keeps_resident =
                   c->kind == CONSTRUCT_DATA || c->kind == CONSTRUCT_ENTER};
  if (c->kind == CONSTRUCT_MAPPER)
    role.obstacle = "a mapper maps it";
  else if (usage && !map->on_device && kernel_obstacle(usage))
    role.obstacle = "another kernel may change it";
  if (map->flags & MAP_FROM)
    role.obstacle_if_resident = "it may be resident, and is copied back";
  else if (usage && !refreshes(c, map))
    role.obstacle_if_resident =
        "it may be resident, and a kernel uses the device's copy";
  return role;
}

static void note_role(Optimizer *o, const Map *map, Role role) {
  Role *sum = ferry_table_get(&o->roles, map->op);
  if (!sum) {
    sum = FERRY_NEW(&o->reader.arena, Role, 1);
    ferry_table_set(&o->reader.arena, &o->roles, map->op, sum);
  }
  add_role(sum, role);
}

static void note_device_addresses(Optimizer *o, Clause clause) {
  for (size_t i = 0; i < clause.count; ++i)
    note_role(o, clause.items[i],
              (Role){.obstacle = "a construct asks for its device address"});
}

const char **ferry_note_descriptors(Optimizer *o, Arena *arena,
                                    const Construct *c, const MapUsage *usage) {
  Table attached = {0};
  for (size_t i = 0; i < c->map_count; ++i)
    if (c->maps[i]->flags & MAP_ATTACH)
      ferry_table_set(arena, &attached, c->maps[i]->address.handle, c->maps[i]);
  note_device_addresses(o, c->use_device_addr);
  note_device_addresses(o, c->use_device_ptr);

  const char **obstacles = FERRY_NEW(arena, const char *, c->map_count);
  for (size_t i = 0; i < c->map_count; ++i) {
    const Map *map = c->maps[i];
    if (map->parent)
      continue;
    note_role(o, map, role_of(c, map, usage ? &usage[i] : NULL));
    if (!usage || !ferry_holds_pointee(map))
      continue;
    obstacles[i] = mapping_obstacle(c, map, &attached);
    if (!obstacles[i])
      obstacles[i] = kernel_obstacle(&usage[i]);
  }
  return obstacles;
}

static Role sum_roles(Optimizer *o, const Origin *variable) {
  Role sum = {0};
  Addresses addresses = ferry_addresses_of(o, variable);
  for (size_t i = 0; i < addresses.count; ++i) {
    const Usage *usage =
        ferry_analyze_address(&o->analysis, addresses.items[i]);
    if (ferry_effects(usage).escapes)
      return (Role){.obstacle = "code out of sight may have made it resident"};
    for (size_t m = 0; m < ferry_mention_count(usage); ++m) {
      const Role *role =
          ferry_table_get(&o->roles, ferry_mention(usage, m).ptr);
      if (role)
        add_role(&sum, *role);
    }
  }
  return sum;
}

const char *ferry_shared_descriptor_obstacle(Optimizer *o, MlirValue address) {
  Origin variable = ferry_origin_of_address(o, address);
  const Trace *trace = &variable.variable;
  if (trace->base != trace->object || trace->offset)
    return "it is part of a record, or mapped with members";
  if (variable.kind != ORIGIN_LOCAL && variable.kind != ORIGIN_GLOBAL)
    return "it belongs to other code, which may have made it resident";
  if (ferry_is_exported(o, &variable))
    return "another file may have made it resident";
  Role *sum = ferry_table_get(&o->descriptors, trace->object);
  if (!sum) {
    sum = FERRY_NEW(&o->reader.arena, Role, 1);
    *sum = sum_roles(o, &variable);
    ferry_table_set(&o->reader.arena, &o->descriptors, trace->object, sum);
  }
  return sum->obstacle || !sum->keeps_resident ? sum->obstacle
                                               : sum->obstacle_if_resident;
}
