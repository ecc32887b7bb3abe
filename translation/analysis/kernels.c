/* What a kernel's summary means for its maps, and for the host's data. */
#include "translation/analysis/analysis.h"

/* A kernel that writes more objects than this may write anything. */
enum { MAX_WRITERS = 128 };

static void match_map(Program *p, Site *site, const Map *map) {
  static const Usage unused;
  Summary *summary = site->kernel->summary;
  Address at = *(const Address *)ferry_table_get(&p->variables, map);
  at.root = ferry_as_value(at.variable->address.handle);
  Usage *variable =
      ferry_usage(p, summary, (Data){.pool = ferry_pool(p, at.root), .at = at});
  /* Any function can name a declare-target global. */
  if (map->variable.kind != GLOBAL_NONE)
    ferry_note_escape(variable);
  Usage *data = variable;
  if (map->slot.handle) {
    Range slot = ferry_add_ranges(at.offset, ferry_exactly(map->holder.offset));
    at.slot = slot.low;
    at.is_indirect = true;
    Data target = {.pool = ferry_mapped_object(p, map).pool, .at = at};
    data = ferry_is_exact(slot) ? ferry_usage(p, summary, target) : NULL;
  }
  if (data && data->data.at.variable) {
    data->is_attached |= map->slot.handle && ferry_attaches(map);
    if (data->map && !ferry_is_attach_map(map))
      data->has_twins |=
          ferry_is_pointer_map(map) || ferry_root(map) != ferry_root(data->map);
    else if (!ferry_is_attach_map(map))
      data->map = map;
  }
  site->usage[map->index] = (MapUsage){variable, data ? data : &unused};
}

/* A pointer that the kernel sets may lead anywhere in its pool by the time
 * that it is used. */
static void put_on_host(Program *p, Summary *summary, Usage *usage) {
  Data slot = ferry_slot_of(p, &usage->data.at);
  Pool *pool = usage->data.pool;
  if (slot.at.variable &&
      ferry_overlaps(ferry_usage(p, summary, slot)->data.bytes, slot.bytes)) {
    usage->on_host = (Data){pool, {.object = usage}, EVERYWHERE};
    usage->certain.count = 0;
    usage->map = NULL;
  } else {
    usage->on_host = ferry_on_host(p, usage->data);
  }
  const Map *variable = usage->data.at.variable;
  if (!ferry_may_write(usage) || (variable && variable->passing == PASS_COPY &&
                                  !usage->data.at.is_indirect))
    return;
  *FERRY_PUSH(p->arena, summary->writers) = usage;
  usage->on_host.pool = pool ? pool : p->outside;
  usage->on_host.pool->is_written_by_kernel = true;
}

void ferry_study_kernels(Program *p) {
  for (size_t s = 0; s < p->sites.count; ++s) {
    Site *site = p->sites.items[s];
    if (!site->kernel)
      continue;
    const Construct *c = site->construct;
    Summary *summary = ferry_summarize(p, site->kernel);
    site->usage = FERRY_NEW(p->arena, MapUsage, c->map_count);
    for (size_t i = 0; i < c->map_count; ++i)
      match_map(p, site, c->maps[i]);
    for (size_t i = 0; i < summary->all.count; ++i)
      put_on_host(p, summary, summary->all.items[i]);
  }
}

const Usage *ferry_next_writer(Program *p, const Site *site, const Data *data,
                               Sharing least, size_t *cursor) {
  static const Usage anything;
  const Summary *summary = site->kernel->summary;
  if (summary->writers.count > MAX_WRITERS)
    return (*cursor)++ ? NULL : &anything;
  while (*cursor < summary->writers.count) {
    const Usage *writer = summary->writers.items[(*cursor)++];
    if (ferry_sharing(p, &writer->on_host, data) >= least)
      return writer;
  }
  return NULL;
}

static bool has_other_writer(Program *p, Event *map, const Usage *own) {
  const Data *data = ferry_event_data(p, map);
  size_t cursor = 0;
  const Usage *writer = own;
  while (writer == own)
    writer = ferry_next_writer(p, map->site, data, SHARING_POSSIBLE, &cursor);
  return writer != NULL;
}

Access ferry_certain_access(Program *p, Event *map, bool writes) {
  const Usage *usage = map->site->usage[map->map->index].data;
  const Data *mapped = ferry_event_data(p, map);
  bool is_part = (map->map->parent && !map->map->slot.handle) ||
                 map->presence.shares_object;
  for (size_t i = 0; i < usage->certain.count; ++i) {
    Access access = usage->certain.items[i];
    Extent reach = ferry_move(access.bytes, usage->on_host.at.offset);
    access.bytes = ferry_intersect(reach, mapped->bytes);
    /* Where there are other parts to touch, it must start in this one. */
    bool starts_within =
        access.bytes.begin == reach.begin && reach.begin != INT64_MIN;
    if ((writes ? access.writes : access.is_first) &&
        !ferry_is_empty(access.bytes) && (starts_within || !is_part) &&
        ferry_same_object(&usage->on_host.at, &mapped->at))
      return writes || !has_other_writer(p, map, usage) ? access : (Access){0};
  }
  return (Access){0};
}
