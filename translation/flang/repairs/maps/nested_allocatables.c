/* A map of a record also maps its allocatable components, at every depth. For
 * most variables without a clause, flang maps only those that the region names
 * with no array or allocatable on the way. It then also takes the record for
 * partly mapped, and leaves out its other fields.
 *
 * This adds what the region can reach and flang left out. What lies in a record
 * that has members becomes one more member. Any other record, and any that lies
 * in an array or behind a descriptor, is mapped a second time, with a mapper.
 * Components that a clause names are mapped as deeply, and get the siblings
 * that the region names.
 *
 * Programs rely on flang's own mapper to follow pointer components. Where it
 * had one, those that the region names are therefore mapped like
 * allocatables. */
#include "translation/flang/repairs/maps/mappers.h"
#include "translation/flang/repairs/maps/maps.h"

#include "mlir-c/BuiltinTypes.h"

typedef FERRY_LIST(MlirAttribute) Attributes;

/* A map, while it is given more members. Paths are array attributes. */
typedef struct {
  Records *records;
  Arena *arena;
  MlirOperation map;
  MlirAttribute type; /* that new members have */
  bool may_add;       /* or only give mappers to the members that it has */
  Values members;
  Attributes paths;
  Table by_path, enclosers;
} Family;

/* A record that is being gone through. */
typedef struct {
  MlirValue address;
  MlirAttribute path;
  const char *name;
} Position;

static MlirAttribute first_steps(Arena *arena, MlirAttribute path,
                                 intptr_t count, MlirAttribute next) {
  MlirAttribute *steps = FERRY_NEW(arena, MlirAttribute, (size_t)count + 1);
  for (intptr_t i = 0; i < count; ++i)
    steps[i] = mlirArrayAttrGetElement(path, i);
  steps[count] = next;
  return mlirArrayAttrGet(mlirAttributeGetContext(path),
                          count + (next.ptr != NULL), steps);
}

static MlirAttribute extend(Arena *arena, MlirAttribute path, size_t index) {
  MlirType i64 = mlirIntegerTypeGet(mlirAttributeGetContext(path), 64);
  return first_steps(arena, path, mlirArrayAttrGetNumElements(path),
                     mlirIntegerAttrGet(i64, (int64_t)index));
}

static MlirAttribute empty_path(MlirOperation op) {
  return mlirArrayAttrGet(mlirOperationGetContext(op), 0, NULL);
}

static Family open_family(Records *records, MlirOperation map, bool may_add) {
  Arena *arena = records->site->arena;
  Family family = {
      .records = records,
      .arena = arena,
      .map = map,
      .type = ferry_attribute(map, "map_type"),
      .may_add = may_add,
      .members = ferry_group_values(arena, ferry_group(map, PART_MEMBERS))};
  for (size_t i = 0; i < family.members.count; ++i) {
    MlirAttribute path = mlirArrayAttrGetElement(
        ferry_attribute(map, "members_index"), (intptr_t)i);
    *FERRY_PUSH(arena, family.paths) = path;
    ferry_table_set(arena, &family.by_path, path.ptr,
                    ferry_defining_op(family.members.items[i]).ptr);
    for (intptr_t n = 0; n < mlirArrayAttrGetNumElements(path); ++n)
      ferry_table_set(arena, &family.enclosers,
                      first_steps(arena, path, n, (MlirAttribute){0}).ptr,
                      path.ptr);
  }
  return family;
}

static void close_family(const Family *family) {
  ferry_replace_group(family->arena, family->map, PART_MEMBERS,
                      family->members);
  ferry_set_attribute(family->map, "members_index",
                      mlirArrayAttrGet(mlirOperationGetContext(family->map),
                                       (intptr_t)family->paths.count,
                                       family->paths.items));
}

static MlirOperation member_at(const Family *family, MlirAttribute path) {
  return (MlirOperation){ferry_table_get(&family->by_path, path.ptr)};
}

static void list_member(Family *family, MlirOperation map, MlirAttribute path) {
  if (!map.ptr)
    return;
  *FERRY_PUSH(family->arena, family->members) = mlirOperationGetResult(map, 0);
  *FERRY_PUSH(family->arena, family->paths) = path;
}

static MlirOperation adopt(Family *family, MlirOperation map, Position at) {
  ferry_set_attribute(map, "map_type", family->type);
  ferry_set_map_label(map, at.name);
  list_member(family, map, at.path);
  return map;
}

/* Only what moves is mapped whole. The rest is on the way to a component. */
static bool is_mapped_whole(const Family *family, MlirOperation map,
                            MlirAttribute path) {
  return family->may_add ||
         (map.ptr && !ferry_table_get(&family->enclosers, path.ptr) &&
          (ferry_map_says(family->arena, map, "to") ||
           ferry_map_says(family->arena, map, "from")));
}

static void cover_allocatable(Family *family, Position at,
                              const RecordField *field, const Reach *reach) {
  Position data = {at.address, extend(family->arena, at.path, 0), at.name};
  MlirOperation map = member_at(family, data.path);
  if (!is_mapped_whole(family, map, data.path))
    return;
  if (!map.ptr) {
    map = adopt(family, ferry_insert_field_map(at.address, field, family->map),
                at);
    ferry_set_map_type(map, "always|to|implicit");
    map = adopt(
        family,
        ferry_insert_data_map(family->records, at.address, field, family->map),
        data);
  }
  list_member(family, ferry_deepen(family->records, map, reach), data.path);
}

/* Whether a field's own fields are members, rather than the field itself. */
static bool is_entered(const Family *family, Position at,
                       const RecordField *field, const Reach *reach) {
  if (field->is_array || !reach->record || member_at(family, at.path).ptr)
    return false;
  return ferry_table_get(&family->enclosers, at.path.ptr) ||
         (family->may_add && ferry_is_deep(family->records, reach) &&
          !ferry_declared_mapper(family->records->site, reach->record).ptr);
}

/* `needs_bytes` is false within what is mapped whole already. */
static void cover(Family *family, Position record, const Reach *reach,
                  bool needs_bytes) {
  Arena *arena = family->arena;
  Records *records = family->records;
  for (size_t i = 0; i < reach->record->fields.count; ++i) {
    const RecordField *field = &reach->record->fields.items[i];
    const Reach *part = ferry_reach_of_field(records, reach, i);
    if (!part ||
        !(needs_bytes || part->is_followed || ferry_is_deep(records, part)))
      continue;
    Position at = {.path = extend(arena, record.path, i),
                   .name =
                       ferry_format(arena, "%s%%%s", record.name, field->name)};
    if (family->may_add)
      at.address =
          ferry_insert_field(records, record.address, i, field, family->map);
    MlirOperation map = member_at(family, at.path);
    if (part->is_followed) {
      cover_allocatable(family, at, field, part);
    } else if (is_entered(family, at, field, part)) {
      cover(family, at, part, needs_bytes);
    } else if (is_mapped_whole(family, map, at.path)) {
      if (!map.ptr)
        map = adopt(family,
                    ferry_insert_field_map(at.address, field, family->map), at);
      list_member(family, ferry_deepen(records, map, part), at.path);
    }
  }
}

/* What is reached beside the components that clauses name. A record that is
 * used whole tells nothing, since it may be resident only in those. */
static Reach *reach_beside(const Family *family, MlirAttribute path,
                           const Reach *reach) {
  if (reach->is_whole)
    return NULL;
  size_t count = reach->record->fields.count;
  Reach *rest = FERRY_NEW(family->arena, Reach, 1);
  *rest = (Reach){.record = reach->record,
                  .fields = FERRY_NEW(family->arena, Reach *, count)};
  for (size_t i = 0; i < count; ++i) {
    MlirAttribute next = extend(family->arena, path, i);
    if (!reach->fields[i] || member_at(family, next).ptr)
      continue;
    if (!ferry_table_get(&family->enclosers, next.ptr))
      rest->fields[i] = reach->fields[i];
    else if (!reach->record->fields.items[i].is_array)
      rest->fields[i] = reach_beside(family, next, reach->fields[i]);
  }
  return rest;
}

static void cover_siblings(Family *family, Position at, const Reach *reach) {
  const Reach *rest = reach_beside(family, at.path, reach);
  if (!rest)
    return;
  family->may_add = true;
  family->type = ferry_new_map_type(family->map, "to|from|implicit");
  cover(family, at, rest, true);
}

/* Whether a variable is a scalar, and neither allocatable nor a pointer. */
static bool is_one_record(const char *type) {
  MlirStringRef text = mlirStringRefCreateFromCString(type);
  return ferry_text_begins(text, "!fir.ref<!fir.type<") ||
         ferry_text_begins(text, "!fir.ref<!fir.box<!fir.type<") ||
         ferry_text_begins(text, "!fir.ref<!fir.class<!fir.type<");
}

/* The second map of a variable is a kernel parameter. A region may differ
 * between host and device, so its type alone decides whether there is one. */
static MlirOperation map_again(Records *records, MlirOperation map,
                               const Reach *reach) {
  const Reach whole = {.record = reach->record, .is_whole = true};
  if (!records->follows_pointers && !ferry_is_deep(records, &whole))
    return (MlirOperation){0};
  if (ferry_is_deep(records, reach))
    return ferry_deepen(records, map, reach);
  MlirOperation idle = ferry_copy_map(map);
  ferry_set_map_type(idle, "storage|implicit");
  return idle;
}

static void cover_members(Family *family, MlirOperation data,
                          const Reach *reach) {
  Arena *arena = family->arena;
  MlirOperation map = family->map;
  Position at = {ferry_map_address(map), empty_path(map), ferry_map_label(map)};
  bool has_descriptor = data.ptr != map.ptr;
  if (has_descriptor)
    at.path = extend(arena, at.path, 0);
  family->type = ferry_attribute(data, "map_type");
  if (!is_one_record(ferry_type_of(arena, at.address).data) ||
      (has_descriptor && family->members.count == 1)) {
    if (has_descriptor && family->may_add)
      list_member(family, ferry_deepen(family->records, data, reach), at.path);
    return;
  }
  if (has_descriptor && family->may_add) {
    MlirValue descriptor = ferry_insert_load(
        at.address, ferry_type_attribute(map, "var_type"), map);
    at.address = ferry_insert_plain(
        "fir.box_addr", ferry_reference_to(family->records, reach->record), 1,
        &descriptor, map);
  }
  /* A program may have made only those parts resident that it uses. */
  bool is_partial = !has_descriptor && !reach->is_whole;
  cover(family, at, reach, is_partial && family->may_add);
  if (family->may_add && !has_descriptor)
    ferry_set_parsed(map, "partial_map", is_partial ? "true" : "false");
  else if (!has_descriptor && ferry_flag_attribute(map, "partial_map"))
    cover_siblings(family, at, reach);
}

/* Gives a map to add to the target, or a null op. A private copy is made from
 * an original, and its recipe reads all of that. */
static MlirOperation cover_variable(Records *records, MlirOperation map,
                                    MlirValue argument, bool is_original) {
  Arena *arena = records->site->arena;
  Family family = open_family(
      records, map, is_original || ferry_map_says(arena, map, "implicit"));
  MlirOperation data = member_at(&family, extend(arena, empty_path(map), 0));
  if (!data.ptr || !ferry_group(data, PART_SLOT).count)
    data = map;
  records->follows_pointers = ferry_drop_default_mapper(records->site, data);
  const RecordType *record =
      ferry_record_in(records, ferry_mapped_type(arena, data));
  if (!record || ferry_has_attribute(data, "mapper_id") ||
      (!family.may_add && !family.members.count))
    return (MlirOperation){0};
  const Reach whole = {.record = record, .is_whole = true};
  const Reach *reach =
      is_original ? &whole : ferry_find_reach(records, argument, record);
  /* Flang gives the type of a whole array here, and a mapper wants an
   * element. */
  if (is_original && data.ptr != map.ptr && ferry_is_deep(records, reach))
    ferry_set_attribute(data, "var_type", mlirTypeAttrGet(record->type));
  /* An original without members would be captured by copy, and not attached. */
  bool needs_members =
      is_original && ferry_is_deep(records, reach) &&
      is_one_record(ferry_type_of(arena, ferry_map_address(map)).data);
  if (!family.members.count && !needs_members)
    return map_again(records, map, reach);
  cover_members(&family, data, reach);
  close_family(&family);
  return (MlirOperation){0};
}

/* A private pointer copies nothing of its target. */
static Table find_originals(const Site *site) {
  Table originals = {0};
  Operands maps = ferry_target_maps(site->op);
  size_t count = ferry_target_privates(site->op).count;
  for (size_t i = 0; i < count; ++i) {
    int64_t position = ferry_private_map(site->op, i);
    if (position < 0)
      continue;
    MlirOperation map =
        ferry_defining_op(ferry_operand(maps, (size_t)position));
    if (!ferry_is_pointer(ferry_type_of(site->arena, ferry_map_address(map))))
      ferry_table_set(site->arena, &originals, map.ptr, map.ptr);
  }
  return originals;
}

void ferry_map_nested_allocatables(const Site *site) {
  Records records = {.site = site};
  MlirBlock body = ferry_entry_block(site->op, 0);
  MapOps maps = ferry_maps_of(site->arena, site->op);
  Table members = {0}, originals = find_originals(site);
  Values added = {0};
  for (size_t i = 0; i < maps.count; ++i) {
    Operands group = ferry_group(maps.items[i], PART_MEMBERS);
    for (size_t m = 0; m < group.count; ++m)
      ferry_table_set(site->arena, &members,
                      ferry_defining_op(ferry_operand(group, m)).ptr, &members);
  }
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(body); ++i) {
    MlirValue argument = mlirBlockGetArgument(body, i);
    MlirOperation map = ferry_map_of_argument(argument);
    if (!map.ptr || ferry_table_get(&members, map.ptr))
      continue;
    MlirOperation again = cover_variable(
        &records, map, argument, ferry_table_get(&originals, map.ptr) != NULL);
    if (again.ptr)
      *FERRY_PUSH(site->arena, added) = mlirOperationGetResult(again, 0);
  }
  ferry_add_target_maps(site->arena, site->op, added);
}
