/* Builds a construct as the reader would, plans it, and compares its entries
 * with literal ones. A test calls start, describes maps, and ends in EXPECT. */
#ifndef FERRY_TEST_UNIT_CONSTRUCTS_H
#define FERRY_TEST_UNIT_CONSTRUCTS_H

#include "test/unit/check.h"
#include "test/unit/interpreter.h"
#include "translation/plan/plan.h"

#include <inttypes.h>

/* Expected map types are written as numbers, which pins the runtime's bits. */
#define M(position) ((uint64_t)(position) << 48)

enum { MOST_MEMBERS = 8 };

static Arena arena;
static Construct construct;
static Plan plan;
static const int64_t *values;

/* It has room for `count` maps in each clause. */
static inline void start_large(ConstructKind kind, const Generation *generation,
                               size_t count) {
  ferry_free_arena(&arena);
  construct = (Construct){.kind = kind,
                          .generation = generation,
                          .pointer_size = 8,
                          .maps = FERRY_NEW(&arena, Map *, count)};
  construct.mapped.items = FERRY_NEW(&arena, Map *, count);
  construct.has_device_addr.items = FERRY_NEW(&arena, Map *, count);
  construct.use_device_addr.items = FERRY_NEW(&arena, Map *, count);
  construct.use_device_ptr.items = FERRY_NEW(&arena, Map *, count);
}

static inline void start(ConstructKind kind, const Generation *generation) {
  start_large(kind, generation, 32);
}

static inline Map *map_in(Clause *clause, const void *address, uint64_t size,
                          uint64_t flags) {
  Map *map = FERRY_NEW(&arena, Map, 1);
  *map = (Map){.op = map,
               .index = construct.map_count,
               .name = "x",
               .generation = construct.generation,
               .flags = flags,
               .address = {.handle = address},
               .type = {.handle = map, .size = size},
               .array = {.element_size = size}};
  construct.maps[construct.map_count++] = map;
  clause->items[clause->count++] = map;
  return map;
}

static inline Map *variable(const void *address, uint64_t size,
                            uint64_t flags) {
  return map_in(&construct.mapped, address, size, flags);
}

#define VARIABLE(object, flags) variable(&(object), sizeof(object), (flags))

static inline Map *pointee(const void *holder, uint64_t holder_size,
                           const void *slot, uint64_t size, uint64_t flags) {
  Map *map = variable(holder, size, flags);
  map->slot.handle = slot;
  map->holder = (Holder){.type = {.handle = map, .size = holder_size},
                         .offset = at(slot) - at(holder),
                         .has_slot = true};
  return map;
}

/* What a field of `holder` points to. */
#define POINTEE(holder, field, flags)                                          \
  pointee(&(holder), sizeof(holder), (const void *)&(holder).field,            \
          sizeof *(holder).field, (flags))

static inline Map *attach(Map *map) {
  map->flags |= MAP_ATTACH;
  map->says.ref_ptr = map->says.ref_ptee = true;
  return map;
}

/* Members are added in storage order, each after its encloser. */
static inline Map *enclosed(Map *parent, Map *encloser, Map *map) {
  if (!parent->members) {
    parent->members = FERRY_NEW(&arena, Map *, MOST_MEMBERS);
    parent->top_members = FERRY_NEW(&arena, Map *, MOST_MEMBERS);
  }
  map->parent = parent;
  map->position.encloser = encloser;
  map->address_offset = at(map->address.handle) - at(parent->address.handle);
  map->offset = map->address_offset + map->holder.offset;
  parent->members[parent->member_count++] = map;
  if (!encloser)
    parent->top_members[parent->top_count++] = map;
  return map;
}

static inline Map *member(Map *parent, Map *map) {
  return enclosed(parent, NULL, map);
}

/* An integer that is known only at run time. */
static inline Value dynamic(int64_t number) {
  int64_t *cell = FERRY_NEW(&arena, int64_t, 1);
  *cell = number;
  return (Value){.handle = cell};
}

static inline Value constant(int64_t number) {
  return (Value){dynamic(number).handle, true, number};
}

/* Adds a dimension, slower than those before it. */
static inline Map *bounded(Map *map, Bounds bounds) {
  Bounds *all = FERRY_NEW(&arena, Bounds, map->rank + 1);
  for (size_t d = 0; d < map->rank; ++d)
    all[d] = map->bounds[d];
  all[map->rank++] = bounds;
  map->bounds = all;
  return map;
}

static inline int64_t value(const Expr *expr) { return value_in(values, expr); }

static inline bool run_plan(void) {
  bool planned = ferry_plan(&plan, &arena, &construct);
  values = interpret(&plan.exprs);
  return planned;
}

typedef struct {
  int64_t base, begin, size;
  uint64_t flags;
} Expected;

static inline void expect(const Expected *wanted, size_t count,
                          const char *file, int line) {
  if (!check(run_plan(), "planning", file, line) ||
      !check(plan.entries.count == count, "the number of entries", file, line))
    return;
  for (size_t i = 0; i < count; ++i) {
    const Entry *entry = &plan.entries.items[i];
    Expected got = {value(entry->base), value(entry->begin), value(entry->size),
                    entry->flags};
    if (!check(memcmp(&got, &wanted[i], sizeof got) == 0, "an entry", file,
               line))
      fprintf(stderr,
              "  entry %zu: base off by %" PRId64 ", begin off by %" PRId64
              ", size %" PRId64 ", type 0x%" PRIx64 "\n",
              i + 1, got.base - wanted[i].base, got.begin - wanted[i].begin,
              got.size, got.flags);
  }
}

/* Each argument is {base, begin, size, map type}. */
#define EXPECT(...)                                                            \
  expect((Expected[]){__VA_ARGS__},                                            \
         sizeof((Expected[]){__VA_ARGS__}) / sizeof(Expected), __FILE__,       \
         __LINE__)

/* The entry that holds a lone pointee's pointer under LLVM 22's rules. */
#define POINTER(slot) {at(&(slot)), at(&(slot)), 8, 0}

/* The last entry of a target under LLVM 23's rules. */
#define RESERVED {0, 0, 0, 288}

#endif
