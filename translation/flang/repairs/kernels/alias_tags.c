/* A node is printed as <id = "name", members = {<#llvm.tbaa_type_desc<...>,
 * 0>}>. Flang's names have no quotes or angle brackets. */
#include "translation/flang/repairs/kernels/alias_tags.h"

#include <string.h>

#define NODE "<id = \""

static AliasNode node_at(Arena *arena, const char *start) {
  if (!start)
    return NULL;
  size_t length = 1;
  for (int depth = 1; depth && start[length]; ++length)
    depth += (start[length] == '<') - (start[length] == '>');
  return ferry_copy_text(arena, start, length);
}

AliasNode ferry_alias_node(Arena *arena, MlirOperation op) {
  MlirAttribute tags =
      ferry_op_is(op, "llvm.load") || ferry_op_is(op, "llvm.store")
          ? ferry_attribute(op, "tbaa")
          : (MlirAttribute){0};
  if (!tags.ptr || mlirArrayAttrGetNumElements(tags) != 1)
    return NULL;
  return node_at(arena, strstr(ferry_attribute_text(arena, tags), NODE));
}

const char *ferry_alias_name_after(Arena *arena, AliasNode node,
                                   const char *prefix) {
  const char *name = node + strlen(NODE);
  if (strncmp(name, prefix, strlen(prefix)) != 0)
    return NULL;
  name += strlen(prefix);
  return ferry_copy_text(arena, name, strcspn(name, "\""));
}

AliasNode ferry_alias_ancestor(Arena *arena, AliasNode node, const char *name) {
  return node_at(arena, strstr(node, ferry_format(arena, NODE "%s\"", name)));
}

AliasNode ferry_alias_child(Arena *arena, AliasNode node, const char *name) {
  return ferry_format(
      arena, NODE "%s\", members = {<#llvm.tbaa_type_desc%s, 0>}>", name, node);
}

void ferry_set_alias_node(Arena *arena, MlirOperation op, AliasNode node) {
  ferry_set_parsed(
      op, "tbaa",
      ferry_format(
          arena,
          "[#llvm.tbaa_tag<base_type = %s, access_type = %s, offset = 0>]",
          node, node));
}
