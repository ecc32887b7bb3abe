/* The tags by which flang tells LLVM what may alias. A tag names a node of a
 * tree, and two accesses may alias if one's node is above the other's, or the
 * same. MLIR's C API has nothing for them, so they are handled as text. */
#ifndef FERRY_FLANG_REPAIRS_KERNELS_ALIAS_TAGS_H
#define FERRY_FLANG_REPAIRS_KERNELS_ALIAS_TAGS_H

#include "translation/flang/repairs/hlfir.h"

/* A node as MLIR prints it, with those above it. */
typedef const char *AliasNode;

/* The node of a load or a store of the LLVM dialect; null if it has none. */
AliasNode ferry_alias_node(Arena *arena, MlirOperation op);
/* What follows `prefix` in the node's name; null if it does not begin so. */
const char *ferry_alias_name_after(Arena *arena, AliasNode node,
                                   const char *prefix);
/* The node of this name above it, or null. */
AliasNode ferry_alias_ancestor(Arena *arena, AliasNode node, const char *name);
AliasNode ferry_alias_child(Arena *arena, AliasNode node, const char *name);
void ferry_set_alias_node(Arena *arena, MlirOperation op, AliasNode node);

#endif
