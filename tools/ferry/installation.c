/* Finding things. Ferry's own files are found from the launcher's location, so
 * an installation can be moved. LLVM's are where they were when configuring. */

#include "plugin/config.h"
#include "tools/ferry/launcher.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The Debian package of each tool, without its version. */
static const struct {
  const char *prefix, *package;
} packages[] = {
    {"mlir-", "mlir-" FERRY_LLVM_MAJOR "-tools"},
    {"flang", "flang-" FERRY_LLVM_MAJOR},
    {"ld.lld", "lld-" FERRY_LLVM_MAJOR},
    {"clang-", "clang-tools-" FERRY_LLVM_MAJOR},
    {"clang", "clang-" FERRY_LLVM_MAJOR},
};

static const char *package_of(const char *tool) {
  for (size_t i = 0; i < sizeof packages / sizeof *packages; i++)
    if (strncmp(tool, packages[i].prefix, strlen(packages[i].prefix)) == 0)
      return packages[i].package;
  return "llvm-" FERRY_LLVM_MAJOR;
}

Launcher ferry_locate_installation(void) {
  const char *self = realpath("/proc/self/exe", NULL);
  if (!self)
    ferry_fail("cannot find its own file: /proc/self/exe: %s", strerror(errno));
  Launcher launcher = {.self = self,
                       .prefix = dirname(dirname(ferry_text("%s", self))),
                       .llvm_bindir = FERRY_LLVM_BINDIR,
                       .llvm_libdir = FERRY_LLVM_LIBDIR};
  const char *root = getenv("FERRY_LLVM_ROOT");
  if (root && *root) {
    launcher.llvm_bindir = ferry_text("%s/bin", root);
    launcher.llvm_libdir = ferry_text("%s/lib", root);
  }
  return launcher;
}

char *ferry_installed_file(const Launcher *launcher, const char *relative) {
  char *path = ferry_text("%s/%s", launcher->prefix, relative);
  if (access(path, R_OK) != 0)
    ferry_fail("cannot read %s: %s; rebuild or reinstall Ferry, and keep bin, "
               "lib and libexec together",
               path, strerror(errno));
  return path;
}

char *ferry_llvm_tool(const Launcher *launcher, const char *name) {
  char *path = ferry_text("%s/%s", launcher->llvm_bindir, name);
  if (access(path, X_OK) != 0)
    ferry_fail("%s is not in %s; install the package %s", name,
               launcher->llvm_bindir, package_of(name));
  return path;
}

const char *ferry_cuda_tool(Command folders, const char *name) {
  const char *path = getenv("PATH");
  for (char *rest = ferry_text("%s", path ? path : ""); rest;)
    ferry_add_word(&folders, strsep(&rest, ":"));
  for (size_t i = 0; i < folders.count; i++) {
    const char *tool = ferry_text("%s/%s", folders.words[i], name);
    if (access(tool, X_OK) == 0)
      return tool;
  }
  ferry_fail("cannot link for an NVIDIA GPU without %s: install the CUDA "
             "toolkit and put its bin folder on PATH, or use ferry --simulate",
             name);
}
