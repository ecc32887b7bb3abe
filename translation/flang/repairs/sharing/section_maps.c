/* On a combined target, flang maps each section that is reduced, besides any
 * map that the user gave the array. The region then uses only the last of these
 * maps, and the runtime refuses one that extends another. So they become one
 * map, of the smallest section that holds them all. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/support/table.h"

typedef struct {
  Arena *arena;
  Table names; /* of the variables that are reduced in the target */
} Reduced;

static MlirWalkResult find_reduced(MlirOperation op, void *data) {
  Reduced *reduced = data;
  Operands variables = ferry_reductions(op);
  for (size_t i = 0; i < variables.count; ++i) {
    const void *name =
        ferry_unique_name(ferry_reduction_argument(variables, i));
    if (name)
      ferry_table_set(reduced->arena, &reduced->names, name, name);
  }
  return MlirWalkResultAdvance;
}

/* An extent is the array's, except that a single subscript may have 1. */
static void widen(MlirOperation bounds, MlirOperation other,
                  MlirOperation place) {
  Operands own[BOUND_GROUPS], others[BOUND_GROUPS];
  ferry_operand_groups(bounds, own, BOUND_GROUPS);
  ferry_operand_groups(other, others, BOUND_GROUPS);
  for (int i = 0; i <= BOUND_EXTENT; ++i) {
    MlirValue pair[] = {ferry_operand(own[i], 0), ferry_operand(others[i], 0)};
    if (pair[0].ptr && pair[1].ptr)
      mlirOperationSetOperand(
          bounds, own[i].first,
          ferry_insert_plain(i == BOUND_LOWER ? "arith.minsi" : "arith.maxsi",
                             mlirValueGetType(pair[0]), 2, pair, place));
  }
  mlirOperationMoveBefore(bounds, place);
}

static bool merge(Arena *arena, MlirOperation map, MlirOperation other,
                  MlirOperation target) {
  Operands own = ferry_group(map, PART_BOUNDS),
           others = ferry_group(other, PART_BOUNDS);
  if (!own.count || own.count != others.count)
    return false;
  for (size_t i = 0; i < own.count; ++i)
    widen(ferry_defining_op(ferry_operand(own, i)),
          ferry_defining_op(ferry_operand(others, i)), target);
  mlirOperationMoveBefore(map, target);
  ferry_set_map_type(map,
                     ferry_format(arena, "%s|%s", ferry_map_words(arena, map),
                                  ferry_map_words(arena, other)));
  return true;
}

void ferry_merge_section_maps(const Site *site) {
  Arena *arena = site->arena;
  MlirOperation target = site->op;
  Reduced reduced = {.arena = arena};
  mlirOperationWalk(target, find_reduced, &reduced, MlirWalkPreOrder);
  if (!reduced.names.count)
    return;
  Operands maps = ferry_target_maps(target);
  bool *is_gone = FERRY_NEW(arena, bool, maps.count);
  Table kept = {0}; /* from a name to the argument of its last map */
  for (size_t i = maps.count; i-- > 0;) {
    MlirValue argument = ferry_map_argument(target, i);
    const void *name = ferry_unique_name(argument);
    if (!name || !ferry_table_get(&reduced.names, name))
      continue;
    MlirValue last = ferry_as_value(ferry_table_get(&kept, name));
    if (!last.ptr) {
      ferry_table_set(arena, &kept, name, argument.ptr);
    } else if (merge(arena, ferry_map_of_argument(last),
                     ferry_map_of_argument(argument), target)) {
      mlirValueReplaceAllUsesOfWith(argument, last);
      is_gone[i] = true;
    }
  }
  ferry_erase_maps(arena, target, is_gone);
}
