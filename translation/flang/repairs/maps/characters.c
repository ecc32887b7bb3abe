/* For OpenMP a scalar is of any intrinsic type but character, so a character
 * variable with no clause is mapped `tofrom`. Flang takes it for a scalar, and
 * passes it by copy, or `to` if it is long.
 *
 * Only one that the region may change is mapped anew. Any other may be a dummy
 * for a literal in read-only memory, where a copy back would be a crash. */
#include "translation/flang/entry_points.h"
#include "translation/flang/repairs/maps/maps.h"

#include <string.h>

/* Whether an op's results name the storage of its operand, or part of it. */
static bool passes_on(MlirOperation op) {
  static const char *const names[] = {
      "hlfir.declare", "hlfir.designate", "fir.convert",  "fir.embox",
      "fir.emboxchar", "fir.unboxchar",   "fir.box_addr", NULL};
  return ferry_op_is_among(op, names);
}

/* Other entry points may give back a message, a date or the like. */
static bool calls_a_reader(MlirOperation op) {
  MlirAttribute callee = ferry_attribute(op, "callee");
  if (!ferry_op_is(op, "fir.call") || !callee.ptr)
    return false;
  MlirStringRef name = mlirSymbolRefAttrGetLeafReference(callee);
  if (!ferry_text_begins(name, FERRY_ENTRY_PREFIX))
    return false;
  const char *entry = name.data + strlen(FERRY_ENTRY_PREFIX);
  EntryKind kind = ferry_entry_kind(entry);
  return kind == ENTRY_SEARCHES || kind == ENTRY_REARRANGES ||
         ferry_begins_with_any(
             entry, "ioOutput Character Index Scan Verify LenTrim Stop Pause ");
}

static bool only_reads(MlirOpOperand use) {
  static const char *const readers[] = {"fir.load",
                                        "fir.select_case",
                                        "fir.is_present",
                                        "hlfir.as_expr",
                                        "hlfir.char_trim",
                                        "hlfir.cmpchar",
                                        "hlfir.concat",
                                        "hlfir.index",
                                        "hlfir.set_length",
                                        "hlfir.char_extremum",
                                        NULL};
  MlirOperation op = mlirOpOperandGetOwner(use);
  if (ferry_op_is(op, "hlfir.assign"))
    return mlirOpOperandGetOperandNumber(use) == 0;
  /* An omp op makes a private copy; `lastprivate` has its own assignment. */
  return ferry_op_is_among(op, readers) || calls_a_reader(op) ||
         ferry_op_begins(op, "omp.");
}

static bool may_change(Arena *arena, MlirValue variable) {
  FERRY_LIST(MlirValue) names = {0};
  *FERRY_PUSH(arena, names) = variable;
  while (names.count) {
    MlirValue name = names.items[--names.count];
    for (MlirOpOperand use = mlirValueGetFirstUse(name);
         !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
      MlirOperation op = mlirOpOperandGetOwner(use);
      if (ferry_declares(arena, op, "intent_in") || only_reads(use))
        continue;
      if (!passes_on(op))
        return true;
      if (mlirOpOperandGetOperandNumber(use) != 0)
        continue;
      /* The second result of fir.unboxchar is the length. */
      *FERRY_PUSH(arena, names) = mlirOperationGetResult(op, 0);
      if (ferry_op_is(op, "hlfir.declare"))
        *FERRY_PUSH(arena, names) = mlirOperationGetResult(op, 1);
    }
  }
  return false;
}

static bool is_taken_for_scalar(Arena *arena, MlirOperation map) {
  MlirStringRef type = ferry_type_of(arena, mlirOperationGetOperand(map, 0));
  return ferry_text_begins(type, "!fir.ref<!fir.char<") &&
         ferry_map_says(arena, map, "implicit") &&
         !ferry_map_says(arena, map, "from") &&
         !ferry_map_says(arena, map, "storage") &&
         !ferry_map_says(arena, map, "present");
}

void ferry_map_characters(const Site *site) {
  Arena *arena = site->arena;
  MlirBlock body = ferry_entry_block(site->op, 0);
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(body); ++i) {
    MlirValue variable = mlirBlockGetArgument(body, i);
    MlirOperation map = ferry_map_of_argument(variable);
    if (map.ptr && is_taken_for_scalar(arena, map) &&
        may_change(arena, variable))
      ferry_set_map_type(map, "to|from|implicit");
  }
}
