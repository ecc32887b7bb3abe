/* A `local` record has its default values in every iteration. Flang makes it
 * private, and so gives them once to each thread. They are kept aside, and each
 * iteration starts from them. */
#include "translation/flang/repairs/concurrent/concurrent.h"
#include "translation/ir/directive.h"

static void insert_copy(MlirValue from, MlirValue to, MlirOperation place) {
  ferry_insert_statement("fir.copy", FERRY_VALUES(from, to), 0, place);
}

/* A copy that owns memory, which its recipe frees, cannot be overwritten. */
static bool is_plain_with_defaults(Arena *arena, MlirOperation recipe,
                                   MlirValue copy) {
  return ferry_text_begins(ferry_type_of(arena, copy), "!fir.ref<!fir.type<") &&
         ferry_entry_block(recipe, RECIPE_INIT).ptr &&
         !ferry_entry_block(recipe, RECIPE_DEALLOC).ptr;
}

void ferry_reset_concurrent_locals(const Site *site) {
  MlirOperation loop = ferry_concurrent_loop(site->op);
  if (!loop.ptr)
    return;
  MlirOperation threads = ferry_ancestor(loop, "omp.parallel");
  Directive directive = ferry_directive(threads);
  for (size_t i = 0; i < directive.clauses[CLAUSE_PRIVATE].count; ++i) {
    MlirOperation recipe = ferry_private_recipe(site, threads, i);
    MlirValue copy = ferry_clause_argument(&directive, CLAUSE_PRIVATE, i);
    if (!is_plain_with_defaults(site->arena, recipe, copy))
      continue;
    MlirOperation start =
        mlirBlockGetFirstOperation(ferry_entry_block(threads, 0));
    MlirValue defaults = ferry_insert_alloca(
        ferry_type_attribute(recipe, "type"), mlirValueGetType(copy), start);
    insert_copy(copy, defaults, start);
    insert_copy(defaults, copy,
                mlirBlockGetFirstOperation(ferry_entry_block(loop, 0)));
  }
}
