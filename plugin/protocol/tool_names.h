/* The stock tools that Ferry is loaded into, and the file names that they
 * go by. The launcher and the preloaded library must agree on these. */

#ifndef FERRY_PLUGIN_TOOL_NAMES_H
#define FERRY_PLUGIN_TOOL_NAMES_H

typedef enum {
  TOOL_NONE,
  TOOL_MLIR_TRANSLATE,
  TOOL_MLIR_OPT,
  TOOL_FLANG,
  TOOL_MLIR_READER, /* It translates nothing, and needs only Ferry's syntax. */
} Tool;

typedef struct {
  Tool tool;
  const char *plain;   /* Its name in LLVM's bin folder. */
  const char *version; /* The digits of a suffix such as -22, or NULL. */
} ToolName;

/* Recognises a tool by the last component of `path`. */
ToolName ferry_tool_name(const char *path);

#endif
