/* What MLIR's cf.assert is lowered to. */

#include "runtime/device/libc/libc.h"

int puts(const char *text) {
  __ferry_write(STANDARD_OUTPUT, (Text){text, strlen(text)});
  __ferry_write(STANDARD_OUTPUT, LITERAL("\n"));
  return 0;
}

void abort(void) { __ferry_fail("abort was called"); }
