/* Device code cannot tell whether a polymorphic variable or a procedure pointer
 * came from the host. So wherever it asks for a dynamic type, or calls through
 * a pointer, it first *adopts* the address: it looks up the device's own in the
 * table of addresses.c. A descriptor is adopted in a copy, so the variable
 * keeps the host's address for its way back.
 *
 * If the answer depends on what the device does not have, the program ends with
 * an error at the statement. Code that never gets there is not refused. */
#include "translation/flang/repairs/kernels/kernels.h"

#include "runtime/addresses.h"

#include "dialect-registration/shim/shim.h"
#include "translation/support/table.h"

#include "mlir-c/BuiltinTypes.h"

#include <string.h>

typedef struct {
  const Site *site;
  MlirType address; /* of anything */
  Table text_names; /* by the attribute of a text */
  FERRY_LIST(MlirOperation) ops;
} Adoption;

static const char unknown_type[] =
    "the device does not know this variable's dynamic type; give the module "
    "that defines the type a 'declare target' procedure with a CLASS argument";
static const char unknown_procedure[] =
    "the device does not have the target of this procedure pointer; mark it "
    "'declare target', and point to it in a file that has offload code";

static MlirValue finish(MlirOperationState *state, MlirType type,
                        MlirOperation place) {
  mlirOperationStateAddResults(state, 1, &type);
  return mlirOperationGetResult(ferry_insert_op(state, place), 0);
}

static MlirValue apply(const char *name, MlirValue value, MlirType type,
                       MlirOperation place) {
  return ferry_insert_plain(name, type, 1, &value, place);
}

static MlirValue integer(const Adoption *a, int value, MlirOperation place) {
  MlirType type = ferry_type_from_text(a->site->module, "i32");
  return ferry_insert_constant(mlirIntegerAttrGet(type, value), place);
}

/* The address of a C string; null for a null one. */
static MlirValue string(Adoption *a, const char *text, MlirOperation place) {
  Arena *arena = a->site->arena;
  MlirOperationState state =
      ferry_begin_op(text ? "fir.address_of" : "fir.zero_bits", place);
  if (!text)
    return finish(&state, a->address, place);
  size_t size = strlen(text) + 1;
  MlirAttribute key = mlirStringAttrGet(mlirOperationGetContext(place),
                                        mlirStringRefCreate(text, size));
  const char *name = ferry_table_get(&a->text_names, key.ptr);
  if (!name) {
    name = ferry_format(arena, "@__ferry_text_%zu", a->text_names.count);
    ferry_table_set(arena, &a->text_names, key.ptr, name);
    ferry_add_snippet(
        a->site->module, a->site->symbols,
        ferry_format(arena,
                     "!text = !fir.char<1,%1$zu>\n"
                     "fir.global internal %2$s constant : !text {\n"
                     "  %%text = fir.string_lit %3$s(%1$zu) : !text\n"
                     "  fir.has_value %%text : !text\n"
                     "}",
                     size, name, ferry_attribute_text(arena, key)));
  }
  ferry_add_parsed(&state, "symbol", name);
  return finish(&state, a->address, place);
}

/* Calls one of the functions of lookups.c, which all take these arguments. With
 * no `problem`, an address that is not listed stays as it is. */
static MlirValue look_up(Adoption *a, const char *function, MlirValue address,
                         int index, const char *problem, MlirOperation place) {
  const Site *site = a->site;
  if (!mlirSymbolTableLookup(site->symbols,
                             mlirStringRefCreateFromCString(function))
           .ptr)
    ferry_add_snippet(
        site->module, site->symbols,
        ferry_format(site->arena,
                     "!a = !fir.ref<i8>\n"
                     "func.func private @%s(!a, i32, !a, !a, i32) "
                     "-> !a attributes {fir.runtime}",
                     function));
  MlirLocation loc = ferry_shim_file_location(mlirOperationGetLocation(place));
  const char *file = "";
  int line = 0;
  if (!mlirLocationIsNull(loc)) {
    file = mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(loc)).data;
    line = mlirLocationFileLineColRangeGetStartLine(loc);
  }
  MlirValue arguments[5];
  arguments[0] = apply("fir.convert", address, a->address, place);
  arguments[1] = integer(a, index, place);
  arguments[2] = string(a, problem, place);
  arguments[3] = string(a, file, place);
  arguments[4] = integer(a, line, place);
  MlirOperationState state = ferry_begin_op("fir.call", place);
  ferry_add_parsed(&state, "callee",
                   ferry_format(site->arena, "@%s", function));
  mlirOperationStateAddOperands(&state, 5, arguments);
  return finish(&state, a->address, place);
}

/* Replaces a descriptor among an op's operands, and gives the device's type. */
static MlirValue adopt_type(Adoption *a, MlirOperation op, intptr_t operand,
                            const char *problem) {
  MlirValue box = mlirOperationGetOperand(op, operand);
  MlirType type = mlirValueGetType(box);
  Arena scratch = {0};
  MlirType reference = ferry_type_from_text(
      a->site->module,
      ferry_format(&scratch, "!fir.ref<%s>", ferry_type_text(&scratch, type)));
  ferry_free_arena(&scratch);
  MlirValue copy = ferry_insert_alloca(type, reference, op);
  ferry_insert_store(box, copy, op);
  MlirValue own = look_up(a, FERRY_ADOPT_TYPE, copy, 0, problem, op);
  mlirOperationSetOperand(op, operand, ferry_insert_load(copy, type, op));
  return own;
}

/* The place of a binding in the declared type's list, and so in every
 * extension's. Negative if flang will not find it either. */
static int binding_index(const Adoption *a, MlirOperation dispatch) {
  static const char record[] = "!fir.type<";
  Arena scratch = {0};
  const char *name =
      strstr(ferry_type_of(&scratch, mlirOperationGetOperand(dispatch, 0)).data,
             record);
  name = name ? name + strlen(record) : "";
  MlirOperation info = mlirSymbolTableLookup(
      a->site->symbols, mlirStringRefCreate(name, strcspn(name, "({>")));
  ferry_free_arena(&scratch);
  if (!info.ptr || !ferry_entry_block(info, 0).ptr)
    return -1;
  int index = 0;
  for (MlirOperation entry =
           mlirBlockGetFirstOperation(ferry_entry_block(info, 0));
       entry.ptr; entry = mlirOperationGetNextInBlock(entry), ++index)
    if (ferry_attribute(entry, "method").ptr ==
        ferry_attribute(dispatch, "method").ptr)
      return index;
  return -1;
}

static void adopt_in_dispatch(Adoption *a, MlirOperation op) {
  int index = binding_index(a, op);
  if (index < 0)
    return;
  const char *problem = ferry_format(
      a->site->arena,
      "the device does not have the procedure that this variable's type binds "
      "to '%s'; mark it 'declare target'",
      ferry_string_attribute(op, "method").data);
  MlirValue type = adopt_type(a, op, 0, unknown_type);
  look_up(a, FERRY_CHECK_BINDING, type, index, problem, op);
}

/* The types that the guards name are listed, so no other can match a TYPE
 * IS. */
static void adopt_in_selection(Adoption *a, MlirOperation op) {
  Arena scratch = {0};
  bool needs_parents =
      strstr(ferry_attribute_text(&scratch, ferry_attribute(op, "case_tags")),
             "#fir.class_is<");
  ferry_free_arena(&scratch);
  adopt_type(a, op, 0, needs_parents ? unknown_type : NULL);
}

/* Each argument has been converted to a descriptor of no type or rank. */
static void adopt_in_inquiry(Adoption *a, MlirOperation call) {
  const char *name =
      mlirSymbolRefAttrGetLeafReference(ferry_attribute(call, "callee")).data;
  bool needs_parents = strcmp(name, "_FortranAExtendsTypeOf") == 0;
  if (!needs_parents && strcmp(name, "_FortranASameTypeAs") != 0)
    return;
  for (intptr_t i = 0; i < 2; ++i) {
    MlirOperation conversion =
        ferry_defining_op(mlirOperationGetOperand(call, i));
    if (ferry_op_is(conversion, "fir.convert"))
      adopt_type(a, conversion, 0, needs_parents && !i ? unknown_type : NULL);
  }
}

typedef enum { COPIED, EXAMINED, CALLED } Use;

/* Passing it as a dummy procedure counts as a call. */
static Use use_of(MlirValue value) {
  Use most = COPIED;
  for (MlirOpOperand operand = mlirValueGetFirstUse(value);
       !mlirOpOperandIsNull(operand);
       operand = mlirOpOperandGetNextUse(operand)) {
    MlirOperation user = mlirOpOperandGetOwner(operand);
    Use use = COPIED;
    if (ferry_op_is(user, "fir.call") || ferry_op_is(user, "fir.dispatch"))
      use = CALLED;
    else if (ferry_op_is(user, "arith.cmpi") ||
             ferry_op_is(user, "func.return"))
      use = EXAMINED;
    else if (ferry_op_is(user, "fir.convert") ||
             ferry_op_is(user, "fir.box_addr") ||
             ferry_op_is(user, "fir.emboxproc") ||
             ferry_op_is(user, "fir.insert_value") ||
             ferry_op_is(user, "fir.extract_value"))
      use = use_of(mlirOperationGetResult(user, 0));
    most = use > most ? use : most;
  }
  return most;
}

/* A pointer that is only assigned to another keeps the host's address. */
static void adopt_procedure(Adoption *a, MlirOperation load) {
  MlirValue loaded = mlirOperationGetResult(load, 0);
  MlirType type = mlirValueGetType(loaded),
           code = ferry_type_from_text(a->site->module, "() -> ()"),
           any =
               ferry_type_from_text(a->site->module, "!fir.boxproc<() -> ()>");
  Use use = use_of(loaded);
  if (use == COPIED)
    return;
  MlirOperation place = mlirOperationGetNextInBlock(load);
  MlirValue first = apply("fir.convert", loaded, any, place);
  MlirValue value = apply("fir.box_addr", first, code, place);
  value = look_up(a, FERRY_ADOPT_PROCEDURE, value, 0,
                  use == CALLED ? unknown_procedure : NULL, place);
  value = apply("fir.convert", value, code, place);
  value = apply("fir.emboxproc", value, any, place);
  value = apply("fir.convert", value, type, place);
  mlirValueReplaceAllUsesOfWith(loaded, value);
  mlirOperationSetOperand(ferry_defining_op(first), 0, loaded);
}

static MlirWalkResult collect(MlirOperation op, void *data) {
  Adoption *a = data;
  if (ferry_op_is(op, "fir.dispatch") || ferry_op_is(op, "fir.select_type") ||
      ferry_op_is(op, "fir.load") ||
      (ferry_op_is(op, "fir.call") && ferry_has_attribute(op, "callee")))
    *FERRY_PUSH(a->site->arena, a->ops) = op;
  return MlirWalkResultAdvance;
}

void ferry_adopt_host_addresses(const Site *site) {
  if (!ferry_is_device_module(site->module))
    return;
  Adoption a = {.site = site};
  a.address = ferry_type_from_text(site->module, "!fir.ref<i8>");
  MlirTypeID procedure = mlirTypeGetTypeID(
      ferry_type_from_text(site->module, "!fir.boxproc<() -> ()>"));
  mlirOperationWalk(site->module, collect, &a, MlirWalkPreOrder);
  for (size_t i = 0; i < a.ops.count; ++i) {
    MlirOperation op = a.ops.items[i];
    if (ferry_op_is(op, "fir.dispatch"))
      adopt_in_dispatch(&a, op);
    else if (ferry_op_is(op, "fir.select_type"))
      adopt_in_selection(&a, op);
    else if (ferry_op_is(op, "fir.call"))
      adopt_in_inquiry(&a, op);
    else if (mlirTypeIDEqual(procedure, mlirTypeGetTypeID(mlirValueGetType(
                                            mlirOperationGetResult(op, 0)))))
      adopt_procedure(&a, op);
  }
}
