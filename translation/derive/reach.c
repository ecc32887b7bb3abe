/* What of a module a device needs. The roots are the kernels and whatever is
 * declare target; from there, every symbol that an op names is followed, be it
 * called, addressed or used as a recipe.
 *
 * A symbol is needed at one of two levels. Device code needs its definition.
 * The host code around a kernel is never compiled for the device, but has to
 * remain valid MLIR, so it needs a declaration. */

#include "translation/derive/steps.h"
#include "translation/read/read.h"
#include "translation/support/table.h"

#include <string.h>

typedef enum { UNUSED, NAMED, ON_DEVICE } Need;
typedef enum { UNMARKED, HOST_ONLY, DECLARE_TARGET } Mark;

typedef struct {
  MlirOperation op;
  Need need;
  Mark mark;
  bool holds_kernel;
  bool refused;
} Symbol;

typedef struct {
  Arena arena;
  Reader reader;
  Table by_op;
  FERRY_LIST(Symbol *) all, pending;
  bool ok;
} Reach;

/* One walk over ops, all of whose symbols are needed at one level. */
typedef struct {
  Reach *reach;
  Need need;
} Walk;

static Mark read_mark(Reader *reader, MlirOperation op) {
  if (!ferry_has_attribute(op, "omp.declare_target"))
    return UNMARKED;
  return ferry_read_declare_target(reader, op) & DECLARED_HOST ? HOST_ONLY
                                                               : DECLARE_TARGET;
}

/* The type of a function or variable; null for any other symbol. */
static MlirType symbol_type(MlirOperation op) {
  static const char *const names[] = {"function_type", "global_type",
                                      "alias_type", "i_func_type"};
  MlirType type = {0};
  for (size_t i = 0; !type.ptr && i < sizeof names / sizeof *names; i++)
    type = ferry_type_attribute(op, names[i]);
  return type;
}

static bool has_body(MlirOperation function) {
  return ferry_entry_block(function, 0).ptr != NULL;
}

static void require(Reach *reach, Symbol *symbol, Need need) {
  if (symbol->need >= need)
    return;
  symbol->need = need;
  *FERRY_PUSH(&reach->arena, reach->pending) = symbol;
}

static bool check_device_use(const Symbol *symbol, MlirOperation user) {
  MlirStringRef name = ferry_string_attribute(symbol->op, "sym_name");
  if (symbol->mark == HOST_ONLY)
    return ferry_error(mlirOperationGetLocation(user),
                       "device code uses '%.*s', which is declare target with "
                       "device_type(host); make that 'any'",
                       (int)name.length, name.data);
  /* A copy of a constant is as good as the original. */
  if (symbol->mark == UNMARKED && ferry_op_is(symbol->op, "llvm.mlir.global") &&
      !ferry_has_attribute(symbol->op, "constant"))
    return ferry_error(mlirOperationGetLocation(user),
                       "device code uses the host's variable '%.*s'; mark it "
                       "omp.declare_target or constant, or map it and use the "
                       "target's block argument",
                       (int)name.length, name.data);
  return true;
}

static void follow(Walk walk, MlirOperation user, MlirAttribute attribute) {
  if (!attribute.ptr)
    return;
  if (mlirAttributeIsAArray(attribute))
    for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(attribute); i++)
      follow(walk, user, mlirArrayAttrGetElement(attribute, i));
  if (!mlirAttributeIsASymbolRef(attribute))
    return;
  Reach *reach = walk.reach;
  MlirOperation op = ferry_find_symbol(&reach->reader, attribute);
  Symbol *symbol = op.ptr ? ferry_table_get(&reach->by_op, op.ptr) : NULL;
  if (!symbol || symbol->refused)
    return;
  if (walk.need == ON_DEVICE && !check_device_use(symbol, user)) {
    symbol->refused = true;
    reach->ok = false;
    return;
  }
  require(reach, symbol, walk.need);
}

static MlirWalkResult follow_op(MlirOperation op, void *data) {
  const Walk *walk = data;
  intptr_t count = mlirOperationGetNumAttributes(op);
  for (intptr_t i = 0; i < count; i++)
    follow(*walk, op, mlirOperationGetAttribute(op, i).attribute);
  return MlirWalkResultAdvance;
}

/* Of a kernel's clauses, only its privatisers run on the device. */
static void follow_kernel(Reach *reach, MlirOperation target) {
  Walk walk = {reach, ON_DEVICE};
  follow(walk, target, ferry_attribute(target, "private_syms"));
  for (MlirBlock block = ferry_entry_block(target, 0); block.ptr;
       block = mlirBlockGetNextInRegion(block))
    for (MlirOperation op = mlirBlockGetFirstOperation(block); op.ptr;
         op = mlirOperationGetNextInBlock(op))
      mlirOperationWalk(op, follow_op, &walk, MlirWalkPreOrder);
}

typedef struct {
  Reach *reach;
  Symbol *holder;
} KernelSearch;

static MlirWalkResult find_kernel(MlirOperation op, void *data) {
  const KernelSearch *search = data;
  if (!ferry_op_is(op, "omp.target"))
    return MlirWalkResultAdvance;
  search->holder->holds_kernel = true;
  require(search->reach, search->holder, NAMED);
  follow_kernel(search->reach, op);
  return MlirWalkResultSkip;
}

static bool keeps_definition(const Symbol *symbol) {
  return symbol->need == ON_DEVICE || symbol->holds_kernel ||
         !symbol_type(symbol->op).ptr;
}

static void find_needs(Reach *reach, MlirOperation module) {
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op)) {
    Symbol *symbol = FERRY_NEW(&reach->arena, Symbol, 1);
    *symbol = (Symbol){.op = op, .mark = read_mark(&reach->reader, op)};
    ferry_table_set(&reach->arena, &reach->by_op, op.ptr, symbol);
    *FERRY_PUSH(&reach->arena, reach->all) = symbol;
  }
  for (size_t i = 0; i < reach->all.count; i++) {
    Symbol *symbol = reach->all.items[i];
    if (symbol->mark == DECLARE_TARGET ||
        ferry_op_is(symbol->op, "llvm.module_flags"))
      require(reach, symbol, ON_DEVICE);
    mlirOperationWalk(symbol->op, find_kernel, &(KernelSearch){reach, symbol},
                      MlirWalkPreOrder);
  }
  for (size_t i = 0; i < reach->pending.count; i++) {
    const Symbol *symbol = reach->pending.items[i];
    if (keeps_definition(symbol))
      mlirOperationWalk(symbol->op, follow_op, &(Walk){reach, symbol->need},
                        MlirWalkPreOrder);
  }
}

static void copy_attribute(MlirOperation to, MlirOperation from,
                           const char *name) {
  if (ferry_has_attribute(from, name))
    ferry_set_attribute(to, name, ferry_attribute(from, name));
}

static void declare(Arena *arena, MlirOperation definition) {
  MlirType type = symbol_type(definition);
  bool is_function =
      ferry_op_is(definition, "llvm.func") ||
      (!ferry_op_is(definition, "llvm.mlir.global") &&
       strncmp(ferry_type_text(arena, type), "!llvm.func<", 11) == 0);
  /* A declaration cannot have the definition's debug scope. */
  MlirOperationState state = mlirOperationStateGet(
      mlirStringRefCreateFromCString(is_function ? "llvm.func"
                                                 : "llvm.mlir.global"),
      mlirLocationUnknownGet(mlirOperationGetContext(definition)));
  MlirRegion body = mlirRegionCreate();
  mlirOperationStateAddOwnedRegions(&state, 1, &body);
  MlirOperation op = mlirOperationCreate(&state);
  ferry_set_attribute(op, is_function ? "function_type" : "global_type",
                      mlirTypeAttrGet(type));
  ferry_set_attribute(op, "linkage",
                      mlirLLVMLinkageAttrGet(mlirOperationGetContext(op),
                                             MlirLLVMLinkageExternal));
  copy_attribute(op, definition, "sym_name");
  copy_attribute(op, definition, "CConv");
  if (!is_function) {
    copy_attribute(op, definition, "addr_space");
    copy_attribute(op, definition, "thread_local_");
    /* The mark decides whether a map of the variable is a kernel parameter. */
    copy_attribute(op, definition, "omp.declare_target");
  }
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(definition),
                                      definition, op);
}

/* Translation goes by the marks: it compiles a function's OpenMP constructs
 * only if the function is for the device, and drops it if it is the host's. */
static void mark_function(const Symbol *symbol) {
  if (symbol->mark != UNMARKED || !ferry_op_is(symbol->op, "llvm.func") ||
      !has_body(symbol->op))
    return;
  ferry_set_parsed(
      symbol->op, "omp.declare_target",
      symbol->need == ON_DEVICE
          ? "#omp.declaretarget<device_type = (any), capture_clause = (to)>"
          : "#omp.declaretarget<device_type = (host), capture_clause = (to)>");
}

bool ferry_keep_device_code(MlirOperation module) {
  Reach reach = {.ok = true};
  ferry_open_reader(&reach.reader, module);
  find_needs(&reach, module);
  ferry_close_reader(&reach.reader);
  for (size_t i = 0; reach.ok && i < reach.all.count; i++) {
    const Symbol *symbol = reach.all.items[i];
    if (symbol->need != UNUSED && keeps_definition(symbol)) {
      mark_function(symbol);
      continue;
    }
    if (symbol->need != UNUSED)
      declare(&reach.arena, symbol->op);
    mlirOperationDestroy(symbol->op);
  }
  ferry_free_arena(&reach.arena);
  return reach.ok;
}
