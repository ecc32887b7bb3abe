/* A descriptor with its data, and each way of attaching the two. */
#include "test/unit/constructs.h"

static int32_t data[6];
static struct {
  int32_t *data;
  int64_t rest[2];
} d;

static Map *described(const Generation *generation) {
  start(CONSTRUCT_TARGET, generation);
  d.data = data;
  return member(VARIABLE(d, MAP_ALWAYS | MAP_TO), POINTEE(d, data, MAP_MOTION));
}

static void llvm_22(void) {
  bounded(described(GENERATION_22), (Bounds){.extent = dynamic(6)});
  EXPECT({at(&d), at(&d), 24, 0x20}, {at(&d), at(&d), 0, M(1) + 5},
         {at(&d), at(&d) + 8, 16, M(1) + 5}, {at(&d), at(&d), 8, M(1) + 3},
         {at(&d), at(data), 24, M(1) + 0x13});
  d.data = NULL;
  CHECK(run_plan() && value(plan.entries.items[4].size) == 0);
}

static void never_auto_always(void) {
  described(GENERATION_23);
  EXPECT({at(&d), at(&d), 24, 32}, {at(&d), at(&d), 24, 281474976710661},
         {at(&d), at(data), 4, 3}, RESERVED);

  Map *map = attach(POINTEE(d, data, 0));
  EXPECT({at(&d), at(&d), 24, 32}, {at(&d), at(&d), 24, 281474976710661},
         {at(&d), at(data), 4, 3}, {at(&d), at(data), 24, 16384}, RESERVED);
  CHECK(plan.params.count == 1);

  map->flags |= MAP_ALWAYS;
  d.data = NULL;
  EXPECT({at(&d), at(&d), 24, 32}, {at(&d), at(&d), 24, 281474976710661},
         {at(&d), 0, 0, 3}, {at(&d), 0, 0, 16388}, RESERVED);
}

static void bounds_move_only_the_begin(void) {
  start(CONSTRUCT_ENTER, GENERATION_23);
  d.data = data;
  bounded(attach(POINTEE(d, data, 0)),
          (Bounds){.lower = dynamic(2), .upper = dynamic(3)});
  EXPECT({at(&d), at(&data[2]), 24, 0x4000});
}

static struct {
  int64_t device;
  int32_t *host;
  int64_t rest;
} buffer = {.host = data};

/* A pointee's base is its parent, unless the map refers to the pointee. */
static void base_of_a_pointee(void) {
  start(CONSTRUCT_ENTER, GENERATION_23);
  Map *map = member(VARIABLE(buffer, MAP_TO), POINTEE(buffer, host, MAP_TO));
  CHECK(run_plan() && value(plan.entries.items[2].base) == at(&buffer));
  map->says.ref_ptee = true;
  CHECK(run_plan() && value(plan.entries.items[2].base) == at(&buffer.host));
  map->says.ref_ptr = true;
  EXPECT({at(&buffer), at(&buffer), 24, 0},
         {at(&buffer), at(&buffer), 24, M(1) + 1},
         {at(&buffer.host), at(data), 4, 1});
}

/* The runtime attaches the first bytes of the base, and refreshes the rest. */
static void only_the_pointer(void) {
  start(CONSTRUCT_ENTER, GENERATION_23);
  d.data = data;
  attach(POINTEE(buffer, host, 0));
  attach(POINTEE(d, data, 0))->holder.has_siblings = true;
  EXPECT({at(&buffer.host), at(data), 8, 0x4000},
         {at(&d), at(data), 8, 0x4000});
}

static void private_descriptor(void) {
  described(GENERATION_23)->parent->passing = PASS_DESCRIPTOR;
  EXPECT({at(&d), at(data), 24, 16544}, {at(&d), at(data), 4, 3}, RESERVED);
  CHECK(plan.params.count == 1);
  d.data = NULL;
  EXPECT({at(&d), 0, 24, 16544}, {at(&d), 0, 0, 3}, RESERVED);
}

int main(void) {
  llvm_22();
  never_auto_always();
  bounds_move_only_the_begin();
  base_of_a_pointee();
  only_the_pointer();
  private_descriptor();
  return verdict();
}
