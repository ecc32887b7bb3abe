/* Checks that report their line and go on. main returns verdict(). */
#ifndef FERRY_TEST_UNIT_CHECK_H
#define FERRY_TEST_UNIT_CHECK_H

#include <stdbool.h>
#include <stdio.h>

static int failures;

static inline bool check(bool holds, const char *what, const char *file,
                         int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    ++failures;
  }
  return holds;
}

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)

static inline int verdict(void) { return failures != 0; }

#endif
