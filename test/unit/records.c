/* Parents with members: whole and partial, their gaps, and their limit. */
#include "test/unit/constructs.h"

static struct {
  int64_t a, b, c, d, e;
} s;
static int32_t target;
static struct {
  int64_t id;
  int32_t *data;
  int64_t tail;
} list = {.data = &target};

static Map *partial(Map *map) {
  map->says.partial = true;
  return map;
}

static void gaps(void) {
  for (const Generation *generation = GENERATION_22;
       generation <= GENERATION_23; ++generation) {
    start(CONSTRUCT_ENTER, generation);
    Map *parent = VARIABLE(s, MAP_TO);
    member(parent, VARIABLE(s.b, MAP_FROM));
    member(parent, VARIABLE(s.d, MAP_MOTION));
    EXPECT({at(&s), at(&s), 40, 0}, {at(&s), at(&s.a), 8, M(1) + 1},
           {at(&s), at(&s.c), 8, M(1) + 1}, {at(&s), at(&s.e), 8, M(1) + 1},
           {at(&s), at(&s.b), 8, M(1) + 2}, {at(&s), at(&s.d), 8, M(1) + 3});
  }
}

/* An empty gap moves nothing: a member goes only by its own flags. The last one
 * must not point past the record, where another variable may lie. */
static void empty_gaps(void) {
  for (int is_new = 0; is_new <= 1; ++is_new) {
    start(CONSTRUCT_ENTER, is_new ? GENERATION_23 : GENERATION_22);
    Map *parent = VARIABLE(s, MAP_TO);
    member(parent, VARIABLE(s.a, MAP_FROM));
    member(parent, VARIABLE(s.e, MAP_FROM));
    EXPECT({at(&s), at(&s), 40, 0}, {at(&s), at(&s.a), 0, M(1) + 1},
           {at(&s), at(&s.b), 24, M(1) + 1}, {at(&s), at(&s) + 39, 0, M(1) + 1},
           {at(&s), at(&s.a), 8, M(1) + 2}, {at(&s), at(&s.e), 8, M(1) + 2});
  }
}

static void without_gaps(ConstructKind kind, const Generation *generation,
                         uint64_t flags) {
  start(kind, generation);
  member(VARIABLE(s, flags), VARIABLE(s.b, MAP_TO));
  EXPECT({at(&s), at(&s), 40, 0}, {at(&s), at(&s), 40, M(1) + flags},
         {at(&s), at(&s.b), 8, M(1) + 1});
}

/* The record's `from` must not bring back a member that is only `to`. */
static void one_member(uint64_t flags) {
  start(CONSTRUCT_DATA, GENERATION_23);
  member(VARIABLE(s, flags), VARIABLE(s.b, MAP_TO));
  EXPECT({at(&s), at(&s), 40, 0}, {at(&s), at(&s.a), 8, M(1) + flags},
         {at(&s), at(&s.c), 24, M(1) + flags}, {at(&s), at(&s.b), 8, M(1) + 1});
}

static void partial_parents(void) {
  start(CONSTRUCT_TARGET, GENERATION_22);
  Map *parent = partial(VARIABLE(s, MAP_MOTION));
  member(parent, VARIABLE(s.b, MAP_TO));
  EXPECT({at(&s), at(&s.b), 8, 0x21});
  Map *last = member(parent, VARIABLE(s.d, MAP_FROM));
  EXPECT({at(&s), at(&s.b), 24, 0x20}, {at(&s), at(&s.b), 8, M(1) + 1},
         {at(&s), at(&s.d), 8, M(1) + 2});

  /* Where the compiler cannot tell the order, the program does. */
  last->offset = last->address_offset = UNKNOWN_OFFSET;
  last->address.handle = &s.a;
  EXPECT({at(&s), at(&s.a), 16, 0x20}, {at(&s), at(&s.b), 8, M(1) + 1},
         {at(&s), at(&s.a), 8, M(1) + 2});
}

/* The span ends at the pointer, wherever its pointee is. */
static void pointer_last(void) {
  start(CONSTRUCT_ENTER, GENERATION_22);
  Map *parent = partial(VARIABLE(list, MAP_TO));
  member(parent, VARIABLE(list.id, MAP_TO));
  member(parent, POINTEE(list, data, MAP_TO));
  EXPECT({at(&list), at(&list), 16, 0}, {at(&list), at(&list.id), 8, M(1) + 1},
         {at(&list), at(&list.data), 8, M(1) + 1},
         {at(&list.data), at(&target), 4, M(1) + 0x11});
}

/* A member within another makes no gap of its own. */
static void nested(void) {
  start(CONSTRUCT_ENTER, GENERATION_22);
  Map *parent = VARIABLE(s, MAP_TO);
  Map *outer = member(parent, variable(&s.b, 24, MAP_TO));
  enclosed(parent, outer, VARIABLE(s.c, MAP_FROM));
  EXPECT({at(&s), at(&s), 40, 0}, {at(&s), at(&s.a), 8, M(1) + 1},
         {at(&s), at(&s.e), 8, M(1) + 1}, {at(&s), at(&s.b), 24, M(1) + 1},
         {at(&s), at(&s.c), 8, M(1) + 2});
}

static void inherited_flags(void) {
  start(CONSTRUCT_UPDATE, GENERATION_23);
  Map *parent = VARIABLE(s, MAP_TO | MAP_PRESENT);
  Map *field = member(parent, VARIABLE(s.b, MAP_TO));
  CHECK(run_plan() && plan.entries.items[0].flags == 0x1000);
  parent->generation = field->generation = GENERATION_22;
  CHECK(run_plan() && plan.entries.items[0].flags == 0x1000);

  /* The runtime counts held mappings apart, so one allocation has to agree. */
  construct.kind = CONSTRUCT_DATA;
  field->flags |= MAP_HOLD;
  CHECK(run_plan() && plan.entries.count == 4);
  for (size_t i = 0; i < plan.entries.count; ++i)
    CHECK(plan.entries.items[i].flags & 0x2000);
}

/* A member names its parent's position in 16 bits. */
static const Map *parent_at(size_t position) {
  start_large(CONSTRUCT_UPDATE, GENERATION_22, position + 1);
  for (size_t i = 1; i < position; ++i)
    VARIABLE(target, MAP_TO);
  Map *parent = VARIABLE(s, MAP_TO);
  member(parent, VARIABLE(s.b, MAP_TO));
  return parent;
}

static void positions(void) {
  parent_at(3);
  CHECK(run_plan() && plan.entries.items[4].flags == M(3) + 1);
  parent_at(65535);
  CHECK(run_plan() && plan.entries.items[65536].flags == M(65535) + 1);
  const Map *parent = parent_at(65536);
  CHECK(!run_plan() && plan.out_of_reach == parent);
}

/* The mapper's function allocates the object, so its entries only move
 * bytes. */
static void in_a_mapper(void) {
  start(CONSTRUCT_MAPPER, GENERATION_22);
  Map *parent = partial(VARIABLE(list, MAP_MOTION));
  member(parent, VARIABLE(list.id, MAP_TO));
  member(parent, POINTEE(list, data, MAP_MOTION));
  for (size_t i = 0; i < construct.map_count; ++i)
    construct.maps[i]->variable.is_element = true;
  VARIABLE(s, MAP_TO);
  EXPECT({at(&list), at(&list.id), 8, M(1) + 1},
         {at(&list), at(&list.data), 8, M(1) + 3},
         {at(&list.data), at(&target), 4, M(1) + 0x13},
         {at(&s), at(&s), 40, 1});
}

static void with_a_mapper(void) {
  start(CONSTRUCT_ENTER, GENERATION_23);
  Map *parent = VARIABLE(s, MAP_TO | MAP_ALWAYS | MAP_DELETE);
  parent->mapper = &target;
  member(parent, VARIABLE(s.b, MAP_TO));
  CHECK(run_plan() && plan.entries.items[0].flags == 0x5);
  CHECK(plan.entries.items[0].mapper == &target);
  CHECK(!plan.entries.items[1].mapper);
}

int main(void) {
  gaps();
  empty_gaps();
  without_gaps(CONSTRUCT_UPDATE, GENERATION_22, 0x1);
  without_gaps(CONSTRUCT_ENTER, GENERATION_22, 0x401);
  without_gaps(CONSTRUCT_ENTER, GENERATION_23, 0x401);
  one_member(MAP_MOTION);
  one_member(MAP_MOTION | MAP_CLOSE);
  partial_parents();
  pointer_last();
  nested();
  inherited_flags();
  positions();
  in_a_mapper();
  with_a_mapper();
  return verdict();
}
