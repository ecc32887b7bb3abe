/* Maps without members or bounds. */
#include "test/unit/constructs.h"

static int32_t number = 0x01020304;
static double triple[3];
static struct {
  int32_t *data;
  int64_t rest[2];
} holder;

static void by_reference(void) {
  start(CONSTRUCT_TARGET, GENERATION_22);
  VARIABLE(number, MAP_TO);
  VARIABLE(triple, MAP_MOTION | MAP_IMPLICIT);
  EXPECT({at(&number), at(&number), 4, 0x21},
         {at(triple), at(triple), 24, 0x223});
  CHECK(ferry_equals(plan.entries.items[1].size, 24));

  start(CONSTRUCT_ENTER, GENERATION_23);
  VARIABLE(number, MAP_TO | MAP_ALWAYS | MAP_CLOSE | MAP_PRESENT | MAP_HOLD);
  EXPECT({at(&number), at(&number), 4, 0x3405});
  CHECK(plan.params.count == 0);

  start(CONSTRUCT_EXIT, GENERATION_22);
  VARIABLE(number, MAP_DELETE);
  EXPECT({at(&number), at(&number), 4, 0x8});
}

static void reserved_entry(void) {
  start(CONSTRUCT_TARGET, GENERATION_22);
  CHECK(run_plan() && plan.entries.count == 0);
  start(CONSTRUCT_TARGET, GENERATION_23);
  EXPECT(RESERVED);
  CHECK(plan.params.count == 0);
}

static void by_copy(void) {
  start(CONSTRUCT_TARGET, GENERATION_22);
  VARIABLE(number, MAP_IMPLICIT)->passing = PASS_COPY;
  VARIABLE(triple, MAP_IMPLICIT)->passing = PASS_COPY;
  EXPECT({0x01020304, 0x01020304, 4, 0x320},
         {at(triple), at(triple), 24, 0x2a1});

  /* Eight bytes do not fit in the argument of a 32-bit host. */
  start(CONSTRUCT_TARGET, GENERATION_22);
  construct.pointer_size = 4;
  VARIABLE(triple[0], 0)->passing = PASS_COPY;
  EXPECT({at(triple), at(triple), 8, 0xa1});
}

/* LLVM 22 attaches a pointee, and its successors do not. */
static void lone_pointee(void) {
  holder.data = &number;
  start(CONSTRUCT_ENTER, GENERATION_22);
  POINTEE(holder, data, MAP_TO);
  EXPECT(POINTER(holder), {at(&holder), at(&number), 4, M(1) + 0x11});
  start(CONSTRUCT_ENTER, GENERATION_23);
  POINTEE(holder, data, MAP_TO);
  EXPECT({at(&holder), at(&number), 4, 0x1});

  holder.data = NULL;
  EXPECT({at(&holder), 0, 0, 0x1});
}

static void globals(void) {
  static void *reference;
  start(CONSTRUCT_TARGET, GENERATION_22);
  Map *map = VARIABLE(number, MAP_MOTION);
  map->variable.global = (Handle)&reference;
  map->variable.kind = GLOBAL_COPY;
  EXPECT({at(&number), at(&number), 4, 0x3});
  map->variable.kind = GLOBAL_UNIFIED;
  EXPECT({at(&reference), at(&number), 4, 0x3});
  map->variable.kind = GLOBAL_LINK;
  EXPECT({at(&reference), at(&number), 4, 0x13});
  CHECK(plan.params.count == 0);
}

/* Nothing is loaded from an argument that is absent, and nothing is mapped. */
static void optional_arguments(void) {
  start(CONSTRUCT_TARGET, GENERATION_22);
  variable(&absent, 24, MAP_TO)->variable.guard.handle = &absent;
  pointee(&absent, 24, &absent, 4, MAP_TO)->variable.guard.handle = &absent;
  Map *copy = variable(&absent, 4, 0);
  copy->passing = PASS_COPY;
  copy->variable.guard.handle = &absent;
  CHECK(run_plan() && plan.entries.count == 4);
  CHECK(value(plan.entries.items[0].size) == 0);
  CHECK(value(plan.entries.items[1].begin) == 0);
  CHECK(value(plan.entries.items[1].size) == 0);
  CHECK(plan.params.items[3].kind == PARAM_PRESENCE);
  CHECK(value(plan.entries.items[3].base) == 0);

  start(CONSTRUCT_TARGET, GENERATION_22);
  copy = VARIABLE(number, 0);
  copy->passing = PASS_COPY;
  copy->variable.guard.handle = &number;
  EXPECT({0x01020304, 0x01020304, 4, 0x120},
         {at(&number), at(&number), 0, 0x120});
}

int main(void) {
  by_reference();
  reserved_entry();
  by_copy();
  lone_pointee();
  globals();
  optional_arguments();
  return verdict();
}
