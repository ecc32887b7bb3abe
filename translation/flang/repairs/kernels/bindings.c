/* For a device, flang erases each function that is not declare target, and all
 * that names it. A function of another file never counts as declare target. So
 * a type loses entries from its list of bindings, which makes a call find none
 * or the wrong one, and each file has other holes in the type's table.
 *
 * The tables are therefore out of the module while flang's first pipeline runs.
 * A function that is gone afterwards is declared as weak: its address is that
 * of another file's definition, or else null. This holds for a file with no
 * offload code too, because the linker may choose any file's copy of a
 * table. */
#include "translation/flang/repairs/kernels/kernels.h"

#include "translation/support/table.h"

typedef struct {
  Bindings *bindings;
  MlirSymbolTable symbols;
  Table is_declared;
  bool has_function;
} Search;

static MlirOperation weak_declaration(MlirOperation function) {
  MlirOperationState state = ferry_begin_op("func.func", function);
  for (intptr_t i = 0; i < mlirOperationGetNumAttributes(function); ++i) {
    MlirNamedAttribute named = mlirOperationGetAttribute(function, i);
    mlirOperationStateAddAttributes(&state, 1, &named);
  }
  MlirRegion body = mlirRegionCreate();
  mlirOperationStateAddOwnedRegions(&state, 1, &body);
  MlirOperation declaration = mlirOperationCreate(&state);
  ferry_remove_attribute(declaration, "omp.declare_target");
  ferry_remove_attribute(declaration, "fir.host_symbol");
  ferry_set_parsed(declaration, "sym_visibility", "\"private\"");
  ferry_set_parsed(declaration, "llvm.linkage", "#llvm.linkage<extern_weak>");
  return declaration;
}

static MlirWalkResult find_function(MlirOperation op, void *data) {
  Search *search = data;
  Arena *arena = &search->bindings->arena;
  MlirOperation function = ferry_addressed_function(search->symbols, op);
  search->has_function |= function.ptr || ferry_op_is(op, "fir.dt_entry");
  if (function.ptr && !ferry_table_get(&search->is_declared, function.ptr)) {
    ferry_table_set(arena, &search->is_declared, function.ptr, function.ptr);
    *FERRY_PUSH(arena, search->bindings->declarations) =
        weak_declaration(function);
  }
  return MlirWalkResultAdvance;
}

/* The passes look up the user's own variables, which are not constant. */
static bool is_table(MlirOperation op) {
  MlirStringRef name = ferry_string_attribute(op, "sym_name");
  return ferry_op_is(op, "fir.type_info") ||
         (ferry_op_is(op, "fir.global") &&
          (ferry_text_begins(name, "__ferry_") ||
           ferry_has_attribute(op, "constant")));
}

Bindings ferry_take_out_bindings(MlirOperation module) {
  Bindings bindings = {.module = module};
  if (!ferry_is_device_module(module))
    return bindings;
  Search search = {.bindings = &bindings,
                   .symbols = mlirSymbolTableCreate(module)};
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op)) {
    search.has_function = false;
    if (is_table(op))
      mlirOperationWalk(op, find_function, &search, MlirWalkPreOrder);
    if (search.has_function)
      *FERRY_PUSH(&bindings.arena, bindings.tables) = op;
  }
  mlirSymbolTableDestroy(search.symbols);
  for (size_t i = 0; i < bindings.tables.count; ++i)
    mlirOperationRemoveFromParent(bindings.tables.items[i]);
  return bindings;
}

void ferry_put_back_bindings(Bindings *bindings) {
  if (!bindings->tables.count)
    return;
  MlirSymbolTable symbols = mlirSymbolTableCreate(bindings->module);
  for (size_t i = 0; i < bindings->tables.count; ++i)
    mlirSymbolTableInsert(symbols, bindings->tables.items[i]);
  for (size_t i = 0; i < bindings->declarations.count; ++i) {
    MlirOperation declaration = bindings->declarations.items[i];
    if (mlirSymbolTableLookup(symbols,
                              ferry_string_attribute(declaration, "sym_name"))
            .ptr)
      mlirOperationDestroy(declaration);
    else
      mlirSymbolTableInsert(symbols, declaration);
  }
  mlirSymbolTableDestroy(symbols);
  ferry_free_arena(&bindings->arena);
}
