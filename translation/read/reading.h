/* What the files of the reader share. */
#ifndef FERRY_READ_READING_H
#define FERRY_READ_READING_H

#include "translation/ir/offload_ops.h"
#include "translation/read/read.h"

/* Limits on input, beside the runtime's MAP_LAST_PARENT. */
enum {
  MAX_NESTING = 256,      /* regions around a construct */
  MAX_MEMBER_DEPTH = 256, /* indices in a member's path */
  MAX_RANK = 256,         /* bounds on a map */
};

/* One construct while it is being read. */
typedef struct {
  Reader *reader;
  Arena *arena;
  Arena scratch; /* for tables that end with the reading */
  Construct *construct;
  MlirOperation function;
  FERRY_LIST(Map *) maps;
} Reading;

/* module.c */
Value ferry_read_value(MlirValue value);
/* `what` names the type's user in the error. */
bool ferry_read_type(Reader *reader, MlirOperation op, MlirType type,
                     const char *what, Type *result);

/* The offset from `base` to `address`, or UNKNOWN_OFFSET. */
static inline int64_t ferry_offset_between(const Trace *base,
                                           const Trace *address) {
  return base->base == address->base
             ? (int64_t)((uint64_t)address->offset - (uint64_t)base->offset)
             : UNKNOWN_OFFSET;
}

/* bounds.c */
bool ferry_read_bounds(Reading *r, Map *map, Operands bounds);
/* Whether a map asks for a copy of more than its type describes. */
static inline bool ferry_copies_section(const Map *map) {
  return map->passing == PASS_COPY && map->rank && !map->array.is_typed;
}

/* map.c */
/* Reads one omp.map.info, without its members, which go to `members`. */
Map *ferry_read_map(Reading *r, MlirValue value, Operands *members);
/* A map that the op lacks, of the object at `address`. */
Map *ferry_imply_map(Reading *r, MlirValue address, Type type, uint64_t flags);
void ferry_list_map(Reading *r, Map *map);
/* Gives a pointer map the type of the object that holds its pointer. */
void ferry_set_holder(Reading *r, Map *map, MlirType type);

/* members.c */
bool ferry_read_members(Reading *r, Map *parent, Operands members);

/* clause.c */
/* `first_argument` is the index of the clause's first block argument, or -1. */
bool ferry_read_clause(Reading *r, Operands operands, intptr_t first_argument,
                       Purpose purpose, Clause *clause);
void ferry_read_dependences(Reading *r, Operands variables);

/* target.c */
bool ferry_read_target(Reading *r, MlirOperation op);
/* launch.c */
bool ferry_read_launch(Reading *r, MlirOperation op, MlirValue thread_limit);

#endif
