/* Finds loops by the order of the text, where a branch backwards closes one. A
 * run is certain if no branch leaps over it. */
#include "translation/analysis/survey/survey.h"

static size_t most(size_t a, size_t b) { return a > b ? a : b; }

/* A loop is taken to turn once, so the exit from its header counts as one from
 * its latch. A path that ends in `unreachable` does not count at all. */
static bool is_put_off(const Run *run, const Run *next) {
  if (!run->latch || run->next.count != 2 || next->index <= run->latch->index)
    return false;
  const Run *other = run->next.items[run->next.items[0] == next];
  return other->index > run->index && other->index <= run->latch->index;
}

void ferry_find_loops(Program *p, size_t first) {
  for (size_t i = first; i < p->runs.count; ++i)
    for (size_t n = 0; n < p->runs.items[i]->next.count; ++n)
      if (p->runs.items[i]->next.items[n]->index <= i)
        p->runs.items[i]->next.items[n]->latch = p->runs.items[i];

  FERRY_LIST(Run *) open = {0};
  size_t *leaps = FERRY_NEW(p->arena, size_t, p->runs.count - first);
  size_t furthest = first, reach = first;
  for (size_t i = first; i < p->runs.count; ++i) {
    Run *run = p->runs.items[i];
    run->is_bypassed = furthest > i;
    run->is_certain = reach == i;
    for (size_t n = 0; n < run->next.count; ++n) {
      const Run *next = run->next.items[n];
      size_t from = is_put_off(run, next) ? run->latch->index : i;
      leaps[from - first] = most(leaps[from - first], next->index);
      furthest = most(furthest, next->index);
    }
    reach = run->returns ? SIZE_MAX : most(reach, leaps[i - first]);
    while (open.count && open.items[open.count - 1]->latch->index < i)
      --open.count;
    run->outer = open.count ? open.items[open.count - 1] : NULL;
    if (run->latch)
      *FERRY_PUSH(p->arena, open) = run;
    run->loop = open.count ? open.items[open.count - 1] : NULL;
    run->outermost = open.count ? open.items[0] : NULL;
  }
}

/* Whether control can go from `from` to the loop's header without leaving the
 * loop, and without passing through `avoided`. */
static bool comes_round(const Run *header, const Run *from,
                        const Run *avoided) {
  bool is_seen[MAX_STEPS] = {0};
  const Run *pending[MAX_STEPS] = {from};
  for (size_t count = 1; count;) {
    const Run *run = pending[--count];
    for (size_t n = 0; run != avoided && n < run->next.count; ++n) {
      const Run *next = run->next.items[n];
      if (next == header)
        return true;
      if (next->index < header->index || next->index > header->latch->index ||
          is_seen[next->index - header->index])
        continue;
      is_seen[next->index - header->index] = true;
      pending[count++] = next;
    }
  }
  return false;
}

bool ferry_is_on_every_turn(const Run *run) {
  const Run *header = run->loop;
  return header->latch->index - header->index < MAX_STEPS &&
         comes_round(header, run, NULL) && !comes_round(header, header, run);
}
