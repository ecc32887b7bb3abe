/* Flang copies a firstprivate array for the target, and again for each thread,
 * by calls of its runtime. On a GPU that takes a stack, and generic mode.
 *
 * A target is given a copy that the host made for it alone. If its region only
 * reads that, all threads can share it, and need only a descriptor each. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/ir/directive.h"

#include <string.h>

static bool only_reads(MlirOpOperand use) {
  MlirOperation op = mlirOpOperandGetOwner(use);
  if (ferry_op_is(op, "hlfir.assign"))
    return mlirOpOperandGetOperandNumber(use) == 0;
  return ferry_op_is_among(
      op, FERRY_NAMES("fir.load", "fir.box_dims", "hlfir.all", "hlfir.any",
                      "hlfir.as_expr", "hlfir.count", "hlfir.dot_product",
                      "hlfir.matmul", "hlfir.maxloc", "hlfir.maxval",
                      "hlfir.minloc", "hlfir.minval", "hlfir.product",
                      "hlfir.sum", "hlfir.transpose"));
}

static bool names_a_part(Arena *arena, MlirOperation op) {
  if (ferry_op_is(op, "fir.load"))
    return ferry_text_begins(
        ferry_type_of(arena, mlirOperationGetResult(op, 0)), "!fir.box<");
  return ferry_op_is_among(
      op, FERRY_NAMES("hlfir.declare", "hlfir.designate", "fir.box_addr"));
}

/* A variable of a construct's `private` clause. */
typedef struct {
  MlirOperation op;
  size_t index;
  MlirValue argument;
} Item;
typedef FERRY_LIST(Item) Items;

/* If so, adds the copies that constructs within make of it. */
static bool is_unchanged(Arena *arena, MlirValue variable, Items *inner) {
  Values names = {0};
  size_t before = inner->count;
  for (*FERRY_PUSH(arena, names) = variable; names.count;) {
    MlirValue name = names.items[--names.count];
    for (MlirOpOperand use = mlirValueGetFirstUse(name); use.ptr;
         use = mlirOpOperandGetNextUse(use)) {
      MlirOperation op = mlirOpOperandGetOwner(use);
      Directive user = ferry_directive(op);
      size_t index = 0;
      if (names_a_part(arena, op)) {
        for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
          *FERRY_PUSH(arena, names) = mlirOperationGetResult(op, i);
      } else if (ferry_clause_of_operand(&user,
                                         mlirOpOperandGetOperandNumber(use),
                                         &index) == CLAUSE_PRIVATE) {
        *FERRY_PUSH(arena, *inner) = (Item){
            op, index, ferry_clause_argument(&user, CLAUSE_PRIVATE, index)};
      } else if (!only_reads(use)) {
        inner->count = before;
        return false;
      }
    }
  }
  return true;
}

static bool copies_plain_array(Arena *arena, MlirOperation recipe) {
  const char *type =
      ferry_type_text(arena, ferry_type_attribute(recipe, "type"));
  return ferry_is_firstprivate(arena, recipe) &&
         strstr(type, "!fir.box<") == type && !strstr(type, "!fir.ptr<") &&
         !strstr(type, "!fir.type<");
}

static MlirAttribute shallow_recipe(const Site *site, MlirOperation deep) {
  const char *name = ferry_format(
      site->arena, "%s.shared", ferry_string_attribute(deep, "sym_name").data);
  MlirStringRef key = mlirStringRefCreateFromCString(name);
  if (!mlirSymbolTableLookup(site->symbols, key).ptr) {
    MlirOperation recipe =
        ferry_insert_statement("omp.private", 0, NULL, RECIPE_REGIONS, deep);
    ferry_set_attribute(recipe, "sym_name", ferry_new_string(deep, name));
    ferry_set_attribute(recipe, "type", ferry_attribute(deep, "type"));
    ferry_set_attribute(recipe, "data_sharing_type",
                        ferry_attribute(deep, "data_sharing_type"));
    MlirOperation end = ferry_add_block(recipe, RECIPE_COPY, "omp.yield");
    MlirType address = mlirValueGetType(
        mlirBlockGetArgument(ferry_entry_block(deep, RECIPE_COPY), 0));
    MlirValue original =
        ferry_add_argument(mlirOperationGetBlock(end), address);
    MlirValue copy = ferry_add_argument(mlirOperationGetBlock(end), address);
    ferry_insert_store(
        ferry_insert_load(original, ferry_type_attribute(deep, "type"), end),
        copy, end);
    mlirOperationSetOperands(end, 1, &copy);
    mlirSymbolTableInsert(site->symbols, recipe);
  }
  return mlirFlatSymbolRefAttrGet(mlirOperationGetContext(deep), key);
}

static void set_recipe(Arena *arena, Item item, MlirAttribute recipe) {
  MlirAttribute old = ferry_attribute(item.op, "private_syms");
  intptr_t count = mlirArrayAttrGetNumElements(old);
  MlirAttribute *recipes = FERRY_NEW(arena, MlirAttribute, (size_t)count);
  for (intptr_t i = 0; i < count; ++i)
    recipes[i] =
        (size_t)i == item.index ? recipe : mlirArrayAttrGetElement(old, i);
  ferry_set_attribute(
      item.op, "private_syms",
      mlirArrayAttrGet(mlirOperationGetContext(item.op), count, recipes));
}

void ferry_share_unchanged_copies(const Site *site) {
  Arena *arena = site->arena;
  Items items = {0};
  size_t first = ferry_target_maps(site->op).count;
  for (size_t i = 0; i < ferry_target_privates(site->op).count; ++i)
    if (ferry_op_is(ferry_defining_op(
                        ferry_operand(ferry_target_privates(site->op), i)),
                    "fir.alloca"))
      *FERRY_PUSH(arena, items) =
          (Item){site->op, i, ferry_map_argument(site->op, first + i)};
  for (size_t i = 0; i < items.count; ++i) {
    Item item = items.items[i];
    MlirOperation recipe = ferry_private_recipe(site, item.op, item.index);
    if (copies_plain_array(arena, recipe) && ferry_is_copied_on_host(recipe) &&
        is_unchanged(arena, item.argument, &items))
      set_recipe(arena, item, shallow_recipe(site, recipe));
  }
}
