/* The order of the pass. It first studies each construct as if nothing had been
 * decided, so a second run gives the same answers. Whether a descriptor can be
 * private also depends on the other constructs, so it then goes over them again
 * to record the decisions. */
#include "translation/optimize/optimize.h"

#include "translation/optimize/parts.h"

typedef enum { PRIVATE_DESCRIPTOR, NO_COPY_BACK, CHANGES } ChangeKind;

static const char *const attributes[CHANGES] = {PRIVATE_DESCRIPTORS_ATTRIBUTE,
                                                NO_COPY_BACK_ATTRIBUTE};

/* A change that one map operand is considered for. */
typedef struct {
  ChangeKind kind;
  int32_t position;
  const char *name, *obstacle;
  MlirLocation loc;
  MlirValue address;
} Candidate;

typedef struct {
  FERRY_LIST(Candidate) candidates;
  bool has_records;
} Study;

static void add_candidate(Optimizer *o, Study *study, ChangeKind kind,
                          const Construct *c, size_t position,
                          const char *const *obstacles) {
  Arena *arena = &o->reader.arena;
  const Map *map = c->mapped.items[position];
  *FERRY_PUSH(arena, study->candidates) =
      (Candidate){.kind = kind,
                  .position = (int32_t)position,
                  .name = ferry_format(arena, "%s", map->name),
                  .obstacle = obstacles[map->index],
                  .loc = ferry_location(map->op),
                  .address = ferry_as_value(map->address.handle)};
}

static void study_plan(Optimizer *o, Arena *arena, const Plan *plan,
                       Study *study) {
  const Construct *c = plan->construct;
  for (size_t i = 0; c->kind != CONSTRUCT_MAPPER && i < c->map_count; ++i)
    study->has_records |= c->maps[i]->member_count > 0;
  if (c->kind != CONSTRUCT_TARGET) {
    ferry_note_descriptors(o, arena, c, NULL);
    return;
  }
  const MapUsage *usage = ferry_analyze_kernel(&o->analysis, arena, c);
  const char **sharing = ferry_note_descriptors(o, arena, c, usage);
  const char **copying = ferry_copy_back_obstacles(o, arena, plan, usage);
  for (size_t i = 0; i < c->mapped.count; ++i) {
    const Map *map = c->mapped.items[i];
    if (ferry_holds_pointee(map) && !map->private_descriptor)
      add_candidate(o, study, PRIVATE_DESCRIPTOR, c, i, sharing);
    if (ferry_goes_both_ways(map))
      add_candidate(o, study, NO_COPY_BACK, c, i, copying);
  }
}

static void set_attribute(MlirOperation op, const char *name,
                          MlirAttribute value) {
  MlirStringRef key = mlirStringRefCreateFromCString(name);
  if (value.ptr)
    mlirOperationSetDiscardableAttributeByName(op, key, value);
  else
    mlirOperationRemoveDiscardableAttributeByName(op, key);
}

static const char *describe(Arena *arena, const Candidate *c) {
  if (c->kind == PRIVATE_DESCRIPTOR)
    return c->obstacle
               ? ferry_format(arena, "the descriptor of '%s' stays mapped: %s",
                              c->name, c->obstacle)
               : ferry_format(arena,
                              "the descriptor of '%s' is passed privately",
                              c->name);
  return c->obstacle
             ? ferry_format(arena, "'%s' keeps its copy back: %s", c->name,
                            c->obstacle)
             : ferry_format(
                   arena, "'%s' is not copied back: the kernel never writes it",
                   c->name);
}

/* Flang puts a map where its variable is declared, which is one place for all
 * the constructs that use it. */
static void remark_on(Arena *arena, MlirOperation op, const Candidate *c) {
  Source source = ferry_read_source(mlirOperationGetLocation(op));
  if (source.line)
    ferry_remark(c->loc, "%s (target at line %u)", describe(arena, c),
                 source.line);
  else
    ferry_remark(c->loc, "%s", describe(arena, c));
}

static void record_changes(Optimizer *o, Arena *arena, MlirOperation op,
                           const Study *study, bool remarks) {
  FERRY_LIST(int32_t) positions[CHANGES] = {0};
  for (size_t i = 0; i < study->candidates.count; ++i) {
    Candidate c = study->candidates.items[i];
    if (!c.obstacle && c.kind == PRIVATE_DESCRIPTOR)
      c.obstacle = ferry_shared_descriptor_obstacle(o, c.address);
    if (!c.obstacle)
      *FERRY_PUSH(arena, positions[c.kind]) = c.position;
    if (remarks)
      remark_on(arena, op, &c);
  }
  for (int kind = 0; kind < CHANGES; ++kind)
    set_attribute(op, attributes[kind],
                  positions[kind].count
                      ? mlirDenseI32ArrayGet(mlirOperationGetContext(op),
                                             (intptr_t)positions[kind].count,
                                             positions[kind].items)
                      : (MlirAttribute){0});
}

/* By Map.index, the entries of each map that has no parent. */
static size_t *count_entries(Arena *arena, const Plan *plan) {
  size_t *counts = FERRY_NEW(arena, size_t, plan->construct->map_count);
  for (size_t i = 0; i < plan->entries.count; ++i) {
    const Map *map = plan->entries.items[i].map;
    if (map)
      ++counts[(map->parent ? map->parent : map)->index];
  }
  return counts;
}

/* Asks for compaction if it shortens the plan that the other changes leave. */
static bool record_compaction(Optimizer *o, Arena *arena, MlirOperation op,
                              bool remarks) {
  Plan plan;
  if (!ferry_read_plan(&o->reader, arena, op, &plan))
    return false;
  const size_t *before = count_entries(arena, &plan);
  ferry_compact(&plan);
  const size_t *after = count_entries(arena, &plan);
  for (size_t i = 0; i < plan.construct->map_count; ++i) {
    const Map *map = plan.construct->maps[i];
    if (after[i] == before[i])
      continue;
    set_attribute(op, COMPACT_ATTRIBUTE,
                  mlirUnitAttrGet(mlirOperationGetContext(op)));
    if (remarks)
      ferry_remark(ferry_location(map->op),
                   "'%s' takes %zu entries instead of %zu", map->name, after[i],
                   before[i]);
  }
  return true;
}

static bool optimize(Optimizer *o, bool remarks) {
  o->survey = ferry_survey(&o->reader);
  const MlirOperation *ops = o->survey.constructs.items;
  size_t count = o->survey.constructs.count;
  Study *studies = FERRY_NEW(&o->reader.arena, Study, count);
  bool ok = true;
  o->reader.ignores_decisions = true;
  for (size_t i = 0; ok && i < count; ++i) {
    Arena arena = {0};
    Plan plan;
    ok = ferry_read_plan(&o->reader, &arena, ops[i], &plan);
    if (ok)
      study_plan(o, &arena, &plan, &studies[i]);
    ferry_free_arena(&arena);
  }
  o->reader.ignores_decisions = false;
  for (size_t i = 0; ok && i < count; ++i) {
    Arena arena = {0};
    record_changes(o, &arena, ops[i], &studies[i], remarks);
    set_attribute(ops[i], COMPACT_ATTRIBUTE, (MlirAttribute){0});
    if (studies[i].has_records)
      ok = record_compaction(o, &arena, ops[i], remarks);
    ferry_free_arena(&arena);
  }
  return ok;
}

bool ferry_optimize(MlirOperation module, bool remarks) {
  Optimizer o = {0};
  ferry_open_reader(&o.reader, module);
  o.analysis.reader = &o.reader;
  bool ok = o.reader.is_device || optimize(&o, remarks);
  ferry_close_reader(&o.reader);
  return ok;
}
