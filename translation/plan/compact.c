/* Shortens a finished plan. The members of a record that only move bytes are
 * copies between the same two blocks, in any order, so those that move nothing
 * can go, and those that touch can be one. Their extents are expressions, and
 * are compared where those come to a known distance from one address. */
#include "translation/plan/rules.h"
#include "translation/support/table.h"

#include <stdlib.h>

/* An integer, or an address as so many bytes from an opaque one. */
typedef struct {
  Handle base; /* null for an integer that is known */
  uint64_t number;
} Known;

typedef struct {
  Entry *entry;
  Handle base;
  int64_t begin, end;
} Piece;

typedef struct {
  Plan *plan;
  Known *values; /* by Expr.index */
  bool *dropped; /* by entry */
} Compaction;

static void relate(Arena *arena, Table *addresses, Value address, Known known) {
  if (address.handle == known.base)
    return;
  Known *copy = FERRY_NEW(arena, Known, 1);
  *copy = known;
  ferry_table_set(arena, addresses, address.handle, copy);
}

/* The addresses that the reader has traced to their records. */
static Table relate_members(const Plan *plan) {
  Table addresses = {0};
  for (size_t i = 0; i < plan->construct->map_count; ++i) {
    const Map *map = plan->construct->maps[i];
    if (!map->parent || map->address_offset == UNKNOWN_OFFSET)
      continue;
    Known known = {map->parent->address.handle, (uint64_t)map->address_offset};
    relate(plan->exprs.arena, &addresses, map->address, known);
    known.number += (uint64_t)map->holder.offset;
    if (ferry_is_pointer_map(map) && map->holder.offset != UNKNOWN_OFFSET)
      relate(plan->exprs.arena, &addresses, map->slot, known);
  }
  return addresses;
}

static Known value_of(const Known *values, const Expr *expr) {
  return ferry_is_constant(expr) ? (Known){.number = (uint64_t)expr->number}
                                 : values[expr->index];
}

static Known evaluate(const Known *values, const Table *addresses,
                      const Expr *expr) {
  Known opaque = {.base = expr};
  Known a = expr->a ? value_of(values, expr->a) : opaque;
  Known b = expr->b ? value_of(values, expr->b) : opaque;
  Known c = expr->c ? value_of(values, expr->c) : opaque;
  const Known *traced = NULL;
  switch (expr->kind) {

  case EXPR_ADDRESS:
    traced = ferry_table_get(addresses, expr->handle);
    return traced ? *traced : (Known){.base = expr->handle};
  case EXPR_PAST:
    return (Known){a.base, a.number + (uint64_t)expr->number};
  case EXPR_OFFSET:
    return b.base ? opaque : (Known){a.base, a.number + b.number};
  case EXPR_ELEMENT:
    b.number *= (uint64_t)expr->number;
    return b.base ? opaque : (Known){a.base, a.number + b.number};
  case EXPR_DISTANCE:
    return a.base == b.base ? (Known){.number = a.number - b.number} : opaque;
  case EXPR_EQUAL:
    return a.base == b.base ? (Known){.number = a.number == b.number} : opaque;
  case EXPR_LESS:
    return a.base == b.base
               ? (Known){.number = (int64_t)a.number < (int64_t)b.number}
               : opaque;
  case EXPR_SELECT:
    return a.base ? opaque : a.number ? b : c;
  default:
    return opaque;
  }
}

static bool only_moves_bytes(const Entry *entry) {
  const uint64_t plain = MAP_MOTION | MAP_ALWAYS | MAP_IMPLICIT | MAP_CLOSE |
                         MAP_HOLD | MAP_MEMBER_MASK;
  return (entry->flags & MAP_MEMBER_MASK) && !(entry->flags & ~plain) &&
         !entry->mapper && !entry->runs;
}

/* The runtime skips such a copy if it covers a pointer that any construct has
 * attached, so it must not grow. */
static bool is_refresh(const Entry *entry) {
  return (entry->flags & MAP_ALWAYS) && (entry->flags & MAP_TO);
}

/* Elsewhere only a part of the record need be on the device, and an entry that
 * reached past that part would move nothing. */
static bool is_all_present(const Plan *plan, const Map *record) {
  ConstructKind kind = plan->construct->kind;
  return kind != CONSTRUCT_UPDATE && kind != CONSTRUCT_EXIT &&
         !(ferry_place(plan, record)->flags & MAP_IMPLICIT);
}

static int by_flags_and_position(const void *left, const void *right) {
  const Piece *a = left, *b = right;
  if (a->entry->flags != b->entry->flags)
    return a->entry->flags < b->entry->flags ? -1 : 1;
  if (a->begin != b->begin)
    return a->begin < b->begin ? -1 : 1;
  return a->entry < b->entry ? -1 : 1;
}

static bool *dropped(const Compaction *c, const Piece *piece) {
  return &c->dropped[piece->entry - c->plan->entries.items];
}

static void absorb(const Compaction *c, Piece *kept, const Piece *next) {
  *dropped(c, next) = true;
  if (next->end <= kept->end)
    return;
  kept->end = next->end;
  kept->entry->size = ferry_constant(&c->plan->exprs, kept->end - kept->begin);
  kept->entry->map = ferry_root(kept->entry->map);
  kept->entry->rule = RULE_PARENT_BYTES;
}

/* Whether `wide` moves all of `piece`, whenever that would move. */
static bool covers(const Piece *wide, const Piece *piece) {
  uint64_t flags = wide->entry->flags, wanted = piece->entry->flags;
  return wide != piece && wide->begin <= piece->begin &&
         piece->end <= wide->end && !(wanted & ~flags & ~MAP_IMPLICIT);
}

static void merge(const Compaction *c, Piece *pieces, size_t count) {
  qsort(pieces, count, sizeof *pieces, by_flags_and_position);
  Piece *kept = pieces, *widest = pieces;
  for (Piece *next = pieces + 1; next < pieces + count; ++next) {
    if (next->entry->flags == kept->entry->flags && next->begin <= kept->end)
      absorb(c, kept, next);
    else
      kept = next;
    if (kept->end - kept->begin > widest->end - widest->begin)
      widest = kept;
  }
  for (size_t i = 0; i < count; ++i)
    *dropped(c, &pieces[i]) |= covers(widest, &pieces[i]);
}

/* The entries from `first` to `end` are of one record, and only move bytes. */
static void compact_run(const Compaction *c, size_t first, size_t end) {
  enum { FAR = 62 }; /* bits of an offset whose sums cannot overflow */
  Plan *plan = c->plan;
  Piece *pieces = FERRY_NEW(plan->exprs.arena, Piece, end - first);
  size_t count = 0, left = 0;
  for (size_t i = first; i < end; ++i) {
    Entry *entry = &plan->entries.items[i];
    Known begin = value_of(c->values, entry->begin);
    Known size = value_of(c->values, entry->size);
    /* One that moves nothing still tells an attach entry what is new. */
    c->dropped[i] = (!(entry->flags & MAP_MOTION) && !plan->attaches_if_new) ||
                    (!size.base && !size.number);
    left += !c->dropped[i];
    if (!is_refresh(entry) && (entry->flags & MAP_MOTION) && !c->dropped[i] &&
        !size.base && !((begin.number | size.number) >> FAR) &&
        (!count || begin.base == pieces->base))
      pieces[count++] = (Piece){entry, begin.base, (int64_t)begin.number,
                                (int64_t)(begin.number + size.number)};
  }
  /* The runtime aligns a record only if one of its members comes next. */
  c->dropped[first] &= left > 0;
  if (count > 1 && is_all_present(plan, ferry_root(pieces->entry->map)))
    merge(c, pieces, count);
}

static void remove_dropped(const Compaction *c) {
  Plan *plan = c->plan;
  size_t *moved_to = FERRY_NEW(plan->exprs.arena, size_t, plan->entries.count);
  size_t count = 0;
  for (size_t i = 0; i < plan->entries.count; ++i) {
    Entry entry = plan->entries.items[i];
    uint64_t parent = entry.flags >> MAP_MEMBER_SHIFT;
    moved_to[i] = count;
    if (parent)
      entry.flags = (entry.flags & ~MAP_MEMBER_MASK) |
                    MAP_MEMBER_OF(moved_to[parent - 1] + 1);
    if (!c->dropped[i])
      plan->entries.items[count++] = entry;
  }
  plan->entries.count = count;
  for (size_t i = 0; i < plan->construct->map_count; ++i)
    if (plan->places[i].returned != NO_ENTRY)
      plan->places[i].returned = moved_to[plan->places[i].returned];
}

void ferry_compact(Plan *plan) {
  Arena *arena = plan->exprs.arena;
  Compaction c = {plan, FERRY_NEW(arena, Known, plan->exprs.all.count),
                  FERRY_NEW(arena, bool, plan->entries.count)};
  Table addresses = relate_members(plan);
  for (size_t i = 0; i < plan->exprs.all.count; ++i)
    c.values[i] = evaluate(c.values, &addresses, plan->exprs.all.items[i]);

  const Entry *entries = plan->entries.items;
  for (size_t first = 0, end = 0; first < plan->entries.count; first = end) {
    end = first + 1;
    if (!only_moves_bytes(&entries[first]))
      continue;
    while (end < plan->entries.count && only_moves_bytes(&entries[end]) &&
           !((entries[end].flags ^ entries[first].flags) & MAP_MEMBER_MASK))
      ++end;
    compact_run(&c, first, end);
  }
  remove_dropped(&c);
}
