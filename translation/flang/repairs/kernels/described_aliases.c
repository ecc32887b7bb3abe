/* A target gets an assumed-shape argument or an associate name through a
 * descriptor that flang makes for it. Flang then takes the array for a nameless
 * local variable. It lets all such arrays alias each other, which costs speed,
 * and none alias a pointer or what it is associated with, which is wrong.
 *
 * Before flang decides, a name that may have others is hidden from its analysis
 * behind an op that does nothing, and any other descriptor is marked. The mark
 * turns up in the tags of the accesses, which are then put right. */
#include "translation/flang/repairs/kernels/alias_tags.h"
#include "translation/flang/repairs/kernels/kernels.h"
#include "translation/flang/repairs/sharing/clauses.h"
#include "translation/support/table.h"

#include <string.h>

/* It is followed by the name of an argument that nothing else may alias. */
#define MARK "ferry.described."

/* The op that made what flang stores in its descriptor, or a null op. */
static MlirOperation described_by(MlirValue descriptor) {
  MlirOperation store = ferry_user_of(descriptor, "fir.store", 1);
  return store.ptr ? ferry_defining_op(mlirOperationGetOperand(store, 0))
                   : store;
}

/* The declaration that an op's result comes from, which may be the op. */
static MlirOperation declaration_of(MlirOperation op) {
  static const char *const passing[] = {"fir.embox", "fir.rebox", "fir.convert",
                                        "fir.box_addr", NULL};
  while (!ferry_op_is(op, "hlfir.declare") &&
         (ferry_op_is_among(op, passing) || ferry_leads_within(op)))
    op = ferry_defining_op(mlirOperationGetOperand(op, 0));
  return ferry_op_is(op, "hlfir.declare") ? op : (MlirOperation){0};
}

static bool is_associate_name(MlirOperation declare) {
  return declaration_of(ferry_defining_op(mlirOperationGetOperand(declare, 0)))
      .ptr;
}

typedef struct {
  Arena *arena;
  size_t count;
} Aliases;

/* Counts the variables of a region that are targets, or have pointers. */
static MlirWalkResult count_aliases(MlirOperation op, void *data) {
  Aliases *aliases = data;
  if (ferry_op_is(op, "hlfir.declare"))
    aliases->count +=
        ferry_declares(aliases->arena, op, "target") ||
        strstr(
            ferry_type_of(aliases->arena, mlirOperationGetResult(op, 0)).data,
            "!fir.ptr<");
  return MlirWalkResultAdvance;
}

static void hide(MlirOperation target, MlirValue argument) {
  MlirValue hidden = ferry_insert_plain(
      "fir.no_reassoc", mlirValueGetType(argument), 1, &argument,
      mlirBlockGetFirstOperation(ferry_entry_block(target, 0)));
  mlirValueReplaceAllUsesOfWith(argument, hidden);
  mlirOperationSetOperand(ferry_defining_op(hidden), 0, argument);
}

void ferry_mark_described_arrays(const Site *site) {
  Arena *arena = site->arena;
  Aliases aliases = {.arena = arena};
  mlirOperationWalk(site->op, count_aliases, &aliases, MlirWalkPreOrder);
  Operands maps = ferry_target_maps(site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirValue address =
        ferry_map_address(ferry_defining_op(ferry_operand(maps, i)));
    MlirOperation cell = ferry_defining_op(address);
    MlirValue argument = ferry_map_argument(site->op, i);
    if (!ferry_op_is(cell, "fir.alloca") ||
        ferry_has_attribute(cell, "bindc_name") || !ferry_is_used(argument) ||
        !ferry_is_box_address(ferry_type_of(arena, address)))
      continue;
    MlirOperation declare = declaration_of(described_by(address));
    bool is_target = declare.ptr && ferry_declares(arena, declare, "target");
    if (!declare.ptr || is_associate_name(declare) ||
        (is_target && aliases.count > 1))
      hide(site->op, argument);
    else
      ferry_set_parsed(
          cell, "uniq_name",
          ferry_format(arena, "\"" MARK "%s\"",
                       !is_target &&
                               ferry_has_attribute(declare, "dummy_arg_no")
                           ? ferry_string_attribute(declare, "uniq_name").data
                           : ""));
  }
}

typedef struct {
  Arena *arena;
  Table replacements; /* by the attribute */
} Retagger;

static void retag(Arena *arena, MlirOperation op) {
  AliasNode node = ferry_alias_node(arena, op);
  const char *name =
      node ? ferry_alias_name_after(arena, node, "allocated data/" MARK) : NULL;
  node = name ? ferry_alias_ancestor(arena, node, "any data access") : NULL;
  if (node && *name)
    node = ferry_alias_child(arena,
                             ferry_alias_child(arena, node, "dummy arg data"),
                             ferry_format(arena, "dummy arg data/%s", name));
  if (node)
    ferry_set_alias_node(arena, op, node);
}

static MlirWalkResult retag_once(MlirOperation op, void *data) {
  Retagger *r = data;
  MlirAttribute tags = ferry_attribute(op, "tbaa");
  MlirAttribute known = {tags.ptr ? ferry_table_get(&r->replacements, tags.ptr)
                                  : NULL};
  if (known.ptr) {
    ferry_set_attribute(op, "tbaa", known);
  } else if (tags.ptr && !ferry_op_begins(op, "llvm.intr.")) {
    retag(r->arena, op);
    ferry_table_set(r->arena, &r->replacements, tags.ptr,
                    ferry_attribute(op, "tbaa").ptr);
  }
  return MlirWalkResultAdvance;
}

void ferry_tag_described_arrays(const Site *site) {
  mlirOperationWalk(site->op, retag_once, &(Retagger){.arena = site->arena},
                    MlirWalkPreOrder);
}
