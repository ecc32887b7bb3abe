/* Linked into the host's side of every GPU program. When a kernel executes
 * STOP, libomptarget ends the process with quick_exit, which would lose what
 * the host has written and not yet flushed. */

#include <stdio.h>
#include <stdlib.h>

/* Closes all units. A program with no Fortran main program has none of this. */
__attribute__((weak, visibility("default"))) void
ferry_end_fortran(void) __asm__("_FortranAProgramEndStatement");

static void flush_files(void) {
  if (ferry_end_fortran)
    ferry_end_fortran();
  fflush(NULL);
}

__attribute__((constructor)) static void prepare(void) {
  at_quick_exit(flush_files);
}
