/* Two maps of one construct that share some bytes, where neither contains the
 * other. The runtime cannot extend what the first has mapped. */
#include "translation/check/checker.h"

#include <stdlib.h>

typedef struct {
  const Map *map;
  Reference origin;
  bool is_by_subscript; /* the bytes count from subscript 0, wherever it is */
  Extent bytes;
  size_t group; /* the first piece that it can be compared with */
} Piece;

/* Flang takes an array's lower bound, which it reads from the descriptor, off
 * each subscript. Two sections of one array are shifted alike. */
static bool restore_subscript(Host *host, const Map *map, Value *bound) {
  enum { START = 4, GROUPS };
  enum { BOUNDS = 3, MAP_GROUPS };
  Operands of_map[MAP_GROUPS], groups[GROUPS];
  ferry_operand_groups(ferry_as_op(map->op), of_map, MAP_GROUPS);
  ferry_operand_groups(ferry_defining_op(ferry_operand(of_map[BOUNDS], 0)),
                       groups, GROUPS);
  MlirOperation op = bound->handle
                         ? ferry_defining_op(ferry_as_value(bound->handle))
                         : (MlirOperation){0};
  if (!ferry_op_is(op, "llvm.sub") ||
      mlirOperationGetOperand(op, 1).ptr != ferry_operand(groups[START], 0).ptr)
    return false;
  Range subscript = ferry_range(host, mlirOperationGetOperand(op, 0));
  *bound = (Value){bound->handle, ferry_is_exact(subscript), subscript.low};
  return true;
}

static bool measure(Host *host, const Map *map, Piece *piece) {
  if (map->by_copy || map->is_partial ||
      (map->flags & (MAP_ATTACH | MAP_PRIVATE | MAP_LITERAL | MAP_IMPLICIT)))
    return false;
  Bounds *bounds = ferry_settle_bounds(host, map);
  Span span = ferry_measure_map(host, map, bounds);
  *piece = (Piece){.map = map, .origin = ferry_map_origin(host, map)};
  if (!span.is_known && map->rank == 1 && map->layout.handle) {
    piece->is_by_subscript = !bounds->lower.is_constant;
    if (piece->is_by_subscript &&
        !(restore_subscript(host, map, &bounds->lower) &&
          restore_subscript(host, map, &bounds->upper)))
      return false;
    bounds->stride = (Value){0};
    span = ferry_measure_map(host, map, bounds);
  }
  Range bytes = ferry_add_ranges((Range){span.bytes.begin, span.bytes.end},
                                 piece->origin.offset);
  piece->bytes = (Extent){bytes.low, bytes.high};
  return span.is_known && ferry_is_exact(piece->origin.offset) &&
         bytes.low < bytes.high;
}

static int compare(int64_t a, int64_t b) { return (a > b) - (a < b); }

static int compare_origins(const Piece *a, const Piece *b) {
  int order = compare((int64_t)a->group, (int64_t)b->group);
  order = order ? order : compare(a->origin.is_indirect, b->origin.is_indirect);
  order = order ? order : compare(a->origin.slot, b->origin.slot);
  return order ? order : compare(a->is_by_subscript, b->is_by_subscript);
}

/* A piece comes before those that it contains. */
static int by_place(const void *left, const void *right) {
  const Piece *a = left, *b = right;
  int order = compare_origins(a, b);
  order = order ? order : compare(a->bytes.begin, b->bytes.begin);
  order = order ? order : compare(b->bytes.end, a->bytes.end);
  return order ? order
               : compare((int64_t)a->map->index, (int64_t)b->map->index);
}

static size_t collect(Host *host, Arena *arena, const Site *site,
                      Piece *pieces) {
  const Construct *construct = site->construct;
  Table firsts = {0};
  size_t count = 0;
  for (size_t i = 0; i < construct->map_count; ++i) {
    Piece *piece = &pieces[count];
    if (site->only_asks[i] || !measure(host, construct->maps[i], piece))
      continue;
    const Piece *first = ferry_table_get(&firsts, piece->origin.object);
    if (!first)
      ferry_table_set(arena, &firsts, piece->origin.object, first = piece);
    piece->group = (size_t)(first - pieces);
    ++count;
  }
  return count;
}

void ferry_check_overlap(Checker *checker, const Site *site) {
  size_t maps = site->construct->map_count;
  if (maps < 2)
    return;
  Arena arena = {0};
  Piece *pieces = FERRY_NEW(&arena, Piece, maps);
  size_t count = collect(&checker->host, &arena, site, pieces);
  qsort(pieces, count, sizeof *pieces, by_place);
  /* Pieces within one that contains them all find their storage mapped. */
  const Piece *reach = pieces;
  for (const Piece *piece = pieces + 1; piece < pieces + count; ++piece) {
    bool is_comparable = compare_origins(reach, piece) == 0;
    if (is_comparable && piece->bytes.end <= reach->bytes.end)
      continue;
    if (is_comparable && piece->bytes.begin < reach->bytes.end)
      ferry_warn(checker, WARNING_PARTIAL_OVERLAP,
                 "the maps of '%s' and '%s' overlap in part; map one section "
                 "that covers both, or make them disjoint",
                 reach->map->name, piece->map->name);
    reach = piece;
  }
  ferry_free_arena(&arena);
}
