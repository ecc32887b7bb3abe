/* STOP, ERROR STOP and run-time errors end the whole program, with the words
 * and the status that they have on the host. */
#include "runtime/device/fortran/fortran.h"

#define EXIT(status, ...)                                                      \
  do {                                                                         \
    Text pieces[] = {__VA_ARGS__, LITERAL("\n")};                              \
    __ferry_exit(status, pieces, sizeof pieces / sizeof *pieces);              \
  } while (0)

/* Out of line, so that a guard that never fires costs its kernel little. */
#define ENDS __attribute__((noinline, cold)) _Noreturn void

static Text spelled(int value, char *end) {
  const char *start = __ferry_spell_integer(value, end);
  return (Text){start, (size_t)(end - start)};
}

ENDS _FortranAStopStatement(int code, bool is_error, bool is_quiet) {
  char digits[MOST_DIGITS];
  Text words =
      is_error ? LITERAL("Fortran ERROR STOP") : LITERAL("Fortran STOP");
  if (is_quiet)
    __ferry_exit(code, NULL, 0);
  if (!code)
    EXIT(code, words);
  EXIT(code, words, LITERAL(": code "), spelled(code, digits + MOST_DIGITS));
}

ENDS _FortranAStopStatementText(const char *text, size_t length, bool is_error,
                                bool is_quiet) {
  if (is_quiet)
    __ferry_exit(is_error, NULL, 0);
  EXIT(is_error,
       is_error ? LITERAL("Fortran ERROR STOP: ") : LITERAL("Fortran STOP: "),
       {text, length});
}

ENDS _FortranAExit(int status) { __ferry_exit(status, NULL, 0); }

ENDS _FortranAAbort(void) { __ferry_fail("ABORT was called"); }

__attribute__((noinline, cold)) void __ferry_crash(Statement where,
                                                   const char *problem) {
  char digits[MOST_DIGITS];
  if (!where.file)
    __ferry_fail(problem);
  EXIT(1, {where.file, strlen(where.file)}, LITERAL(":"),
       spelled(where.line, digits + MOST_DIGITS),
       LITERAL(": error: in a kernel: "), {problem, strlen(problem)});
}

ENDS _FortranAReportFatalUserError(const char *problem, const char *file,
                                   int line) {
  __ferry_crash((Statement){file, line}, problem);
}
