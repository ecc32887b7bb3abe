/* Two maps of one construct that share some bytes, where neither contains the
 * other. The runtime cannot extend what the first has mapped. */
#include "translation/check/checker.h"

#include <stdlib.h>

typedef struct {
  const Map *map;
  Address origin;
  bool is_by_subscript; /* the bytes count from subscript 0, wherever it is */
  Extent bytes;
  size_t group; /* the first piece that it can be compared with */
} Piece;

/* Flang takes an array's lower bound, which it reads from the descriptor, off
 * each subscript. Two sections of one array are shifted alike. */
static bool restore_subscript(Program *p, const Map *map, Value *bound) {
  MlirOperation op = bound->handle
                         ? ferry_defining_op(ferry_as_value(bound->handle))
                         : (MlirOperation){0};
  if (!ferry_op_is(op, "llvm.sub") ||
      mlirOperationGetOperand(op, 1).ptr != map->bounds->start)
    return false;
  Range subscript = ferry_range(p, mlirOperationGetOperand(op, 0));
  *bound = (Value){bound->handle, ferry_is_exact(subscript), subscript.low};
  return true;
}

static bool measure(Program *p, const Map *map, Piece *piece) {
  if (map->purpose != PURPOSE_MAP || map->passing == PASS_COPY ||
      map->says.partial ||
      ferry_has_attribute(ferry_as_op(map->op), MAY_OVERLAP_ATTRIBUTE) ||
      (map->flags & (MAP_ATTACH | MAP_PRIVATE | MAP_LITERAL | MAP_IMPLICIT)))
    return false;
  Bounds *bounds = ferry_settle_bounds(p, map);
  Span span = ferry_measure_map(p, map, bounds);
  *piece = (Piece){.map = map, .origin = ferry_mapped_object(p, map).at};
  if (!span.is_known && map->rank == 1 && map->array.layout.handle) {
    piece->is_by_subscript = !bounds->lower.is_constant;
    if (piece->is_by_subscript && !(restore_subscript(p, map, &bounds->lower) &&
                                    restore_subscript(p, map, &bounds->upper)))
      return false;
    bounds->stride = (Value){0};
    span = ferry_measure_map(p, map, bounds);
  }
  piece->bytes = ferry_move(span.bytes, piece->origin.offset);
  return span.is_known && ferry_is_exact(piece->origin.offset) &&
         !ferry_is_empty(piece->bytes);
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

static size_t collect(Program *p, Arena *arena, const Site *site,
                      Piece *pieces) {
  const Construct *construct = site->construct;
  Table firsts = {0};
  size_t count = 0;
  for (size_t i = 0; i < construct->map_count; ++i) {
    Piece *piece = &pieces[count];
    if (!measure(p, construct->maps[i], piece))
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
  size_t count = collect(&checker->program, &arena, site, pieces);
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
