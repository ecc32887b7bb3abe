/* The library that the launcher preloads into any other command, such as make
 * or mpif90. If that starts one of LLVM's tools by its full path, past the
 * stand-ins, the process starts again as the stand-in of that name.
 *
 * Every process of a build inherits it. So it needs only libc, and unlike the
 * library for the tools it defines no symbol of MLIR's. */

#include "plugin/config.h"
#include "plugin/hooks.h"
#include "plugin/protocol/tool_names.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The C library passes a constructor the very arguments that main will get. A
 * tool of another LLVM is left alone. */
__attribute__((constructor)) static void redirect(int argc, char **argv) {
  const char *launcher = getenv(FERRY_LAUNCHER_VARIABLE);
  if (!argc || !launcher || getenv(FERRY_PLUGIN_VARIABLE) ||
      ferry_tool_name(argv[0]).tool == TOOL_NONE ||
      !dlopen(FERRY_LLVM_SONAME, RTLD_LAZY | RTLD_NOLOAD))
    return;
  execv(launcher, argv);
  fprintf(stderr, "ferry: error: cannot run '%s': %s\n", launcher,
          strerror(errno));
  _exit(EXIT_FAILURE);
}
