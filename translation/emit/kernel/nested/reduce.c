/* Adding the threads' copies of reduction variables to the originals.
 *
 * On libomp each thread adds its own, under a lock. A GPU has too many threads
 * for that, so they first reduce among themselves. */
#include "translation/emit/kernel/nested/reduce.h"

static bool add_all(const Nested *n) {
  for (size_t i = 0; i < n->reductions.count; ++i) {
    const Copy *copy = &n->reductions.items[i];
    if (!ferry_add(n->unit, copy, copy->original, copy->own))
      return false;
  }
  return true;
}

static bool reduce_value(const Nested *n, const Copy *copy, Sharer thread) {
  Unit *unit = n->unit;
  if (!ferry_fold_team(n, copy, thread))
    return false;
  LLVMBasicBlockRef done =
      ferry_begin_if(unit, LLVMBuildIsNull(unit->builder, thread.number, ""));
  if (!ferry_add_to_original(n, copy))
    return false;
  ferry_fall_into(unit, done);
  return true;
}

/* Only its own thread can reach a copy of unknown layout, so they take
 * turns. */
static bool reduce_in_turns(const Nested *n, const Copy *copy, Sharer thread) {
  Unit *unit = n->unit;
  Cycle turns = ferry_open_cycle(
      unit, (Iterations){ferry_i64(unit, 0), thread.count, NULL});
  LLVMBasicBlockRef wait =
      ferry_begin_if(unit, LLVMBuildICmp(unit->builder, LLVMIntEQ, turns.index,
                                         thread.number, ""));
  if (!ferry_add_to_original(n, copy))
    return false;
  ferry_fall_into(unit, wait);
  ferry_barrier(n);
  ferry_close_cycle(unit, &turns);
  return true;
}

static bool is_elementwise(Unit *unit, const Copy *copy) {
  return !copy->type && ferry_element_recipe(unit, copy->recipe).ptr;
}

static bool reduce_team_on_gpu(const Nested *n) {
  Sharer thread = ferry_this_thread(n);
  for (size_t i = 0; i < n->reductions.count; ++i) {
    const Copy *copy = &n->reductions.items[i];
    if (is_elementwise(n->unit, copy)
            ? !ferry_reduce_elements(n->unit, copy, &thread)
            : !(copy->type ? reduce_value : reduce_in_turns)(n, copy, thread))
      return false;
  }
  return true;
}

/* In SPMD mode every thread has a copy, and the first one's is the team's. */
static bool reduce_league_on_gpu(const Nested *n) {
  Unit *unit = n->unit;
  LLVMBasicBlockRef done = ferry_is_spmd(unit->kernel) && !unit->kernel->is_bare
                               ? ferry_begin_if_first_thread(unit)
                               : NULL;
  for (size_t i = 0; i < n->reductions.count; ++i) {
    const Copy *copy = &n->reductions.items[i];
    if (is_elementwise(unit, copy) ? !ferry_reduce_elements(unit, copy, NULL)
                                   : !ferry_add_to_original(n, copy))
      return false;
  }
  if (done)
    ferry_fall_into(unit, done);
  return true;
}

bool ferry_combine_copies(Nested *n) {
  bool is_league = ferry_is_directive(n, DIRECTIVE_TEAMS);
  if (!is_league && !ferry_spans_team(n))
    return add_all(n);
  if (ferry_on_gpu(n))
    return is_league ? reduce_league_on_gpu(n) : reduce_team_on_gpu(n);
  Exclusion exclusion = ferry_begin_exclusion(n, REDUCTION_LOCK);
  if (!add_all(n))
    return false;
  ferry_end_exclusion(n, &exclusion);
  return true;
}
