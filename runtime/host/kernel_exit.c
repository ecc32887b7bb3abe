/* Linked into the host's side of every GPU program. When a kernel executes
 * STOP, libomptarget ends the process with quick_exit, which would lose what
 * the host has written and not yet flushed. */

#include <stdio.h>
#include <stdlib.h>

/* flang's ExternalFileUnit::FlushAll, which a program has if it uses any unit.
 * The public entry would bring in extensions whose names programs also use. */
__attribute__((weak, visibility("default"))) void
ferry_flush_units(void *handler) __asm__(
    "_ZN7Fortran7runtime2io16ExternalFileUnit8FlushAllERNS1_14IoErrorHandlerE");

static void flush_files(void) {
  /* A new IoErrorHandler is all zeros, and smaller than this. */
  void *handler[16] = {0};
  if (ferry_flush_units)
    ferry_flush_units((void *)handler);
  fflush(NULL);
}

__attribute__((constructor)) static void prepare(void) {
  at_quick_exit(flush_files);
}
