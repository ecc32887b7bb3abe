/* Flags that depend on what is only known at run time. An entry keeps the flags
 * that its map asks for, and lists the cases in which they would do harm. */
#include "translation/plan/record.h"
#include "translation/support/table.h"

void ferry_amend(Plan *plan, Entry *entry, Amendment amendment) {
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
  const Map *root = ferry_root(entry->map);
  if (root->variable.guard.handle)
    ferry_amend(plan, entry,
                (Amendment){.when = ferry_is_null(
                                x, ferry_address(x, root->variable.guard)),
                            .clear = MAP_PRESENT,
                            .cause = "absent"});
  ferry_amend(plan, entry,
              (Amendment){.when = ferry_place(plan, entry->map)->stands_in,
                          .clear = MAP_PRESENT,
                          .cause = "empty"});
}

/* What lies between the elements of a strided section is copied back with them,
 * so it has to be sent first. */
static void preserve_gaps(Plan *plan, Entry *entry) {
  if (!(entry->flags & MAP_TO))
    ferry_amend(plan, entry,
                (Amendment){.when = ferry_place(plan, entry->map)->has_gaps,
                            .set = MAP_TO,
                            .cause = "strided"});
}

/* The bytes of a record that hold the pointers which a construct deletes. False
 * if they are not one known run, or the construct does more to the record. */
static bool find_deleted_run(const Plan *plan, const Map *parent,
                             uint64_t *begin, uint64_t *end) {
  for (size_t i = 0; i < parent->top_count; ++i) {
    const Map *member = parent->top_members[i];
    const Map *pointer = member->base_address ? member->base_address : member;
    if (!ferry_is_pointer_map(pointer) || !(pointer->flags & MAP_DELETE) ||
        member->offset < 0 || (i && (uint64_t)member->offset != *end))
      return false;
    *begin = i ? *begin : (uint64_t)member->offset;
    *end = (uint64_t)member->offset + ferry_footprint(plan, member);
  }
  return parent->top_count;
}

/* Deleting a pointee only releases its record, which may have been mapped by
 * itself. But if the bytes on either side of the pointer are not on the device,
 * the record is there for the pointer alone, and has as many counts to lose. */
static void delete_bare_pointers(Plan *plan, Entry *entry) {
  Exprs *x = &plan->exprs;
  const Map *parent = entry->map;
  uint64_t begin = 0, end = 0;
  if (!parent->says.partial || parent->rank || ferry_is_pointer_map(parent) ||
      !find_deleted_run(plan, parent, &begin, &end) ||
      (!begin && end >= parent->type.size))
    return;
  const Expr *origin = ferry_place(plan, parent)->origin;
  const Expr *is_bare = ferry_constant(x, 1);
  if (begin)
    is_bare =
        ferry_unary(x, EXPR_UNMAPPED,
                    ferry_with(x, EXPR_OFFSET, origin, (int64_t)begin - 1));
  if (end < parent->type.size) {
    const Expr *after = ferry_with(x, EXPR_OFFSET, origin, (int64_t)end);
    is_bare = ferry_binary(x, EXPR_AND, is_bare,
                           ferry_unary(x, EXPR_UNMAPPED, after));
  }
  ferry_amend(plan, entry,
              (Amendment){.when = is_bare, .set = MAP_DELETE, .cause = "bare"});
}

/* The runtime counts each map of the same storage, and copies only for the one
 * that finds no other counted: the first, both on entry and on exit. A later
 * one that is a member of the first moves its own bytes. An attached pointee is
 * always counted, so there the first must move for both. */
static void join_twins(Plan *plan, Entry *first, Entry *later) {
  Exprs *x = &plan->exprs;
  uint64_t missing = later->flags & ~first->flags & MAP_MOTION;
  bool is_attached =
      (later->flags & MAP_PTR_AND_OBJ) || later->map->is_refreshed;
  if (!missing && is_attached)
    return;
  const Expr *offset =
      ferry_binary(x, EXPR_DISTANCE, later->begin, first->begin);
  const Expr *spare = ferry_binary(x, EXPR_SUB, first->size, later->size);
  if (is_attached) {
    const Expr *same_begin = ferry_with(x, EXPR_EQUAL, offset, 0);
    const Expr *same_size = ferry_with(x, EXPR_EQUAL, spare, 0);
    ferry_amend(
        plan, first,
        (Amendment){.when = ferry_binary(x, EXPR_AND, same_begin, same_size),
                    .set = missing,
                    .cause = "repeated"});
    return;
  }
  const Expr *from_begin =
      ferry_binary(x, EXPR_LESS, ferry_constant(x, -1), offset);
  const Expr *to_end =
      ferry_binary(x, EXPR_LESS, offset, ferry_with(x, EXPR_ADD, spare, 1));
  ferry_amend(plan, later,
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
    /* A task's flags are settled before the tasks that it waits for have
     * run. */
    if (entry->rule == RULE_PARENT && kind == CONSTRUCT_EXIT &&
        !plan->construct->nowait && !plan->construct->dependence_count)
      delete_bare_pointers(plan, entry);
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
