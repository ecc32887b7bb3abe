/* Line tables for a module that brings no debug information. An op's location
 * reaches the object file once the function around it has a debug scope. Each
 * kernel becomes a function too, and so needs a scope of its own, which
 * upstream's pass for this would not give it. */

#include "dialect-registration/shim/shim.h"
#include "translation/derive/derive.h"
#include "translation/derive/steps.h"

#include <stdlib.h>
#include <unistd.h>

/* DWARF's and LLVM's numbers, which the C API does not name. */
enum { LANGUAGE_C = 2, CONVENTION_NORMAL = 1, IS_DEFINITION = 8 };

typedef struct {
  MlirContext context;
  MlirLLVMDIEmissionKind emission;
  MlirAttribute directory;
  MlirAttribute unit; /* Made for the first function. */
} Tables;

typedef struct {
  Tables *tables;
  MlirAttribute name;
  MlirAttribute subprogram, file;
  MlirLocation start; /* For ops that have no line of their own. */
} Scope;

static MlirAttribute new_identity(MlirContext context) {
  return mlirDisctinctAttrCreate(mlirUnitAttrGet(context));
}

static MlirAttribute file_of(const Tables *tables, MlirLocation position) {
  MlirStringRef path =
      mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(position));
  return mlirLLVMDIFileAttrGet(tables->context,
                               mlirStringAttrGet(tables->context, path),
                               tables->directory);
}

static void set_scope(MlirOperation op, MlirLocation loc, MlirAttribute scope) {
  mlirOperationSetLocation(
      op, mlirLocationFusedGet(mlirOperationGetContext(op), 1, &loc, scope));
}

static MlirAttribute compile_unit(Tables *tables, MlirAttribute file) {
  MlirContext context = tables->context;
  if (!tables->unit.ptr)
    tables->unit = mlirLLVMDICompileUnitAttrGet(
        context, new_identity(context), LANGUAGE_C, file,
        mlirStringAttrGet(context, mlirStringRefCreateFromCString("Ferry")),
        false, tables->emission, MlirLLVMDINameTableKindDefault,
        mlirStringAttrGet(context, mlirStringRefCreateFromCString("")));
  return tables->unit;
}

static MlirWalkResult locate_op(MlirOperation op, void *data);

/* `op` is a function or a kernel, which starts at `position`. */
static void open_scope(Tables *tables, MlirOperation op, MlirAttribute name,
                       MlirLocation position) {
  MlirContext context = tables->context;
  Scope scope = {tables, name, {0}, file_of(tables, position), position};
  unsigned line = (unsigned)mlirLocationFileLineColRangeGetStartLine(position);
  MlirAttribute none = mlirAttributeGetNull();
  scope.subprogram = mlirLLVMDISubprogramAttrGet(
      context, new_identity(context), false, new_identity(context),
      compile_unit(tables, scope.file), scope.file, name, name, scope.file,
      line, line, IS_DEFINITION,
      mlirLLVMDISubroutineTypeAttrGet(context, CONVENTION_NORMAL, 0, &none), 0,
      &none, 0, &none);
  set_scope(op, position, scope.subprogram);
  for (MlirBlock block = ferry_entry_block(op, 0); block.ptr;
       block = mlirBlockGetNextInRegion(block))
    for (MlirOperation inner = mlirBlockGetFirstOperation(block); inner.ptr;
         inner = mlirOperationGetNextInBlock(inner))
      mlirOperationWalk(inner, locate_op, &scope, MlirWalkPreOrder);
}

static MlirWalkResult locate_op(MlirOperation op, void *data) {
  const Scope *scope = data;
  MlirLocation loc = mlirOperationGetLocation(op);
  MlirLocation position = ferry_shim_file_location(loc);
  if (!position.ptr)
    position = scope->start;
  if (ferry_op_is(op, "omp.target")) {
    Arena arena = {0};
    MlirStringRef function = mlirStringAttrGetValue(scope->name);
    MlirAttribute name =
        ferry_new_string(op, ferry_format(&arena, "%.*s.target",
                                          (int)function.length, function.data));
    ferry_free_arena(&arena);
    open_scope(scope->tables, op, name, position);
    return MlirWalkResultSkip;
  }
  /* A map's location may carry the variable's name. */
  if (ferry_op_is(op, "omp.map.info"))
    return MlirWalkResultAdvance;
  MlirAttribute file = file_of(scope->tables, position);
  if (mlirAttributeEqual(file, scope->file))
    mlirOperationSetLocation(op, position);
  else
    set_scope(op, position,
              mlirLLVMDILexicalBlockFileAttrGet(scope->tables->context,
                                                scope->subprogram, file, 0));
  return MlirWalkResultAdvance;
}

static bool has_scope(MlirLocation loc) {
  return mlirLocationIsAFused(loc) && mlirLocationFusedGetMetadata(loc).ptr;
}

static void add_scopes(MlirOperation module, MlirLLVMDIEmissionKind emission) {
  char *directory = getcwd(NULL, 0);
  Tables tables = {
      .context = mlirOperationGetContext(module),
      .emission = emission,
      .directory = ferry_new_string(module, directory ? directory : "."),
  };
  free(directory);
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op)) {
    MlirLocation loc = mlirOperationGetLocation(op);
    MlirLocation position = ferry_shim_file_location(loc);
    if (!position.ptr)
      position = ferry_shim_file_location(mlirOperationGetLocation(module));
    if (ferry_op_is(op, "llvm.func") && ferry_entry_block(op, 0).ptr &&
        !has_scope(loc) && position.ptr)
      open_scope(&tables, op, ferry_attribute(op, "sym_name"), position);
  }
}

void ferry_add_line_tables(MlirOperation module) {
  add_scopes(module, MlirLLVMDIEmissionKindFull);
}

void ferry_track_positions(MlirOperation module) {
  add_scopes(module, MlirLLVMDIEmissionKindNone);
}
