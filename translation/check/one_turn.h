/* What repeated-copy asks about one turn of a host loop. Each question takes
 * steps, and is answered in the way that warns of nothing once they run out. */
#ifndef FERRY_CHECK_ONE_TURN_H
#define FERRY_CHECK_ONE_TURN_H

#include "translation/check/checker.h"

/* The events that one loop may have, for one array. */
enum { MAX_TURN_STEPS = 16 * MAX_STEPS };

/* One turn of a loop, with the functions that it calls. */
typedef struct {
  Program *p;
  const Run *header;
  const Event *in_loop; /* the construct, or the call that leads to it */
  const Frame *frame;   /* from the construct out to that call */
  int steps;
} Turn;

static inline bool ferry_spend(Turn *turn) {
  return ++turn->steps <= MAX_TURN_STEPS;
}

/* turn_uses.c */

/* What a turn does with some data. */
typedef struct {
  const Data *data;
  bool only_writes; /* reads and maps are of no interest */
  bool is_plain_array;
  uint64_t motion; /* of the kernels' maps */
} Uses;
/* Whether a target data region around the loop would leave the meaning of
 * every use as it is. */
bool ferry_scan_turn(Turn *turn, Uses *uses);
bool ferry_may_touch(Program *p, const Data *a, const Data *b);
bool ferry_is_plain_array(Program *p, const Map *map);

/* invariants.c */

bool ferry_is_same_section(Turn *turn, const Map *map, const Address *at);

#endif
