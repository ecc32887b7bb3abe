/* A clause ignores an optional argument that is absent. Flang makes the private
 * copy in any case, so its recipe reads from a null address, and `present` is
 * true of the copy.
 *
 * For a scalar, the recipe is kept from reading, and the copy is absent if the
 * original is. An array, a record or a variable of `reduction` is used at too
 * many places for that, so it gets a warning, unless the construct lies within
 * a test of its presence. */
#include "translation/flang/repairs/sharing/sharing.h"
#include "translation/ir/directive.h"
#include "translation/support/table.h"

typedef struct {
  const Site *site;
  Table reported; /* the names of variables */
} Search;

static bool is_known_present(MlirOperation op, MlirOperation variable) {
  for (MlirOperation branch = ferry_ancestor(op, "fir.if"); branch.ptr;
       branch = ferry_ancestor(branch, "fir.if")) {
    MlirOperation test = ferry_defining_op(mlirOperationGetOperand(branch, 0));
    MlirOperation tested =
        ferry_op_is(test, "fir.is_present")
            ? ferry_defining_op(mlirOperationGetOperand(test, 0))
            : (MlirOperation){0};
    if (ferry_op_is(tested, "hlfir.declare") &&
        ferry_attribute(tested, "uniq_name").ptr ==
            ferry_attribute(variable, "uniq_name").ptr)
      return true;
  }
  return false;
}

/* Without an original, the copy is assigned to itself. */
static void guard_recipe(MlirOperation recipe) {
  MlirBlock block = ferry_entry_block(recipe, RECIPE_COPY);
  MlirOperation load =
      block.ptr ? mlirBlockGetFirstOperation(block) : (MlirOperation){0};
  if (!ferry_op_is(load, "fir.load"))
    return;
  MlirValue original = mlirBlockGetArgument(block, 0);
  mlirOperationSetOperand(
      load, 0,
      ferry_select_if_present(original, original,
                              mlirBlockGetArgument(block, 1), load));
}

/* Null if the region cannot see it: a target does not map a private scalar. */
static MlirValue original_in_region(Operands privates, size_t index) {
  if (!ferry_op_is(privates.op, "omp.target"))
    return ferry_operand(privates, index);
  int64_t position = ferry_private_map(privates.op, index);
  return position < 0 ? (MlirValue){0}
                      : ferry_map_argument(privates.op, (size_t)position);
}

static void guard_copy(MlirOperation variable, MlirValue original) {
  MlirValue copy = mlirOperationGetOperand(variable, 0);
  MlirValue null = ferry_insert_plain("fir.zero_bits", mlirValueGetType(copy),
                                      0, NULL, variable);
  mlirOperationSetOperand(
      variable, 0, ferry_select_if_present(original, copy, null, variable));
}

static void warn(Search *search, MlirOperation op, MlirOperation variable) {
  const Site *site = search->site;
  MlirAttribute name = ferry_attribute(variable, "uniq_name");
  if (!site->warns || ferry_table_get(&search->reported, name.ptr) ||
      is_known_present(op, variable))
    return;
  ferry_table_set(site->arena, &search->reported, name.ptr, op.ptr);
  ferry_warning(mlirOperationGetLocation(op),
                "flang makes a private copy of the optional argument '%s' even "
                "if it is absent, which may crash; name a local variable in "
                "the clause",
                ferry_declared_name(variable));
}

static void guard(Search *search, Operands privates, size_t index,
                  MlirValue copy) {
  const Site *site = search->site;
  MlirOperation variable = ferry_declaration_of(copy);
  if (!ferry_declares(site->arena, variable, "optional"))
    return;
  MlirOperation recipe = ferry_private_recipe(site, privates.op, index);
  MlirValue original = original_in_region(privates, index);
  if (!original.ptr ||
      !ferry_is_scalar(site->arena, ferry_type_attribute(recipe, "type"))) {
    warn(search, privates.op, variable);
    return;
  }
  guard_recipe(recipe);
  guard_copy(variable, original);
}

static MlirWalkResult visit(MlirOperation op, void *data) {
  Search *search = data;
  Operands reductions = ferry_reductions(op);
  for (size_t i = 0; i < reductions.count; ++i) {
    MlirOperation variable =
        ferry_declaration_of(ferry_reduction_argument(reductions, i));
    if (ferry_declares(search->site->arena, variable, "optional"))
      warn(search, op, variable);
  }
  if (ferry_op_is(op, "omp.target")) {
    Operands privates = ferry_target_privates(op);
    size_t first = ferry_target_maps(op).count;
    for (size_t i = 0; i < privates.count; ++i)
      guard(search, privates, i, ferry_map_argument(op, first + i));
  } else if (ferry_has_attribute(op, "private_syms") &&
             ferry_directive_kind(op) != DIRECTIVE_NONE) {
    Directive directive = ferry_directive(op);
    Operands privates = directive.clauses[CLAUSE_PRIVATE];
    for (size_t i = 0; i < privates.count; ++i)
      guard(search, privates, i,
            ferry_clause_argument(&directive, CLAUSE_PRIVATE, i));
  }
  return MlirWalkResultAdvance;
}

void ferry_guard_optional_copies(const Site *site) {
  Search search = {.site = site};
  ferry_walk_device_code(site, visit, &search);
}
