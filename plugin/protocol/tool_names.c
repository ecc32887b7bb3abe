/* A tool's file name is its plain name, perhaps with a version suffix. */

#include "plugin/protocol/tool_names.h"

#include <string.h>

static const ToolName tools[] = {
    {TOOL_MLIR_TRANSLATE, "mlir-translate", NULL},
    {TOOL_MLIR_OPT, "mlir-opt", NULL},
    {TOOL_MLIR_READER, "mlir-lsp-server", NULL},
    {TOOL_MLIR_READER, "mlir-reduce", NULL},
    {TOOL_FLANG, "flang", NULL},
    {TOOL_FLANG, "flang-new", NULL},
};

ToolName ferry_tool_name(const char *path) {
  const char *slash = strrchr(path, '/');
  const char *file = slash ? slash + 1 : path;
  for (size_t i = 0; i < sizeof tools / sizeof *tools; i++) {
    ToolName name = tools[i];
    size_t length = strlen(name.plain);
    if (strncmp(file, name.plain, length) != 0)
      continue;
    const char *suffix = file + length;
    if (!*suffix)
      return name;
    size_t digits = strspn(suffix + 1, "0123456789");
    if (*suffix == '-' && digits && !suffix[1 + digits]) {
      name.version = suffix + 1;
      return name;
    }
  }
  return (ToolName){TOOL_NONE, NULL, NULL};
}
