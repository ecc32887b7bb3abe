/* Turns bounds into bytes. A dimension names `steps` + 1 elements, a signed
 * stride apart. A map covers everything from the lowest element to the highest,
 * which is the section itself whenever that is contiguous. An update moves only
 * the named elements, so it also needs the contiguous runs among them. */
#include "translation/plan/section.h"
#include "translation/plan/rules.h"

typedef struct {
  const Expr *lower, *steps, *extent;
  const Expr *pitch;  /* bytes between neighbours in the array */
  const Expr *stride; /* bytes between neighbours in the section */
  const Expr *empty;
  bool ascends; /* the stride is known not to be negative */
} Dimension;

const Expr *ferry_read_field(Exprs *x, const Expr *layout, int64_t offset) {
  return ferry_unary(x, EXPR_READ, ferry_with(x, EXPR_OFFSET, layout, offset));
}

/* The rank is the byte after the version, in the last integer of the header.
 * The highest byte of that holds a few flags, so it is not negative. */
static const Expr *read_rank(Exprs *x, const Expr *layout) {
  const int64_t word = DESCRIPTOR_DIMENSIONS - sizeof(int64_t), byte = 256;
  const int64_t below = INT64_C(1) << (8 * (DESCRIPTOR_RANK - word));
  const Expr *from_rank =
      ferry_with(x, EXPR_DIV, ferry_read_field(x, layout, word), below);
  const Expr *above = ferry_with(x, EXPR_DIV, from_rank, byte);
  return ferry_binary(x, EXPR_SUB, from_rank,
                      ferry_with(x, EXPR_MUL, above, byte));
}

/* The pitch, if something other than the extents gives it. Flang's bounds
 * assume a contiguous array, but its descriptors do not. A constant stride
 * shorter than an element is a placeholder. */
static const Expr *stated_pitch(Exprs *x, const Map *map, const Expr *layout,
                                size_t d) {
  const Bounds *bounds = &map->bounds[d];
  if (bounds->pitch)
    return ferry_constant(x, (int64_t)bounds->pitch);
  if (map->array.layout.handle)
    return ferry_read_field(
        x, layout, ferry_dimension_offset((int64_t)d, DIMENSION_STRIDE));
  Value stride = bounds->stride;
  if (!bounds->stride_in_bytes || !stride.handle ||
      (stride.is_constant && stride.constant >= 0 &&
       (uint64_t)stride.constant < map->array.element_size))
    return NULL;
  return ferry_integer(x, stride);
}

static Dimension count_elements(Exprs *x, const Bounds *bounds,
                                const Expr *step) {
  const Expr *zero = ferry_constant(x, 0);
  Dimension dim = {
      .lower = bounds->lower.handle ? ferry_integer(x, bounds->lower) : zero};
  if (bounds->extent.handle)
    dim.extent = ferry_integer(x, bounds->extent);
  if (!bounds->upper.handle) {
    dim.steps = ferry_with(x, EXPR_SUB, dim.extent, 1);
    dim.empty = ferry_with(x, EXPR_LESS, dim.steps, 0);
    return dim;
  }
  const Expr *upper = ferry_integer(x, bounds->upper);
  if (!dim.extent)
    dim.extent = ferry_with(x, EXPR_ADD, upper, 1);
  const Expr *descends = ferry_with(x, EXPR_LESS, step, 0);
  const Expr *from = ferry_select(x, descends, upper, dim.lower);
  const Expr *to = ferry_select(x, descends, dim.lower, upper);
  const Expr *negated = ferry_binary(x, EXPR_SUB, zero, step);
  const Expr *magnitude = ferry_select(x, descends, negated, step);
  const Expr *distance = ferry_binary(x, EXPR_SUB, to, from);
  dim.empty = ferry_binary(x, EXPR_LESS, to, from);
  dim.steps = ferry_binary(x, EXPR_DIV, distance, magnitude);
  return dim;
}

static const Expr *step_in_elements(Exprs *x, const Bounds *bounds) {
  const Expr *one = ferry_constant(x, 1);
  if (!bounds->stride.handle || bounds->stride_in_bytes)
    return one;
  const Expr *step = ferry_integer(x, bounds->stride);
  return ferry_select(x, ferry_with(x, EXPR_EQUAL, step, 0), one, step);
}

/* The dimensions of a whole array, from its descriptor. An assumed-rank array
 * has one element in each dimension past its own rank. */
static Dimension *describe_dimensions(Exprs *x, const Expr *layout,
                                      size_t rank) {
  Dimension *dims = FERRY_NEW(x->arena, Dimension, rank);
  const Expr *zero = ferry_constant(x, 0), *one = ferry_constant(x, 1);
  const Expr *true_rank = rank == DESCRIPTOR_HIGHEST_RANK
                              ? read_rank(x, layout)
                              : ferry_constant(x, (int64_t)rank);
  for (int64_t d = 0; d < (int64_t)rank; ++d) {
    const Expr *exists =
        ferry_binary(x, EXPR_LESS, ferry_constant(x, d), true_rank);
    const Expr *fields = layout;
    if (!ferry_is_constant(exists))
      fields = ferry_select(x, exists, layout, ferry_leaf(x, EXPR_ZEROS));
    const Expr *extent = ferry_read_field(
        x, fields, ferry_dimension_offset(d, DIMENSION_EXTENT));
    Dimension *dim = &dims[d];
    dim->lower = zero;
    dim->extent = ferry_select(x, exists, extent, one);
    dim->steps = ferry_with(x, EXPR_SUB, dim->extent, 1);
    dim->empty = ferry_with(x, EXPR_LESS, dim->steps, 0);
    dim->pitch = dim->stride = ferry_read_field(
        x, fields, ferry_dimension_offset(d, DIMENSION_STRIDE));
  }
  return dims;
}

/* The dimensions in storage order, fastest first. */
static Dimension *read_dimensions(Exprs *x, const Map *map, const Expr *layout,
                                  const Expr *element) {
  Dimension *dims = FERRY_NEW(x->arena, Dimension, map->rank);
  size_t shift = map->array.length_is_last ? map->rank - 1 : 0;
  bool ascends = true;
  for (size_t i = 0; i < map->rank; ++i) {
    size_t d = (i + shift) % map->rank;
    const Expr *step = step_in_elements(x, &map->bounds[d]);
    dims[i] = count_elements(x, &map->bounds[d], step);
    const Expr *pitch = stated_pitch(x, map, layout, d);
    if (pitch)
      ascends = ferry_is_constant(pitch) && pitch->number >= 0;
    else if (i)
      pitch = ferry_binary(x, EXPR_MUL, dims[i - 1].pitch, dims[i - 1].extent);
    dims[i].pitch = pitch ? pitch : element;
    dims[i].stride = ferry_binary(x, EXPR_MUL, dims[i].pitch, step);
    dims[i].ascends = ascends && ferry_is_constant(step) && step->number > 0;
  }
  return dims;
}

/* Leading dimensions join into one run for as long as each continues it. */
static void find_runs(Exprs *x, Section *section, const Dimension *dims,
                      size_t rank, const Expr *element) {
  const Expr *one = ferry_constant(x, 1);
  const Expr *joins = one, *run = element, *runs = one;
  section->steps = FERRY_NEW(x->arena, Step, rank);
  for (size_t d = 0; d < rank; ++d) {
    const Expr *count = ferry_with(x, EXPR_ADD, dims[d].steps, 1);
    const Expr *single = ferry_with(x, EXPR_EQUAL, dims[d].steps, 0);
    const Expr *adjacent = ferry_binary(x, EXPR_EQUAL, dims[d].stride, run);
    const Expr *continues = ferry_binary(x, EXPR_OR, single, adjacent);
    joins = ferry_binary(x, EXPR_AND, joins, continues);
    run = ferry_select(x, joins, ferry_binary(x, EXPR_MUL, run, count), run);
    section->steps[d] =
        (Step){ferry_select(x, joins, one, count), dims[d].stride};
    runs = ferry_binary(x, EXPR_MUL, runs, section->steps[d].count);
  }
  section->contiguous = joins;
  section->run_size = run;
  section->run_count = ferry_zero_if(x, joins, runs);
}

/* The bytes of the named elements; meaningless for an empty section. */
static const Expr *count_bytes(Exprs *x, const Dimension *dims, size_t rank,
                               const Expr *bytes) {
  for (size_t d = 0; d < rank; ++d)
    bytes = ferry_binary(x, EXPR_MUL, bytes,
                         ferry_with(x, EXPR_ADD, dims[d].steps, 1));
  return bytes;
}

Section ferry_measure_section(Exprs *x, const Map *map, const Expr *layout,
                              bool with_runs) {
  const Expr *zero = ferry_constant(x, 0);
  /* Only the descriptor knows the length of a character or a class(). */
  const Expr *element =
      map->array.layout.handle
          ? ferry_read_field(x, layout, DESCRIPTOR_ELEMENT_LENGTH)
          : ferry_constant(x, (int64_t)map->array.element_size);
  size_t rank = ferry_section_rank(map);
  const Dimension *dims = map->rank ? read_dimensions(x, map, layout, element)
                                    : describe_dimensions(x, layout, rank);

  const Expr *first = zero, *below = zero, *size = element;
  const Expr *empty = zero, *no_elements = zero;
  for (const Dimension *dim = dims; dim < dims + rank; ++dim) {
    const Expr *start = ferry_binary(x, EXPR_MUL, dim->lower, dim->pitch);
    first = ferry_binary(x, EXPR_ADD, first, start);
    const Expr *reach = ferry_binary(x, EXPR_MUL, dim->steps, dim->stride);
    if (!dim->ascends) {
      below = ferry_binary(x, EXPR_ADD, below, ferry_min(x, reach, zero));
      reach = ferry_max(x, reach, ferry_binary(x, EXPR_SUB, zero, reach));
    }
    size = ferry_binary(x, EXPR_ADD, size, reach);
    empty = ferry_binary(x, EXPR_OR, empty, dim->empty);
    const Expr *flat = ferry_with(x, EXPR_LESS, dim->extent, 1);
    no_elements = ferry_binary(x, EXPR_OR, no_elements, flat);
  }

  /* The bounds of an empty section may lie anywhere. Its array's first element
   * is where the runtime can still find the array. */
  Section section = {.first_offset = first, .empty = empty};
  const Expr *lowest = ferry_binary(x, EXPR_ADD, first, below);
  section.offset = ferry_zero_if(x, empty, lowest);
  section.size = ferry_zero_if(x, empty, size);
  section.hollow = ferry_binary(x, EXPR_AND, empty, no_elements);
  if (map->rank == 1 && map->bounds[0].pitch && dims[0].ascends)
    section.index = ferry_zero_if(x, empty, dims[0].lower);
  bool is_one_run =
      rank == 1 && (dims[0].stride == element ||
                    (ferry_is_constant(element) &&
                     ferry_equals(dims[0].stride, element->number)));
  if (!(map->flags & MAP_TO) && !is_one_run)
    section.has_gaps = ferry_binary(
        x, EXPR_LESS, count_bytes(x, dims, rank, element), section.size);
  if (with_runs) {
    find_runs(x, &section, dims, rank, element);
    section.run_count = ferry_zero_if(x, empty, section.run_count);
  }
  return section;
}
