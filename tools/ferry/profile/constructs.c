/* What a construct is called. The runtime is not told, but its calls show it: a
 * data region both begins and ends at one place. */
#include "tools/ferry/profile/profile.h"

static Action first_action(const Construct *construct) {
  Action action = ACTION_KERNEL;
  while (action + 1 < ACTIONS && !construct->counts.calls[action])
    ++action;
  return action;
}

const char *ferry_construct_kind(const Construct *construct) {
  static const char *const kinds[ACTIONS] = {
      [ACTION_KERNEL] = "target",
      [ACTION_BEGIN] = "target enter data",
      [ACTION_END] = "target exit data",
      [ACTION_UPDATE] = "target update",
      [ACTION_MEMCPY] = "omp_target_memcpy",
      [ACTION_ALLOC] = "omp_target_alloc"};
  Action action = first_action(construct);
  return action == ACTION_BEGIN && construct->counts.calls[ACTION_END]
             ? "target data"
             : kinds[action];
}

uint64_t ferry_construct_runs(const Construct *construct) {
  return construct->counts.calls[first_action(construct)];
}

char *ferry_construct_place(const Construct *construct) {
  return construct->line ? ferry_text("%s:%u:%u", construct->file,
                                      construct->line, construct->column)
                         : ferry_text("%s", construct->file);
}
