/* Turns a plan into the rows of its report, one for each entry and in the same
 * order, and compares it with the plan that the optimiser started from. */
#include "translation/explain/report.h"

static const char *rule_name(Rule rule) {
  switch (rule) {
  case RULE_VARIABLE:
    return "variable";
  case RULE_BY_COPY:
    return "by_copy";
  case RULE_BY_COPY_LARGE:
    return "large_copy";
  case RULE_PRESENCE:
    return "presence";
  case RULE_GLOBAL:
    return "global";
  case RULE_POINTEE:
    return "pointee";
  case RULE_POINTER:
    return "pointer";
  case RULE_ATTACH:
    return "attach";
  case RULE_REFERENCE:
    return "reference";
  case RULE_PARENT:
    return "parent";
  case RULE_PARENT_BYTES:
    return "contents";
  case RULE_GAP:
    return "gap";
  case RULE_MEMBER:
    return "member";
  case RULE_PRIVATE_DESCRIPTOR:
    return "private_descriptor";
  case RULE_WORD:
    return "word";
  case RULE_REFRESH:
    return "refresh";
  case RULE_STANDBY:
    return "standby";
  case RULE_HOLDER:
    return "holder";
  case RULE_ALIGNMENT:
    return "alignment";
  case RULE_NEW_STORAGE:
    return "new_storage";
  case RULE_LOOKUP:
    return "lookup";
  case RULE_USE_DEVICE:
    return "use_device";
  case RULE_HAS_DEVICE:
    return "has_device_addr";
  case RULE_HOST_VALUE:
    return "host_value";
  case RULE_LAUNCH_ENVIRONMENT:
    break;
  }
  return "reserved";
}

const char *ferry_direction(uint64_t flags, ConstructKind kind) {
  static const char *const motions[] = {
      [MAP_TO] = "to", [MAP_FROM] = "from", [MAP_MOTION] = "tofrom"};
  if (flags & MAP_MOTION)
    return motions[flags & MAP_MOTION];
  if (kind == CONSTRUCT_EXIT)
    return flags & MAP_DELETE ? "delete" : "release";
  return kind == CONSTRUCT_UPDATE ? "none" : "alloc";
}

static const char *direction(const Entry *entry, ConstructKind kind) {
  if (entry->rule == RULE_STANDBY || entry->rule == RULE_REFRESH)
    return "none";
  if (entry->flags & MAP_LITERAL)
    return "value";
  if (entry->rule == RULE_PRIVATE_DESCRIPTOR)
    return "to";
  if (!(entry->flags & MAP_MOTION) &&
      (entry->rule == RULE_ATTACH || entry->rule == RULE_REFERENCE ||
       entry->rule == RULE_LOOKUP || entry->rule == RULE_USE_DEVICE ||
       entry->rule == RULE_ALIGNMENT || entry->rule == RULE_NEW_STORAGE))
    return "none";
  return ferry_direction(entry->flags, kind);
}

/* A variable's entries are consecutive, and its own first entry heads them. A
 * member goes under the member that encloses it. */
static void nest(Arena *arena, const Plan *plan, Row *rows) {
  size_t *first_row = FERRY_NEW(arena, size_t, plan->construct->map_count);
  for (size_t i = 0; i < plan->entries.count; ++i) {
    const Entry *entry = &plan->entries.items[i];
    const Map *map = entry->map;
    if (!map)
      continue;
    bool continues =
        i && entry[-1].map && ferry_root(entry[-1].map) == ferry_root(map);
    if (continues && map->position.encloser)
      rows[i].parent = first_row[map->position.encloser->index];
    if (continues && !rows[i].parent)
      rows[i].parent = first_row[ferry_root(map)->index];
    if (rows[i].parent)
      rows[i].depth = rows[rows[i].parent - 1].depth + 1;
    if (!first_row[map->index])
      first_row[map->index] = i + 1;
  }
}

static Attaches own_attachment(const Entry *entry) {
  const Map *map = entry->map;
  if (entry->flags & MAP_ATTACH)
    return entry->flags & (MAP_ALWAYS | MAP_PRIVATE) ? ATTACHES_ALWAYS
                                                     : ATTACHES_IF_NEW;
  if ((entry->flags & MAP_PTR_AND_OBJ) ||
      (entry->rule == RULE_POINTEE && map && map->parent &&
       map->parent->by_value && !map->position.is_remote))
    return ATTACHES_ALWAYS;
  return entry->rule == RULE_POINTEE ? ATTACHES_NEVER : ATTACHES_NOTHING;
}

/* A slot is known by where it lies, since each map may compute its address. */
static Handle slot_key(Program *p, Arena *arena, const Map *map) {
  /* The slot of a descriptor that is passed privately is its member's. */
  MlirValue slot = ferry_as_value(
      map->slot.handle ? map->slot.handle : map->top_members[0]->slot.handle);
  Trace trace = ferry_trace_address(&p->reader, slot);
  const char *text =
      ferry_format(arena, "%p+%lld", trace.base, (long long)trace.offset);
  return mlirIdentifierGet(mlirOperationGetContext(p->reader.module),
                           mlirStringRefCreateFromCString(text))
      .ptr;
}

static void find_attachments(Program *p, Arena *arena, const Plan *plan,
                             Row *rows) {
  ConstructKind kind = plan->construct->kind;
  if (kind == CONSTRUCT_EXIT || kind == CONSTRUCT_UPDATE)
    return;
  const Entry *entries = plan->entries.items;
  Table attachers = {0};
  for (size_t i = 0; i < plan->entries.count; ++i) {
    rows[i].attaches = own_attachment(&entries[i]);
    if (entries[i].map &&
        (entries[i].rule == RULE_ATTACH || entries[i].rule == RULE_REFRESH ||
         entries[i].rule == RULE_PRIVATE_DESCRIPTOR))
      ferry_table_set(arena, &attachers, slot_key(p, arena, entries[i].map),
                      &rows[i]);
  }
  for (size_t i = 0; attachers.count && i < plan->entries.count; ++i) {
    if (rows[i].attaches != ATTACHES_NEVER)
      continue;
    const Row *attacher =
        ferry_table_get(&attachers, slot_key(p, arena, entries[i].map));
    if (attacher) {
      rows[i].attaches = ATTACHES_THROUGH;
      rows[i].attached_by = (size_t)(attacher - rows) + 1;
    }
  }
}

static const Row *make_rows(Program *p, Arena *arena, const Plan *plan) {
  const Size *sizes = ferry_entry_sizes(p, arena, plan);
  Row *rows = FERRY_NEW(arena, Row, plan->entries.count);
  size_t params = 0;
  for (size_t i = 0; i < plan->entries.count; ++i) {
    const Entry *entry = &plan->entries.items[i];
    const Map *map = entry->map;
    rows[i] = (Row){.variable = map ? map->name : NULL,
                    .source = map ? map->source : plan->construct->source,
                    .direction = direction(entry, plan->construct->kind),
                    .size = sizes[i],
                    .type = entry->flags,
                    .amendments = entry->amendments,
                    .rule = rule_name(entry->rule)};
    if ((entry->flags & MAP_TARGET_PARAM) && params < plan->params.count)
      rows[i].param = ++params;
    if (entry->mapper)
      rows[i].mapper =
          ferry_string_attribute(ferry_as_op(entry->mapper), "sym_name").data;
  }
  nest(arena, plan, rows);
  find_attachments(p, arena, plan, rows);
  return rows;
}

/* Both plans come from one op, so a map has the same index in each. */
static void find_changes(Arena *arena, Report *report, const Plan *plan,
                         const Plan *former) {
  const Construct *construct = plan->construct;
  Change *changes = FERRY_NEW(arena, Change, construct->map_count);
  const size_t *before = ferry_count_entries(arena, former);
  const size_t *after = ferry_count_entries(arena, plan);
  for (size_t i = 0; i < construct->map_count; ++i) {
    const Map *map = construct->maps[i], *was = former->construct->maps[i];
    Change *change = &changes[ferry_root(map)->index];
    changes[i].before = before[i];
    changes[i].after = after[i];
    change->variable = ferry_root(map)->name;
    change->is_private |=
        map->passing == PASS_DESCRIPTOR && was->passing != PASS_DESCRIPTOR;
    change->is_by_value |= map->by_value;
    change->is_refreshed |= map->is_refreshed;
    change->skips_copy_back |= (was->flags & ~map->flags & MAP_FROM) != 0;
  }
  for (const Change *c = changes; c < changes + construct->map_count; ++c)
    if (c->before != c->after || c->is_private || c->is_by_value ||
        c->is_refreshed || c->skips_copy_back)
      *FERRY_PUSH(arena, report->changes) = *c;
}

static bool is_offloaded(const Reader *reader, const Construct *construct) {
  if (ferry_ancestor(ferry_as_op(construct->op), "omp.target").ptr)
    return false;
  Value condition = construct->condition;
  return reader->is_device || (reader->has_devices &&
                               (!condition.is_constant || condition.constant));
}

Report ferry_heading(const Reader *reader, Arena *arena,
                     const Construct *construct) {
  static const char *const kinds[] = {[CONSTRUCT_TARGET] = "target",
                                      [CONSTRUCT_DATA] = "target data",
                                      [CONSTRUCT_ENTER] = "target enter data",
                                      [CONSTRUCT_EXIT] = "target exit data",
                                      [CONSTRUCT_UPDATE] = "target update",
                                      [CONSTRUCT_MAPPER] = "declare mapper"};
  return (Report){.kind = kinds[construct->kind],
                  .symbol = construct->function,
                  .name =
                      ferry_function_name(reader, arena, construct->function),
                  .source = construct->source,
                  .is_mapper = construct->kind == CONSTRUCT_MAPPER,
                  .is_offloaded = is_offloaded(reader, construct)};
}

Report ferry_report(Program *p, Arena *arena, const Plan *plan,
                    const Plan *former) {
  Report report = ferry_heading(&p->reader, arena, plan->construct);
  report.rows = make_rows(p, arena, plan);
  report.row_count = plan->entries.count;
  if (former)
    find_changes(arena, &report, plan, former);
  if (report.changes.count) {
    report.former_rows = make_rows(p, arena, former);
    report.former_count = former->entries.count;
  }
  return report;
}
