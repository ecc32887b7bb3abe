/* A device module holds more than the device runs: routines that only the host
 * calls, and tables that point to them. None of it may make the link fail, so
 * every function that no kernel can reach is removed, even if a variable still
 * points to it. Variables stay, because the host finds them by name.
 *
 * A kernel may get any listed type or procedure from the host. It reaches their
 * code only if it makes a type-bound call, or uses a procedure pointer. */

#include "runtime/addresses.h"
#include "tools/link/link.h"

#include "llvm-c/Comdat.h"

#include <string.h>

typedef struct {
  Program *program;
  Table reached;
  Values pending;
  bool skips_bindings;
  Values skipped;
} Search;

static void reach(Search *search, LLVMValueRef value) {
  if (!value || !LLVMIsAConstant(value) ||
      ferry_table_get(&search->reached, value))
    return;
  ferry_table_set(&search->program->arena, &search->reached, value, value);
  *FERRY_PUSH(&search->program->arena, search->pending) = value;
}

static void reach_operands(Search *search, LLVMValueRef user) {
  for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++)
    reach(search, LLVMGetOperand(user, (unsigned)i));
}

static bool is_table_of_bindings(LLVMValueRef value) {
  if (!LLVMIsAGlobalVariable(value))
    return false;
  LLVMTypeRef type = LLVMGlobalGetValueType(value);
  return LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
         ferry_is_type_info(LLVMGetElementType(type), "binding");
}

static void follow(Search *search) {
  while (search->pending.count) {
    LLVMValueRef value = search->pending.items[--search->pending.count];
    if (search->skips_bindings && is_table_of_bindings(value))
      *FERRY_PUSH(&search->program->arena, search->skipped) = value;
    else
      reach_operands(search, value);
    if (!LLVMIsAFunction(value))
      continue;
    Values body = ferry_instructions(&search->program->arena, value);
    for (size_t i = 0; i < body.count; i++)
      reach_operands(search, body.items[i]);
  }
}

static bool is_listing(LLVMValueRef global, const char *prefix) {
  return LLVMIsAGlobalVariable(global) &&
         ferry_starts_with(ferry_name(global), prefix);
}

static void reach_listed(Search *search, Values globals, const char *prefix) {
  for (size_t i = 0; i < globals.count; i++)
    if (is_listing(globals.items[i], prefix))
      reach(search, globals.items[i]);
}

static bool has_reached(const Search *search, const char *name) {
  LLVMValueRef function = ferry_find(search->program->module, name);
  return function && ferry_table_get(&search->reached, function);
}

/* A bound procedure may use a procedure pointer, and the other way round. */
static void follow_addresses(Search *search, Values globals) {
  for (int round = 0; round < 2; round++) {
    if (has_reached(search, FERRY_CHECK_BINDING)) {
      search->skips_bindings = false;
      for (size_t i = 0; i < search->skipped.count; i++)
        reach_operands(search, search->skipped.items[i]);
      follow(search);
    }
    if (has_reached(search, FERRY_ADOPT_PROCEDURE)) {
      reach_listed(search, globals, FERRY_PROCEDURE_PREFIX);
      follow(search);
    }
  }
}

bool ferry_serves_back_end(LLVMValueRef global) {
  return IS_ONE_OF(ferry_name(global), "__truncsfbf2", "__truncdfbf2");
}

/* Kernels, the variables through which clang's code finds a function that it
 * calls indirectly, and LLVM's lists of constructors and of things to keep.  */
static bool is_root(LLVMValueRef global) {
  const char *name = ferry_name(global);
  return ferry_is_kernel(global) || ferry_serves_back_end(global) ||
         (LLVMIsAGlobalVariable(global) &&
          (ferry_starts_with(name, "__omp_offloading_") ||
           ferry_starts_with(name, "llvm.")));
}

/* Makes it a definition that the optimiser may inline, change and drop. */
static void hide(LLVMValueRef global) {
  LLVMSetVisibility(global, LLVMDefaultVisibility);
  LLVMSetLinkage(global, LLVMInternalLinkage);
  if (!LLVMIsAGlobalAlias(global))
    LLVMSetComdat(global, NULL);
}

static void export(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  if (linkage == LLVMLinkOnceAnyLinkage || linkage == LLVMLinkOnceODRLinkage)
    LLVMSetLinkage(global, LLVMWeakODRLinkage);
}

static bool is_for_host(LLVMValueRef global) {
  return is_root(global) ||
         (LLVMIsAGlobalVariable(global) &&
          LLVMGetVisibility(global) != LLVMHiddenVisibility &&
          LLVMGetPointerAddressSpace(LLVMTypeOf(global)) != SPACE_SHARED);
}

/* It was linked only because some code uses it, and the host looks it up. */
static bool is_rpc_client(LLVMValueRef global) {
  return strcmp(ferry_name(global), "__llvm_rpc_client") == 0;
}

void ferry_prune(Program *program) {
  Search search = {.program = program};
  Table shared = {0}; /* with machine code */
  for (size_t i = 0; i < program->needed_by_objects.count; i++) {
    LLVMValueRef global =
        ferry_find(program->module, program->needed_by_objects.words[i]);
    if (global)
      ferry_table_set(&program->arena, &shared, global, global);
    reach(&search, global);
  }
  Values globals = ferry_globals(program, program->module);
  for (size_t i = 0; i < globals.count; i++)
    if (is_root(globals.items[i]) || LLVMIsAGlobalAlias(globals.items[i]))
      reach(&search, globals.items[i]);
  reach_listed(&search, globals, FERRY_TYPE_PREFIX);
  /* Stock flang's code lists no types, and calls their procedures unchecked.
   * The optimiser inlines the functions that tell, so only the first search
   * can. */
  for (size_t i = 0; i < globals.count && !program->is_pruned; i++)
    search.skips_bindings |= is_listing(globals.items[i], FERRY_TYPE_PREFIX);
  if (program->is_pruned)
    reach_listed(&search, globals, FERRY_PROCEDURE_PREFIX);
  program->is_pruned = true;
  follow(&search);
  follow_addresses(&search, globals);

  for (size_t i = 0; i < globals.count; i++) {
    LLVMValueRef global = globals.items[i];
    bool is_defined = !LLVMIsDeclaration(global);
    if (!ferry_table_get(&search.reached, global) &&
        (LLVMIsAFunction(global) || !is_defined))
      ferry_drop(global);
    else if (is_defined &&
             (ferry_table_get(&shared, global) || is_rpc_client(global)))
      export(global);
    else if (is_defined && !is_for_host(global))
      hide(global);
  }
}
