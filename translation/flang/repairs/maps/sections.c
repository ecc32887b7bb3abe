/* At a triplet with both ends and a stride, or with constant ends and no
 * element, flang prints an error, leaves out the rest of the bounds, and goes
 * on to compile a program that moves the wrong elements. The stride is lost, so
 * the compilation is made to fail. In a map, which can have no stride, `a(3:2)`
 * gets empty bounds. In an update it looks just like `a(3:2:-1)`.
 *
 * A section has a colon in its name. It is cut short if it has fewer bounds
 * than its array has dimensions.
 *
 * OpenMP has no section before a component, as in `a(1:2)%x`. Flang accepts one
 * and takes the components for contiguous, so that is refused as well. */
#include "translation/flang/repairs/maps/maps.h"

#include <stdlib.h>
#include <string.h>

static size_t rank_of(const char *type) {
  static const char array[] = "!fir.array<";
  const char *shape = strstr(type, array), *record = strstr(type, "!fir.type<");
  size_t rank = 0;
  if (!shape || (record && record < shape))
    return 0;
  for (shape += strlen(array); *shape && strchr("0123456789?x", *shape);
       ++shape)
    rank += *shape == 'x';
  return rank;
}

/* Whether the last part of a name has a colon in its own subscripts. */
static bool ends_in_section(const char *name) {
  bool has_colon = false;
  for (int depth = 0; *name; ++name) {
    depth += (*name == '(') - (*name == ')');
    has_colon =
        (has_colon && (depth || *name != '%')) || (depth == 1 && *name == ':');
  }
  return has_colon;
}

static bool is_component_of_many(Arena *arena, MlirOperation map) {
  MlirOperation op = ferry_defining_op(ferry_map_address(map));
  while (ferry_op_is(op, "fir.box_addr"))
    op = ferry_defining_op(mlirOperationGetOperand(op, 0));
  return ferry_op_is(op, "hlfir.designate") &&
         ferry_has_attribute(op, "component") &&
         rank_of(ferry_type_of(arena, mlirOperationGetOperand(op, 0)).data);
}

static bool is_cut_short(Arena *arena, MlirOperation map) {
  return ends_in_section(ferry_map_label(map)) &&
         ferry_group(map, PART_BOUNDS).count <
             rank_of(ferry_type_of(arena, ferry_map_address(map)).data);
}

/* Reads a literal and its kind, up to one of the characters that may follow. */
static bool read_literal(const char **text, const char *ends,
                         long long *number) {
  char *end = NULL;
  *number = strtoll(*text, &end, 10);
  bool has_digits = end != *text;
  end += strspn(end, "_0123456789");
  *text = end + (*end != '\0');
  return has_digits && *end && strchr(ends, *end);
}

static bool has_reversed_ends(const char *name) {
  for (name = strpbrk(name, "(,"); name; name = strpbrk(name + 1, "(,")) {
    const char *text = name + 1;
    long long lower = 0, upper = 0;
    if (read_literal(&text, ":", &lower) && read_literal(&text, ",)", &upper) &&
        lower > upper)
      return true;
  }
  return false;
}

static void make_empty(Arena *arena, MlirOperation map) {
  MlirValue one = ferry_insert_bound(1, map);
  MlirValue operands[] = {ferry_insert_bound(0, map),
                          ferry_insert_bound(-1, map), one};
  MlirType type = ferry_type_from_text(map, "!omp.map_bounds_ty");
  Values bounds = {0};
  size_t rank = rank_of(ferry_type_of(arena, ferry_map_address(map)).data);
  while (bounds.count < rank) {
    MlirOperationState state = ferry_begin_op("omp.map.bounds", map);
    mlirOperationStateAddOperands(&state, 3, operands);
    mlirOperationStateAddResults(&state, 1, &type);
    ferry_add_parsed(&state, "operandSegmentSizes",
                     "array<i32: 1, 1, 1, 0, 0>");
    *FERRY_PUSH(arena, bounds) =
        mlirOperationGetResult(ferry_insert_op(&state, map), 0);
  }
  ferry_replace_group(arena, map, PART_BOUNDS, bounds);
}

void ferry_check_sections(const Site *site) {
  MapOps maps = ferry_maps_of(site->arena, site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation map = maps.items[i];
    if (*ferry_map_label(map) && is_component_of_many(site->arena, map)) {
      *site->failed = true;
      ferry_error(mlirOperationGetLocation(site->op),
                  "cannot map '%s', a component of several elements; "
                  "name the elements whole, or the component of one at a time",
                  ferry_map_label(map));
      continue;
    }
    if (!is_cut_short(site->arena, map))
      continue;
    if (!ferry_op_is(site->op, "omp.target_update") &&
        has_reversed_ends(ferry_map_label(map))) {
      make_empty(site->arena, map);
      continue;
    }
    *site->failed = true;
    ferry_error(mlirOperationGetLocation(site->op),
                "flang has dropped the bounds of '%s', which has a stride or "
                "no elements; point a pointer at the section, and name that",
                ferry_map_label(map));
  }
}
