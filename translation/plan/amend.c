/* Flags that depend on what is only known at run time. An entry keeps the flags
 * that its map asks for, and lists the cases in which they would do harm. */
#include "translation/plan/rules.h"
#include "translation/support/table.h"

static void amend(Plan *plan, Entry *entry, Amendment amendment) {
  if (!amendment.when || ferry_equals(amendment.when, 0))
    return;
  Amendment *added = FERRY_NEW(plan->exprs.arena, Amendment, 1);
  *added = amendment;
  added->next = entry->amendments;
  entry->amendments = added;
}

/* A clause ignores an argument that is absent. All arrays without elements
 * share one stand-in, which another of them may have deleted. */
static void excuse_presence(Plan *plan, Entry *entry) {
  Exprs *x = &plan->exprs;
  const Map *root = entry->map->parent ? entry->map->parent : entry->map;
  if (root->guard.handle)
    amend(plan, entry,
          (Amendment){.when = ferry_is_null(x, ferry_address(x, root->guard)),
                      .clear = MAP_PRESENT,
                      .cause = "absent"});
  amend(plan, entry,
        (Amendment){.when = ferry_place(plan, entry->map)->stands_in,
                    .clear = MAP_PRESENT,
                    .cause = "empty"});
}

/* What lies between the elements of a strided section is copied back with them,
 * so it has to be sent first. */
static void preserve_gaps(Plan *plan, Entry *entry) {
  if (!(entry->flags & MAP_TO))
    amend(plan, entry,
          (Amendment){.when = ferry_place(plan, entry->map)->has_gaps,
                      .set = MAP_TO,
                      .cause = "strided"});
}

/* The runtime counts each map of the same storage, and copies only for the one
 * that finds no other counted: the first, both on entry and on exit. A later
 * one that is a member of the first moves its own bytes. An attached pointee is
 * always counted, so there the first must move for both. */
static void join_twins(Plan *plan, Entry *first, Entry *later) {
  Exprs *x = &plan->exprs;
  uint64_t missing = later->flags & ~first->flags & MAP_MOTION;
  if (!missing && (later->flags & MAP_PTR_AND_OBJ))
    return;
  const Expr *offset =
      ferry_binary(x, EXPR_DISTANCE, later->begin, first->begin);
  const Expr *spare = ferry_binary(x, EXPR_SUB, first->size, later->size);
  if (later->flags & MAP_PTR_AND_OBJ) {
    const Expr *same_begin = ferry_with(x, EXPR_EQUAL, offset, 0);
    const Expr *same_size = ferry_with(x, EXPR_EQUAL, spare, 0);
    amend(plan, first,
          (Amendment){.when = ferry_binary(x, EXPR_AND, same_begin, same_size),
                      .set = missing,
                      .cause = "repeated"});
    return;
  }
  const Expr *from_begin =
      ferry_binary(x, EXPR_LESS, ferry_constant(x, -1), offset);
  const Expr *to_end =
      ferry_binary(x, EXPR_LESS, offset, ferry_with(x, EXPR_ADD, spare, 1));
  amend(plan, later,
        (Amendment){.when = ferry_binary(x, EXPR_AND, from_begin, to_end),
                    .set = MAP_MEMBER_OF(1),
                    .cause = "repeated"});
}

typedef struct {
  Arena arena;
  Table variables, pointees;
} Firsts;

/* Twins are looked for among the maps of one address, or of one slot. */
static void find_twin(Plan *plan, Firsts *seen, Entry *entry) {
  const Map *map = entry->map;
  Table *firsts =
      ferry_is_pointer_map(map) ? &seen->pointees : &seen->variables;
  Handle key =
      ferry_is_pointer_map(map) ? map->slot.handle : map->address.handle;
  Entry *first = ferry_table_get(firsts, key);
  if (first)
    join_twins(plan, first, entry);
  else
    ferry_table_set(&seen->arena, firsts, key, entry);
}

void ferry_amend_entries(Plan *plan) {
  ConstructKind kind = plan->construct->kind;
  Firsts seen = {0};
  for (size_t i = 0; i < plan->entries.count; ++i) {
    Entry *entry = &plan->entries.items[i];
    if (entry->flags & MAP_PRESENT)
      excuse_presence(plan, entry);
    bool is_counted = entry->rule == RULE_VARIABLE ||
                      entry->rule == RULE_GLOBAL || entry->rule == RULE_POINTEE;
    if ((!is_counted && entry->rule != RULE_MEMBER) ||
        (entry->flags & (MAP_PRIVATE | MAP_LITERAL)))
      continue;
    if (kind <= CONSTRUCT_ENTER)
      preserve_gaps(plan, entry);
    if (is_counted && kind != CONSTRUCT_UPDATE)
      find_twin(plan, &seen, entry);
  }
  ferry_free_arena(&seen.arena);
}
