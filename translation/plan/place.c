/* Finds where each map's data lies, and what its entry says when there is none:
 * a null pointer, an absent argument, an array without elements. */
#include "translation/plan/rules.h"
#include "translation/plan/section.h"

/* Whether the variable itself is missing, so that not even its slot is
 * there. */
static const Expr *variable_absent(Plan *plan, const Map *map) {
  if (map->parent)
    return ferry_absent(plan, map->parent);
  if (!map->variable.guard.handle)
    return ferry_constant(&plan->exprs, 0);
  return ferry_is_null(&plan->exprs,
                       ferry_address(&plan->exprs, map->variable.guard));
}

const Expr *ferry_absent(Plan *plan, const Map *map) {
  Place *place = ferry_place(plan, map);
  if (!place->absent)
    place->absent = ferry_is_pointer_map(map)
                        ? ferry_is_null(&plan->exprs, place->origin)
                        : variable_absent(plan, map);
  return place->absent;
}

const Expr *ferry_readable(Plan *plan, const Map *map, const Expr *address) {
  const Expr *absent = variable_absent(plan, map);
  if (ferry_equals(absent, 0))
    return address;
  const Expr *zeros = ferry_leaf(&plan->exprs, EXPR_ZEROS);
  return ferry_select(&plan->exprs, absent, zeros, address);
}

const Expr *ferry_layout_of(Plan *plan, const Map *map) {
  if (!map->array.layout.handle)
    return NULL;
  if (ferry_is_pointer_map(map))
    return ferry_readable(plan, map, ferry_place(plan, map)->address);
  return ferry_address(&plan->exprs, map->array.layout);
}

/* An allocated or optional array without elements must count as present, and
 * keep a pointer that is not null, so it maps one byte. A Fortran array of that
 * kind may point into the middle of another, whose byte must not move: it maps
 * a stand-in. */
static void place_hollow_array(Plan *plan, const Map *map, const Expr *hollow) {
  Exprs *x = &plan->exprs;
  Place *place = ferry_place(plan, map);
  bool is_optional = map->variable.guard.handle && !map->parent &&
                     !map->member_count && !ferry_is_pointer_map(map);
  if ((!ferry_is_pointer_map(map) && !is_optional) ||
      ferry_is_attach_map(map) || map->mapper || place->only_lookup ||
      plan->construct->kind == CONSTRUCT_UPDATE)
    return;
  if (map->holder.is_fortran || is_optional) {
    const Expr *stand_in = ferry_leaf(x, EXPR_STAND_IN);
    place->begin = ferry_select(x, hollow, stand_in, place->begin);
    place->stands_in = hollow;
  } else if (!map->generation->pads_empty_arrays) {
    return;
  }
  place->size = ferry_select(x, hollow, ferry_constant(x, 1), place->size);
}

/* For an empty section of an array that is not on the device, the runtime finds
 * null, and takes the section's offset off that. An offset of one byte
 * therefore leaves a Fortran array allocated, and still finds one that is
 * there. */
static const Expr *section_offset(Plan *plan, const Map *map,
                                  const Section *section) {
  Exprs *x = &plan->exprs;
  if (!map->holder.is_fortran || ferry_place(plan, map)->only_lookup ||
      plan->construct->kind == CONSTRUCT_UPDATE)
    return section->offset;
  return ferry_select(x, section->empty, ferry_constant(x, 1), section->offset);
}

static void place_runs(Plan *plan, const Map *map, const Section *section) {
  Exprs *x = &plan->exprs;
  Place *place = ferry_place(plan, map);
  if (ferry_equals(section->run_count, 0))
    return;
  Runs *runs = FERRY_NEW(x->arena, Runs, 1);
  runs->first =
      ferry_binary(x, EXPR_OFFSET, place->origin, section->first_offset);
  runs->size = section->run_size;
  runs->count = ferry_zero_if(x, ferry_absent(plan, map), section->run_count);
  runs->steps = section->steps;
  runs->rank = ferry_section_rank(map);
  place->runs = runs;
}

static void place_section(Plan *plan, const Map *map) {
  Exprs *x = &plan->exprs;
  Place *place = ferry_place(plan, map);
  bool with_runs =
      plan->construct->kind == CONSTRUCT_UPDATE && !ferry_is_attach_map(map);
  Section section =
      ferry_measure_section(x, map, ferry_layout_of(plan, map), with_runs);
  if (section.index && !ferry_equals(section.index, 0) &&
      !ferry_is_pointer_map(map) && !map->variable.guard.handle)
    place->begin =
        ferry_expr(x, (Expr){.kind = EXPR_ELEMENT,
                             .a = place->origin,
                             .b = section.index,
                             .handle = map->type.handle,
                             .number = (int64_t)map->array.element_size});
  else
    place->begin = ferry_binary(x, EXPR_OFFSET, place->origin,
                                section_offset(plan, map, &section));
  place->size = section.size;
  place->has_gaps = section.has_gaps;
  place_hollow_array(plan, map, section.hollow);
  if (with_runs)
    place_runs(plan, map, &section);
}

void ferry_place_map(Plan *plan, const Map *map) {
  Exprs *x = &plan->exprs;
  Place *place = ferry_place(plan, map);
  if (place->address)
    return;
  if (map->parent)
    ferry_place_map(plan, map->parent);
  place->slot = place->origin = place->address = ferry_address(x, map->address);
  if (ferry_is_pointer_map(map)) {
    place->slot = ferry_address(x, map->slot);
    place->origin =
        ferry_unary(x, EXPR_LOAD, ferry_readable(plan, map, place->slot));
  }
  place->begin = place->origin;
  place->size = ferry_constant(x, (int64_t)map->type.size);
  if (ferry_section_rank(map))
    place_section(plan, map);
  else if (map->array.layout.handle && !map->member_count)
    place->size =
        ferry_measure_section(x, map, ferry_layout_of(plan, map), false).size;
}

Entry ferry_data_entry(Plan *plan, const Map *map, Rule rule) {
  Exprs *x = &plan->exprs;
  const Place *place = ferry_place(plan, map);
  Entry entry = {.map = map,
                 .rule = rule,
                 .base = place->slot,
                 .begin = place->begin,
                 .size = place->size,
                 .flags = place->flags,
                 .mapper = place->only_lookup ? NULL : map->mapper,
                 .runs = place->runs};
  if (place->only_lookup)
    entry.size = ferry_constant(x, 0);
  if (place->runs) {
    const Expr *whole = ferry_with(x, EXPR_EQUAL, place->runs->count, 0);
    entry.size = ferry_select(x, whole, entry.size, ferry_constant(x, 0));
  }
  /* The runtime takes the section's offset off what it finds. Null stays null
   * only if that offset is zero. */
  const Expr *absent = ferry_absent(plan, map);
  if (entry.begin != place->origin)
    entry.begin = ferry_select(x, absent, place->origin, entry.begin);
  if (!ferry_is_attach_map(map))
    entry.size = ferry_zero_if(x, absent, entry.size);
  return entry;
}
