/* If one internal procedure uses a variable of its host, flang gives them all
 * one more argument, a tuple of addresses. A region that calls one takes the
 * tuple from outside itself, which no target may.
 *
 * A procedure that only unpacks the tuple stops doing so, and gets a null one.
 * One that uses a variable in it is refused. */
#include "translation/flang/flang.h"
#include "translation/flang/repairs/kernels/kernels.h"
#include "translation/support/table.h"

typedef struct {
  const Site *site;
  Table seen;                       /* ops, and the tuples of procedures */
  FERRY_LIST(MlirOperation) unused; /* each after all that use its results */
  const char *variable;             /* that is used, once one is found */
} Search;

static bool only_unpacks(MlirOperation op) {
  static const char *const names[] = {
      "hlfir.declare",   "fir.coordinate_of", "fir.load",
      "fir.convert",     "fir.box_addr",      "fir.box_dims",
      "fir.box_elesize", "fir.unboxchar",     "fir.shape",
      "fir.shape_shift", "fir.shift",         "fir.is_present",
      "fir.emboxchar",   "fir.rebox",         NULL};
  return ferry_op_is_among(op, names) || ferry_op_begins(op, "arith.");
}

/* The tuple of the procedure that an op calls; else a null value. */
static MlirValue tuple_of_callee(const Site *site, MlirOperation op) {
  MlirAttribute name = ferry_attribute(op, "callee");
  if (!ferry_op_is(op, "fir.call") || !name.ptr)
    return (MlirValue){0};
  MlirOperation callee = ferry_named_op(site->symbols, name);
  MlirBlock entry = callee.ptr ? ferry_entry_block(callee, 0) : (MlirBlock){0};
  intptr_t count = entry.ptr ? mlirBlockGetNumArguments(entry) : 0;
  MlirValue last =
      count ? mlirBlockGetArgument(entry, count - 1) : (MlirValue){0};
  return last.ptr && ferry_text_begins(ferry_type_of(site->arena, last),
                                       "!fir.ref<tuple<")
             ? last
             : (MlirValue){0};
}

static bool is_new(Search *search, const void *key) {
  bool is_seen = ferry_table_get(&search->seen, key);
  ferry_table_set(search->site->arena, &search->seen, key, search);
  return !is_seen;
}

static bool is_unused(Search *search, MlirValue value, const char *variable) {
  for (MlirOpOperand use = mlirValueGetFirstUse(value);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation op = mlirOpOperandGetOwner(use);
    MlirValue tuple = tuple_of_callee(search->site, op);
    if (tuple.ptr && mlirValueIsABlockArgument(value)) {
      if (is_new(search, tuple.ptr) && !is_unused(search, tuple, NULL))
        return false;
      continue;
    }
    if (!only_unpacks(op)) {
      search->variable = variable;
      return false;
    }
    if (!is_new(search, op.ptr))
      continue;
    const char *name = ferry_string_attribute(op, "uniq_name").data;
    for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
      if (!is_unused(search, mlirOperationGetResult(op, i),
                     variable ? variable : name))
        return false;
    *FERRY_PUSH(search->site->arena, search->unused) = op;
  }
  return true;
}

static MlirWalkResult visit(MlirOperation call, void *data) {
  const Site *site = data;
  MlirValue tuple = tuple_of_callee(site, call);
  if (!tuple.ptr)
    return MlirWalkResultAdvance;
  Search search = {.site = site};
  is_new(&search, tuple.ptr);
  if (!is_unused(&search, tuple, NULL)) {
    *site->failed = true;
    ferry_error(
        mlirOperationGetLocation(call),
        "a target region calls the internal procedure '%s', which uses %s of "
        "its host; pass that as an argument",
        ferry_source_name(
            ferry_string_attribute(ferry_argument_owner(tuple), "sym_name")
                .data),
        search.variable ? ferry_format(site->arena, "the variable '%s'",
                                       ferry_source_name(search.variable))
                        : "a variable");
    return MlirWalkResultInterrupt;
  }
  for (size_t i = 0; i < search.unused.count; ++i)
    mlirOperationDestroy(search.unused.items[i]);
  MlirValue null = ferry_insert_plain("fir.zero_bits", mlirValueGetType(tuple),
                                      0, NULL, call);
  mlirOperationSetOperand(call, mlirOperationGetNumOperands(call) - 1, null);
  return MlirWalkResultAdvance;
}

void ferry_call_internal_procedures(const Site *site) {
  mlirOperationWalk(site->op, visit, (void *)site, MlirWalkPreOrder);
}
