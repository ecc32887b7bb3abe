/* A device module holds more than the device runs: routines that only the host
 * calls, and tables that point to them. None of it may make the link fail, so
 * every function that no kernel can reach is removed, even if a variable still
 * points to it. Variables stay, because the host finds them by name. */

#include "tools/link/link.h"

#include "llvm-c/Comdat.h"

#include <string.h>

typedef struct {
  Program *program;
  Table reached;
  Values pending;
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

static void follow(Search *search) {
  while (search->pending.count) {
    LLVMValueRef value = search->pending.items[--search->pending.count];
    reach_operands(search, value);
    if (!LLVMIsAFunction(value))
      continue;
    Values body = ferry_instructions(&search->program->arena, value);
    for (size_t i = 0; i < body.count; i++)
      reach_operands(search, body.items[i]);
  }
}

/* Kernels, the variables through which clang's code finds a function that it
 * calls indirectly, and LLVM's lists of constructors and of things to keep. */
static bool is_root(LLVMValueRef global) {
  const char *name = ferry_name(global);
  return ferry_is_kernel(global) ||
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
  enum { SHARED_MEMORY = 3 };
  return is_root(global) ||
         (LLVMIsAGlobalVariable(global) &&
          LLVMGetVisibility(global) != LLVMHiddenVisibility &&
          LLVMGetPointerAddressSpace(LLVMTypeOf(global)) != SHARED_MEMORY);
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
  follow(&search);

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
