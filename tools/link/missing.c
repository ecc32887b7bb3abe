/* What a kernel needs and no GPU has. */

#include "tools/link/link.h"

#include <stdio.h>

bool ferry_check_whole(Program *program) {
  bool is_whole = true;
  Values globals = ferry_globals(program, program->module);
  for (size_t i = 0; i < globals.count; i++) {
    const char *name = ferry_name(globals.items[i]);
    if (!ferry_is_undefined(program, globals.items[i]) ||
        !LLVMGetFirstUse(globals.items[i]) ||
        (program->request->is_nvidia &&
         IS_ONE_OF(name, "malloc", "free", "vprintf")))
      continue;
    fprintf(stderr, "ferry: error: a kernel needs '%s', which %s lacks\n", name,
            program->request->arch);
    is_whole = false;
  }
  return is_whole;
}
