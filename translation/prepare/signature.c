/* A kernel's parameter list, as the host records it and a device follows it.
 *
 * Flang makes the two modules from the source, one after the other. The source
 * may be preprocessed differently for each, and only the host is optimised. So
 * the host lists each kernel's variables in its IR, with their parameters, and
 * the device finds its own among them by name. */
#include "dialect-registration/shim/shim.h"
#include "translation/prepare/prepare.h"

#include <string.h>

/* Parameters that a kernel takes in the same way share a letter. */
static char letter_of(ParamKind kind) {
  static const char letters[] = {
      [PARAM_ADDRESS] = 'a', [PARAM_PRIVATE] = 'a',  [PARAM_HOLDER] = 'a',
      [PARAM_BITS] = 'b',    [PARAM_PRESENCE] = 'p', [PARAM_POINTEE] = 'd',
      [PARAM_VALUE] = 'v',   [PARAM_WORD] = 'w',     [PARAM_SLOT] = 's',
      [PARAM_MISS] = 'm',    [PARAM_DATA] = 'e'};
  return letters[kind];
}

static bool is_by_value(const Passed *passed) {
  return strchr(passed->kinds, letter_of(PARAM_WORD)) ||
         strchr(passed->kinds, letter_of(PARAM_SLOT));
}

/* The copy that brings a firstprivate variable has no name but its recipe's. */
static const char *name_of(const Table *recipes, const Map *map) {
  if (!map)
    return "(values)";
  MlirOperation recipe = ferry_as_op(ferry_table_get(recipes, map));
  if (recipe.ptr && !map->says.name)
    return ferry_string_attribute(recipe, "sym_name").data;
  return map->says.name ? map->name : "";
}

Signature ferry_signature_of(Arena *arena, const Plan *plan) {
  const Construct *c = plan->construct;
  const Param *params = plan->params.items;
  Table recipes = {0};
  for (size_t i = 0; i < c->private_count; ++i)
    if (c->privates[i].mold)
      ferry_table_set(arena, &recipes, c->privates[i].mold,
                      c->privates[i].recipe);
  Signature signature = {0};
  for (size_t first = 0, end = 0; first < plan->params.count; first = end) {
    const Map *map = params[first].map;
    while (end < plan->params.count && params[end].map == map)
      ++end;
    char *kinds = FERRY_NEW(arena, char, end - first + 1);
    for (size_t i = first; i < end; ++i)
      kinds[i - first] = letter_of(params[i].kind);
    *FERRY_PUSH(arena, signature) =
        (Passed){name_of(&recipes, map), kinds, map};
  }
  return signature;
}

uint64_t ferry_hash_signature(const Signature *signature) {
  uint64_t hash = 0;
  bool any_by_value = false;
  for (size_t i = 0; i < signature->count; ++i) {
    const char *kinds = signature->items[i].kinds;
    uint64_t pair[] = {hash, ferry_shim_hash(kinds, strlen(kinds))};
    hash = ferry_shim_hash((const char *)pair, sizeof pair);
    any_by_value |= is_by_value(&signature->items[i]);
  }
  return any_by_value ? hash : 0;
}

/* The variables of one name, on the host and in the device's own list. */
typedef struct {
  FERRY_LIST(size_t) on_host;
  size_t count, matched;
} Namesakes;

static Namesakes *namesakes_of(Reader *reader, Arena *arena, Table *all,
                               const Passed *passed) {
  const void *key =
      mlirIdentifierGet(mlirOperationGetContext(reader->module),
                        mlirStringRefCreateFromCString(passed->name))
          .ptr;
  Namesakes *namesakes = ferry_table_get(all, key);
  if (!namesakes)
    ferry_table_set(arena, all, key,
                    namesakes = FERRY_NEW(arena, Namesakes, 1));
  return namesakes;
}

static bool refuse(Reader *reader, Arena *arena, const Plan *plan,
                   const Passed *own, const char *problem) {
  const Map *map = own->map;
  const char *subject = "a value of the target's clauses";
  if (map && map->says.name)
    subject = ferry_format(arena, "'%s'",
                           ferry_written_name(reader, arena, map->name));
  else if (map)
    subject = "a variable without a name, such as an array's bound or a "
              "firstprivate copy";
  return ferry_error(ferry_location(plan->construct->op),
                     "the device's version of this target needs %s, %s; have "
                     "both versions use the same variables, as the source is "
                     "preprocessed for each",
                     subject, problem);
}

/* Gives each variable's position on the host, or null after an error. Those of
 * one name can only be paired in their order, so nothing may disturb that. */
static size_t *match(Reader *reader, Arena *arena, const Plan *plan,
                     const Signature *own, const Signature *host) {
  Table names = {0};
  for (size_t i = 0; i < host->count; ++i) {
    Namesakes *namesakes = namesakes_of(reader, arena, &names, &host->items[i]);
    *FERRY_PUSH(arena, namesakes->on_host) = i;
  }
  for (size_t i = 0; i < own->count; ++i)
    ++namesakes_of(reader, arena, &names, &own->items[i])->count;

  size_t *positions = FERRY_NEW(arena, size_t, own->count + 1);
  const Passed *ambiguous = NULL;
  bool is_in_order = true;
  for (size_t i = 0; i < own->count; ++i) {
    Namesakes *namesakes = namesakes_of(reader, arena, &names, &own->items[i]);
    if (namesakes->count > namesakes->on_host.count) {
      refuse(reader, arena, plan, &own->items[i],
             "which the host does not pass");
      return NULL;
    }
    positions[i] = namesakes->on_host.items[namesakes->matched++];
    is_in_order &= namesakes->count == namesakes->on_host.count &&
                   (!i || positions[i - 1] < positions[i]);
    if (namesakes->on_host.count > 1)
      ambiguous = &own->items[i];
  }
  if (!ambiguous || is_in_order)
    return positions;
  refuse(reader, arena, plan, ambiguous,
         "which cannot be told from others that the host passes");
  return NULL;
}

static size_t count_kind(const Passed *passed, ParamKind kind) {
  size_t count = 0;
  for (const char *letter = passed->kinds; *letter; ++letter)
    count += *letter == letter_of(kind);
  return count;
}

/* Gives whether that changes the plan. A map that cannot be passed so is left
 * to differ. Only the host can tell that an argument is certainly present. */
static bool pass_as_host(const Construct *c, const Passed *own,
                         const Passed *host) {
  Map *map = own->map ? c->maps[own->map->index] : NULL;
  if (!map || strcmp(own->kinds, host->kinds) == 0 ||
      !ferry_can_pass_by_value(c, map))
    return false;
  map->by_value = is_by_value(host);
  if (map->by_value)
    map->variable.guard.handle =
        count_kind(host, PARAM_PRESENCE) ? map->address.handle : NULL;
  map->data_size = ferry_can_pass_data(map)
                       ? count_kind(host, PARAM_DATA) * c->pointer_size
                       : 0;
  return true;
}

bool ferry_follow_signature(Reader *reader, Arena *arena, Plan *plan,
                            const Signature *host) {
  Signature own = ferry_signature_of(arena, plan);
  const size_t *positions = match(reader, arena, plan, &own, host);
  if (!positions)
    return false;
  bool changes = false;
  for (size_t i = 0; i < own.count; ++i)
    changes |= pass_as_host(plan->construct, &own.items[i],
                            &host->items[positions[i]]);
  if (changes && !ferry_plan_construct(plan, arena, plan->construct))
    return false;
  own = changes ? ferry_signature_of(arena, plan) : own;

  size_t *firsts = FERRY_NEW(arena, size_t, host->count + 1);
  for (size_t i = 0; i < host->count; ++i)
    firsts[i + 1] = firsts[i] + strlen(host->items[i].kinds);
  Param *param = plan->params.items;
  for (size_t i = 0; i < own.count; ++i) {
    if (strcmp(own.items[i].kinds, host->items[positions[i]].kinds) != 0)
      return refuse(reader, arena, plan, &own.items[i],
                    "which the host passes in another form");
    for (size_t k = 0; own.items[i].kinds[k]; ++k)
      (param++)->position = firsts[positions[i]] + k;
  }
  plan->argument_count = firsts[host->count];
  return true;
}
