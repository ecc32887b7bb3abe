/* A polymorphic variable holds the address of its type's description, and a
 * procedure pointer that of some code. Once mapped, both still hold the host's.
 * So each file lists the types and procedures whose addresses it may give away.
 *
 * On a device, a listed address is the value of a variable. On the host, it
 * becomes an offload entry with that variable's name, marked as indirect. From
 * those, libomptarget gives each image a table of pairs of addresses. The list
 * is made from the raw module, which is the same in all jobs. */
#include "translation/flang/repairs/kernels/kernels.h"

#include "runtime/addresses.h"

#include "mlir-c/BuiltinTypes.h"

#include <ctype.h>
#include <string.h>

typedef struct {
  const Site *site;
  MlirTypeID class;
  bool needs_types;
  FERRY_LIST(MlirOperation) procedures;
} Survey;

static void note_type(Survey *survey, MlirValue value) {
  survey->needs_types |= mlirTypeIDEqual(
      mlirTypeGetTypeID(mlirValueGetType(value)), survey->class);
}

/* The runtime copies the components of an array of records by the type in its
 * descriptor. The recipe of a firstprivate array has such an assignment. */
static bool copies_components(Arena *arena, MlirOperation op) {
  if (!ferry_op_is(op, "hlfir.assign") ||
      !(ferry_ancestor(op, "omp.target").ptr ||
        ferry_ancestor(op, "omp.private").ptr))
    return false;
  MlirStringRef type = ferry_type_of(arena, mlirOperationGetOperand(op, 0));
  return ferry_is_box(type) && ferry_has_allocatable_components(type);
}

/* A type's procedures are found through the type. */
static MlirWalkResult survey_op(MlirOperation op, void *data) {
  Survey *survey = data;
  if (ferry_op_is(op, "fir.global") && (strstr(ferry_symbol_name(op), ".v.") ||
                                        strstr(ferry_symbol_name(op), ".s.")))
    return MlirWalkResultSkip;
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
    note_type(survey, mlirOperationGetResult(op, i));
  survey->needs_types |= copies_components(survey->site->arena, op);
  MlirOperation function = ferry_addressed_function(survey->site->symbols, op);
  if (function.ptr)
    *FERRY_PUSH(survey->site->arena, survey->procedures) = function;
  return MlirWalkResultAdvance;
}

static void list(const Site *site, const char *prefix, MlirOperation symbol) {
  char *name =
      ferry_format(site->arena, "%s%s", prefix, ferry_symbol_name(symbol));
  for (char *at = name; *at; ++at)
    if (!isalnum((unsigned char)*at) && *at != '_')
      *at = 'X';
  if (mlirSymbolTableLookup(site->symbols, mlirStringRefCreateFromCString(name))
          .ptr)
    return;
  ferry_add_snippet(
      site->module, site->symbols,
      ferry_format(site->arena,
                   "fir.global weak @%s : !fir.ref<i8> {\n"
                   "  %%address = fir.address_of(@%s) : !fir.ref<i8>\n"
                   "  fir.has_value %%address : !fir.ref<i8>\n"
                   "}",
                   name,
                   ferry_attribute_text(site->arena,
                                        ferry_attribute(symbol, "sym_name"))));
}

static bool describes_users_type(MlirOperation op) {
  const char *name = ferry_symbol_name(op);
  return ferry_op_is(op, "fir.global") && strstr(name, "E.dt.") &&
         !strstr(name, "_QM__fortran_") && ferry_entry_block(op, 0).ptr;
}

void ferry_list_addresses(const Site *site) {
  MlirAttribute devices = ferry_attribute(site->module, "omp.target_triples");
  if (!ferry_is_device_module(site->module) &&
      !(devices.ptr && mlirArrayAttrGetNumElements(devices)))
    return;
  MlirType class = ferry_type_from_text(site->module, "!fir.class<none>");
  Survey survey = {.site = site, .class = mlirTypeGetTypeID(class)};
  mlirOperationWalk(site->module, survey_op, &survey, MlirWalkPreOrder);
  for (size_t i = 0; i < survey.procedures.count; ++i)
    list(site, FERRY_PROCEDURE_PREFIX, survey.procedures.items[i]);
  for (MlirOperation op = ferry_first_in_module(site->module);
       op.ptr && survey.needs_types; op = mlirOperationGetNextInBlock(op))
    if (describes_users_type(op))
      list(site, FERRY_TYPE_PREFIX, op);
}

void ferry_list_addresses_of(MlirOperation module) {
  Arena arena = {0};
  Site site = {.module = module,
               .symbols = mlirSymbolTableCreate(module),
               .arena = &arena};
  ferry_list_addresses(&site);
  mlirSymbolTableDestroy(site.symbols);
  ferry_free_arena(&arena);
}

bool ferry_lists_procedures(MlirOperation module) {
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    if (ferry_text_begins(ferry_string_attribute(op, "sym_name"),
                          FERRY_PROCEDURE_PREFIX))
      return true;
  return false;
}

/* The fields are the version, the kind "OpenMP", the flag "indirect", the
 * address, the name and the size. Of the files that list one address, the
 * linker keeps one's entry. */
static const char entry[] =
    "!entry = !llvm.struct<(i64, i16, i16, i32, ptr, ptr, i64, i64, ptr)>\n"
    "llvm.func %2$s()\n"
    "llvm.mlir.global private constant @%1$s.name(\"%1$s\\00\")\n"
    "llvm.comdat @%1$s.group { llvm.comdat_selector @%1$s.entry any }\n"
    "llvm.mlir.global weak hidden constant @%1$s.entry()\n"
    "    comdat(@%1$s.group::@%1$s.entry)\n"
    "    {section = \"llvm_offload_entries\", alignment = 8} : !entry {\n"
    "  %%one = llvm.mlir.constant(1 : i16) : i16\n"
    "  %%indirect = llvm.mlir.constant(8 : i32) : i32\n"
    "  %%address = llvm.mlir.addressof %2$s : !llvm.ptr\n"
    "  %%name = llvm.mlir.addressof @%1$s.name : !llvm.ptr\n"
    "  %%size = llvm.mlir.constant(8 : i64) : i64\n"
    "  %%0 = llvm.mlir.zero : !entry\n"
    "  %%1 = llvm.insertvalue %%one, %%0[1] : !entry\n"
    "  %%2 = llvm.insertvalue %%one, %%1[2] : !entry\n"
    "  %%3 = llvm.insertvalue %%indirect, %%2[3] : !entry\n"
    "  %%4 = llvm.insertvalue %%address, %%3[4] : !entry\n"
    "  %%5 = llvm.insertvalue %%name, %%4[5] : !entry\n"
    "  %%6 = llvm.insertvalue %%size, %%5[6] : !entry\n"
    "  llvm.return %%6 : !entry\n"
    "}";

/* Flang's passes have renamed what the variable points to. */
static MlirAttribute listed_symbol(MlirOperation op) {
  MlirStringRef name = ferry_string_attribute(op, "sym_name");
  if (!ferry_op_is(op, "llvm.mlir.global") || !ferry_entry_block(op, 0).ptr ||
      (!ferry_text_begins(name, FERRY_TYPE_PREFIX) &&
       !ferry_text_begins(name, FERRY_PROCEDURE_PREFIX)))
    return (MlirAttribute){0};
  return ferry_attribute(mlirBlockGetFirstOperation(ferry_entry_block(op, 0)),
                         "global_name");
}

void ferry_register_addresses(MlirOperation module) {
  MlirSymbolTable symbols = {0};
  MlirOperation next = ferry_first_in_module(module);
  for (MlirOperation op = next; op.ptr; op = next) {
    next = mlirOperationGetNextInBlock(op);
    MlirAttribute symbol = listed_symbol(op);
    if (!symbol.ptr)
      continue;
    if (!symbols.ptr)
      symbols = mlirSymbolTableCreate(module);
    Arena arena = {0};
    ferry_add_snippet(module, symbols,
                      ferry_format(&arena, entry, ferry_symbol_name(op),
                                   ferry_attribute_text(&arena, symbol)));
    ferry_free_arena(&arena);
    mlirSymbolTableErase(symbols, op);
  }
  if (symbols.ptr)
    mlirSymbolTableDestroy(symbols);
}
