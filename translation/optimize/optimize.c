/* The order of the pass. It studies the module as if nothing had been decided,
 * so a second run gives the same answers, and then records its decisions. */
#include "translation/optimize/optimize.h"

#include "translation/optimize/optimizer.h"

typedef enum {
  BY_VALUE,
  DATA_SIZES,
  PRIVATE_DESCRIPTOR,
  REFRESHED,
  NO_COPY_BACK,
  CHANGES
} Change;

static const char *const attributes[CHANGES] = {
    BY_VALUE_ATTRIBUTE, DATA_SIZES_ATTRIBUTE, PRIVATE_DESCRIPTORS_ATTRIBUTE,
    REFRESHED_ATTRIBUTE, NO_COPY_BACK_ATTRIBUTE};

enum {
  /* CUDA allows a kernel 4 KiB of arguments, of which the runtime adds some. */
  MOST_PARAMETERS = 500,
  /* A GPU keeps an array that it has to index on the stack of each thread. */
  LARGEST_VALUE = 64,
};

/* The decisions for one construct. */
typedef struct {
  Program *p;
  Arena *arena;
  const Descriptors *descriptors;
  const Site *site;
  bool remarks;
  Table molds; /* the maps that bring firstprivate variables */
  size_t spare_parameters;
  size_t position; /* of the map at hand */
  FERRY_LIST(int32_t) positions[CHANGES];
} Choice;

static void set_attribute(MlirOperation op, const char *name,
                          MlirAttribute value) {
  MlirStringRef key = mlirStringRefCreateFromCString(name);
  if (value.ptr)
    mlirOperationSetDiscardableAttributeByName(op, key, value);
  else
    mlirOperationRemoveDiscardableAttributeByName(op, key);
}

/* Flang puts a map where its variable is declared, which is one place for all
 * the constructs that use it. */
static void remark_on(const Choice *choice, const char *subject, const Map *map,
                      const char *verdict, const char *obstacle) {
  const Construct *c = choice->site->construct;
  if (!choice->remarks)
    return;
  const Private *private = ferry_table_get(&choice->molds, ferry_root(map));
  const char *name = private && !map->says.name
                         ? ferry_name_private(choice->p, private)
                         : NULL;
  ferry_remark(ferry_location(map->op), "%s'%s' %s%s%s%s", subject,
               name ? name : map->name, verdict, obstacle ? ": " : "",
               obstacle ? obstacle : "",
               c->source.line
                   ? ferry_format(choice->arena, " (%s at line %u)",
                                  choice->site->kernel ? "target" : "mapper",
                                  c->source.line)
                   : "");
}

static void decide(Choice *choice, Change change) {
  *FERRY_PUSH(choice->arena, choice->positions[change]) =
      (int32_t)choice->position;
}

static bool try_by_value(Choice *choice, const Map *map) {
  const Construct *c = choice->site->construct;
  if (!ferry_can_pass_by_value(c, map))
    return false;
  size_t more = ferry_count_word_params(c, map) - 1;
  if (more >= choice->spare_parameters)
    return false;
  choice->spare_parameters -= more;
  decide(choice, BY_VALUE);
  return true;
}

/* A copy that nothing maps: flang's own, or that of use_device_addr. */
static bool is_never_resident(const Map *map) {
  MlirOperation owner =
      ferry_argument_owner(ferry_as_value(map->address.handle));
  return map->variable.is_temporary || map->says.is_device_ptr ||
         ferry_op_is(owner, "omp.target_data");
}

/* The kernel has a copy of its own either way. */
static void choose_for_value(Choice *choice, const Map *map) {
  bool is_fit = map->purpose == PURPOSE_HAS_DEVICE
                    ? is_never_resident(map) && !(map->flags & MAP_FROM)
                    : map->type.size <= LARGEST_VALUE;
  if (is_fit && try_by_value(choice, map))
    remark_on(choice, "", map, "is passed by value", NULL);
}

/* A firstprivate array starts from the host's values, so those can go along. */
static bool try_data(Choice *choice, const Map *map) {
  Program *p = choice->p;
  if (!ferry_table_get(&choice->molds, map) || map->says.name ||
      !ferry_can_pass_data(map))
    return false;
  int64_t size = ferry_described_size(p, map);
  size_t words = ferry_count_words(choice->site->construct, (uint64_t)size);
  if (!size || size > LARGEST_VALUE || words >= choice->spare_parameters)
    return false;
  choice->spare_parameters -= words;
  decide(choice, DATA_SIZES);
  *FERRY_PUSH(choice->arena, choice->positions[DATA_SIZES]) = (int32_t)size;
  return true;
}

/* Gives the obstacle to any copy of the kernel's own, or else has one made. */
static const char *give_copy(Choice *choice, const Map *map, bool can_refresh) {
  static const char subject[] = "the descriptor of ";
  const Site *site = choice->site;
  const char *obstacle = ferry_copy_obstacle(choice->descriptors, site, map);
  if (obstacle)
    return obstacle;
  obstacle = ferry_resident_obstacle(choice->p, choice->descriptors, map);
  bool is_stood_for = can_refresh && ferry_can_refresh(site->construct, map) &&
                      !ferry_may_be_linked(choice->p, site, map);
  if ((!obstacle || is_stood_for) && try_by_value(choice, map)) {
    if (obstacle || (can_refresh && map->member_count > map->top_count))
      decide(choice, REFRESHED);
    bool has_data = !obstacle && try_data(choice, map);
    remark_on(choice, has_data ? "" : subject, map, "is passed by value", NULL);
    return NULL;
  }
  if (obstacle)
    return obstacle;
  if (!ferry_can_pass_privately(site->construct, map) ||
      map->members[0]->mapper)
    return "it could only be passed by value, and the kernel's signature "
           "cannot take it";
  decide(choice, PRIVATE_DESCRIPTOR);
  remark_on(choice, subject, map, "is passed privately", NULL);
  return NULL;
}

static void choose_for_descriptor(Choice *choice, const Map *map) {
  const Site *site = choice->site;
  bool can_refresh =
      ferry_may_refresh(choice->p, choice->descriptors, site->construct, map);
  const char *obstacle =
      site->kernel ? give_copy(choice, map, can_refresh) : "it is in a mapper";
  if (!obstacle)
    return;
  if (can_refresh)
    decide(choice, REFRESHED);
  if (can_refresh || site->kernel)
    remark_on(choice, "the descriptor of ", map,
              can_refresh ? "stays mapped, and is sent only when it changes"
                          : "stays mapped",
              obstacle);
}

static void choose_copy_back(Choice *choice, const Map *map) {
  if ((map->flags & MAP_MOTION) != MAP_MOTION || map->says.partial ||
      (map->flags & (MAP_ATTACH | MAP_PRIVATE)))
    return;
  const char *obstacle = ferry_copy_back_obstacle(choice->p, choice->site, map);
  if (!obstacle)
    decide(choice, NO_COPY_BACK);
  remark_on(choice, "", map,
            obstacle ? "keeps its copy back" : "is not copied back",
            obstacle ? obstacle : "the kernel never writes it");
}

static bool holds_pointer(const Map *map) {
  for (size_t i = 0; i < map->member_count; ++i)
    if (map->members[i]->slot.handle)
      return map->passing != PASS_DESCRIPTOR;
  return false;
}

static void record_changes(Choice *choice) {
  const Construct *c = choice->site->construct;
  for (size_t i = 0; i < c->private_count; ++i)
    if (c->privates[i].is_first && c->privates[i].mold)
      ferry_table_set(choice->arena, &choice->molds, c->privates[i].mold,
                      &c->privates[i]);
  bool is_open = choice->site->kernel || c->kind == CONSTRUCT_MAPPER;
  for (const Map *map; is_open && (map = ferry_map_at(c, choice->position));
       ++choice->position) {
    if (map->passing == PASS_COPY || map->purpose == PURPOSE_HAS_DEVICE) {
      choose_for_value(choice, map);
      continue;
    }
    if (holds_pointer(map))
      choose_for_descriptor(choice, map);
    if (choice->site->kernel)
      choose_copy_back(choice, map);
  }
  MlirOperation op = ferry_as_op(c->op);
  for (Change change = 0; change < CHANGES; ++change)
    set_attribute(
        op, attributes[change],
        choice->positions[change].count
            ? mlirDenseI32ArrayGet(mlirOperationGetContext(op),
                                   (intptr_t)choice->positions[change].count,
                                   choice->positions[change].items)
            : (MlirAttribute){0});
}

/* Asks for compaction if it shortens the plan that the other changes leave. */
static bool record_compaction(Program *p, Arena *arena, MlirOperation op,
                              bool remarks) {
  Plan plan;
  if (!ferry_plan_op(&p->reader, arena, op, AS_OPTIMIZED, &plan))
    return false;
  const size_t *before = ferry_count_entries(arena, &plan);
  ferry_compact(&plan);
  const size_t *after = ferry_count_entries(arena, &plan);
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

/* A device may have been derived from a module that passes values already. */
static bool passes_values(const Program *p) {
  for (size_t s = 0; s < p->sites.count; ++s)
    if (ferry_has_attribute(ferry_as_op(p->sites.items[s]->construct->op),
                            BY_VALUE_ATTRIBUTE))
      return true;
  return false;
}

static bool optimize(Program *p, bool by_value, bool remarks) {
  ferry_study_kernels(p);
  Descriptors descriptors = ferry_study_descriptors(p);
  by_value |= passes_values(p);
  bool ok = true;
  for (size_t s = 0; ok && s < p->sites.count; ++s) {
    const Site *site = p->sites.items[s];
    const Construct *c = site->construct;
    bool has_records = false;
    for (size_t i = 0; c->kind != CONSTRUCT_MAPPER && i < c->map_count; ++i)
      has_records |= c->maps[i]->member_count > 0;
    Arena arena = {0};
    size_t parameters = site->plan.params.count;
    record_changes(
        &(Choice){.p = p,
                  .arena = &arena,
                  .descriptors = &descriptors,
                  .site = site,
                  .remarks = remarks,
                  .spare_parameters = by_value && parameters < MOST_PARAMETERS
                                          ? MOST_PARAMETERS - parameters
                                          : 0});
    set_attribute(ferry_as_op(c->op), COMPACT_ATTRIBUTE, (MlirAttribute){0});
    ok = !has_records ||
         record_compaction(p, &arena, ferry_as_op(c->op), remarks);
    ferry_free_arena(&arena);
  }
  return ok;
}

bool ferry_optimize(MlirOperation module, bool by_value, bool remarks) {
  if (ferry_flag_attribute(module, "omp.is_target_device"))
    return true;
  Program p;
  bool ok = ferry_open_program(&p, module, AS_WRITTEN) &&
            optimize(&p, by_value, remarks);
  ferry_close_program(&p);
  return ok;
}
