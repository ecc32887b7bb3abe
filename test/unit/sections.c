/* Bounds: where a section begins, how long it is, and an update's pieces. */
#include "test/unit/constructs.h"

static double line[10], plane[5][4];
static struct {
  double *data;
} holder;

/* Each test runs with constant bounds, and with bounds read at run time. */
static Value (*known)(int64_t);

static Bounds range(int64_t lower, int64_t upper, int64_t extent) {
  return (Bounds){
      .lower = known(lower), .upper = known(upper), .extent = known(extent)};
}

static Bounds strided(int64_t lower, int64_t upper, int64_t stride) {
  Bounds bounds = range(lower, upper, 10);
  bounds.stride = known(stride);
  return bounds;
}

static Map *elements(const void *array) { return variable(array, 8, MAP_TO); }

static void one_dimension(void) {
  start(CONSTRUCT_ENTER, GENERATION_22);
  bounded(elements(line), range(2, 5, 10));
  bounded(elements(line), (Bounds){.extent = known(3)});
  bounded(elements(line), (Bounds){.lower = known(4), .extent = known(3)});
  bounded(elements(line), (Bounds){.upper = known(6)});
  EXPECT({at(line), at(&line[2]), 32, 1}, {at(line), at(line), 24, 1},
         {at(line), at(&line[4]), 24, 1}, {at(line), at(line), 56, 1});
  CHECK(ferry_is_constant(plan.entries.items[0].size) == (known == constant));
}

static void array_type(void) {
  start(CONSTRUCT_ENTER, GENERATION_22);
  Map *map = VARIABLE(line, MAP_TO);
  Bounds bounds = range(3, 4, 10);
  bounds.pitch = map->array.element_size = 8;
  map->array.is_typed = true;
  bounded(map, bounds);
  EXPECT({at(line), at(&line[3]), 16, 1});

  /* A section of a global keeps its offset. */
  map->variable.kind = GLOBAL_COPY;
  EXPECT({at(line), at(&line[3]), 16, 1});
}

/* A map spans from the lowest element that it names to the highest. */
static void spans(void) {
  start(CONSTRUCT_ENTER, GENERATION_22);
  bounded(bounded(elements(plane), range(0, 3, 4)), range(1, 2, 5));
  bounded(bounded(elements(plane), range(1, 2, 4)), range(1, 3, 5));
  bounded(elements(line), strided(2, 9, 3));
  bounded(elements(line), strided(7, 2, -2));
  EXPECT({at(plane), at(&plane[1][0]), 64, 1},
         {at(plane), at(&plane[1][1]), 80, 1}, {at(line), at(&line[2]), 56, 1},
         {at(line), at(&line[3]), 40, 1});
}

static void empty(void) {
  start(CONSTRUCT_ENTER, GENERATION_22);
  bounded(elements(line), range(5, 4, 10));
  bounded(elements(line), range(900, -900, 10));
  bounded(elements(line), strided(2, 7, -1));
  bounded(bounded(elements(plane), range(3, 1, 4)), range(4, 0, 5));
  EXPECT({at(line), at(line), 0, 1}, {at(line), at(line), 0, 1},
         {at(line), at(line), 0, 1}, {at(plane), at(plane), 0, 1});
}

static void behind_a_pointer(void) {
  start(CONSTRUCT_ENTER, GENERATION_23);
  bounded(POINTEE(holder, data, MAP_TO), range(2, 5, 10));
  holder.data = line;
  EXPECT({at(&holder), at(&line[2]), 32, 1});
  /* The offset must not make a null pointer look valid. */
  holder.data = NULL;
  EXPECT({at(&holder), 0, 0, 1});
}

/* An allocated array without elements has to count as present. */
static void no_elements(void) {
  holder.data = line;
  start(CONSTRUCT_ENTER, GENERATION_23);
  Map *map = bounded(POINTEE(holder, data, MAP_TO), range(0, -1, 0));
  EXPECT({at(&holder), at(line), 1, 1});
  map->generation = GENERATION_22;
  EXPECT(POINTER(holder), {at(&holder), at(line), 0, M(1) + 0x11});
  map->holder.is_fortran = true;
  EXPECT(POINTER(holder), {at(&holder), at(&stand_in), 1, M(1) + 0x11});
}

/* A Fortran descriptor overrides what the bounds and the type say. */
static void descriptor_layout(void) {
  struct {
    double *data;
    int64_t length, header, lower, extent, stride;
  } reversed = {&line[8], 8, 0, 1, 3, -16};
  start(CONSTRUCT_ENTER, GENERATION_22);
  Map *map = pointee(&reversed, sizeof reversed, &reversed, 1, MAP_TO);
  bounded(map, range(0, 2, 3))->array.layout = map->address;
  EXPECT(POINTER(reversed), {at(&reversed), at(&line[4]), 40, M(1) + 0x11});
}

static bool has_pieces(const double *first, int64_t size, int64_t count) {
  const Runs *runs = plan.entries.items[0].runs;
  return runs && value(runs->first) == at(first) && value(runs->size) == size &&
         value(runs->count) == count && value(plan.entries.items[0].size) == 0;
}

static bool steps_are(size_t d, int64_t count, int64_t stride) {
  const Runs *runs = plan.entries.items[0].runs;
  return runs && value(runs->steps[d].count) == count &&
         value(runs->steps[d].stride) == stride;
}

static void updates(void) {
  start(CONSTRUCT_UPDATE, GENERATION_22);
  bounded(elements(line), strided(2, 8, 2));
  CHECK(run_plan() && has_pieces(&line[2], 8, 4) && steps_are(0, 4, 16));

  start(CONSTRUCT_UPDATE, GENERATION_22);
  bounded(elements(line), strided(7, 2, -2));
  CHECK(run_plan() && has_pieces(&line[7], 8, 3) && steps_are(0, 3, -16));

  start(CONSTRUCT_UPDATE, GENERATION_22);
  bounded(bounded(elements(plane), range(1, 2, 4)), range(1, 3, 5));
  CHECK(run_plan() && has_pieces(&plane[1][1], 16, 3) && steps_are(1, 3, 32));

  /* Whole columns are one piece, which the entry itself moves. */
  start(CONSTRUCT_UPDATE, GENERATION_22);
  bounded(bounded(elements(plane), range(0, 3, 4)), range(1, 3, 5));
  EXPECT({at(plane), at(&plane[1][0]), 96, 1});
  const Runs *runs = plan.entries.items[0].runs;
  CHECK(known == constant ? !runs : runs && value(runs->count) == 0);
}

int main(void) {
  for (int i = 0; i < 2; ++i) {
    known = i ? dynamic : constant;
    one_dimension();
    array_type();
    spans();
    empty();
    behind_a_pointer();
    no_elements();
    descriptor_layout();
    updates();
  }
  return verdict();
}
