/* Finds loops by the order of the text, where a branch backwards closes one. */
#include "translation/check/host/host.h"

void ferry_find_loops(Host *host) {
  size_t furthest = 0;
  for (size_t i = 0; i < host->runs.count; ++i) {
    Run *run = host->runs.items[i];
    run->is_bypassed = furthest > i;
    for (size_t n = 0; n < run->next.count; ++n) {
      Run *next = run->next.items[n];
      if (next->index <= i)
        next->latch = run;
      else if (next->index > furthest)
        furthest = next->index;
    }
  }
  FERRY_LIST(Run *) open = {0};
  for (size_t i = 0; i < host->runs.count; ++i) {
    Run *run = host->runs.items[i];
    while (open.count && open.items[open.count - 1]->latch->index < i)
      --open.count;
    if (run->latch)
      *FERRY_PUSH(host->arena, open) = run;
    run->loop = open.count ? open.items[open.count - 1] : NULL;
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
