/* Surveys the module once, then runs each check on each construct. */
#include "translation/check/check.h"

#include "translation/check/checker.h"

/* A device module lacks the host's code. Under unified shared memory, and on
 * the host that an `if` may choose, a map moves nothing. */
static bool moves_data(const Program *p, const Site *site) {
  const Construct *construct = site->construct;
  return !p->reader.is_device && !construct->unified_memory &&
         ferry_is_unconditional(construct);
}

static void check_site(Checker *checker, const Site *site) {
  ConstructKind kind = site->construct->kind;
  checker->site = site;
  ferry_check_bounds(checker, site);
  if (kind != CONSTRUCT_UPDATE) {
    ferry_check_contiguity(checker, site);
    ferry_check_overlap(checker, site);
  }
  if (kind == CONSTRUCT_TARGET && !checker->program.reader.is_device)
    ferry_check_reductions(checker, site);
  if (!moves_data(&checker->program, site))
    return;
  if (kind == CONSTRUCT_TARGET) {
    ferry_check_attachment(checker, site);
    ferry_check_reach(checker, site);
    ferry_check_first_reads(checker, site);
    ferry_check_lost_writes(checker, site);
  }
  if (kind == CONSTRUCT_TARGET || kind == CONSTRUCT_DATA)
    ferry_check_repeated_copies(checker, site);
}

bool ferry_check(MlirOperation module, bool as_errors, const char *silenced) {
  Checker checker = {.as_errors = as_errors,
                     .copy_credit = (int64_t)MAX_STEPS * MAX_STEPS,
                     .read_credit = (int64_t)MAX_STEPS * MAX_STEPS};
  if (!ferry_silence(&checker, module, silenced))
    return false;
  Program *p = &checker.program;
  bool is_valid = ferry_open_program(p, module, AS_OPTIMIZED);
  p->assumes_present = p->reader.habits->describes_arrays;
  if (is_valid) {
    ferry_study_kernels(p);
    ferry_find_presence(p);
  }
  for (size_t i = 0; is_valid && i < p->sites.count; ++i)
    check_site(&checker, p->sites.items[i]);
  ferry_close_program(p);
  return is_valid && !checker.failed;
}
