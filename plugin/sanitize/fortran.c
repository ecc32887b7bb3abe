/* Flang's runtime is not instrumented, so a call of it is checked for all that
 * it will do with the arrays that it is given. */
#include "plugin/sanitize/instrumenter.h"

#include "translation/flang/entry_points.h"

#include <string.h>

enum { STANDARD_OUTPUT = 6 };

static void check_array(Instrumenter *in, int action, LLVMValueRef descriptor) {
  ferry_emit_check(in, action | SITE_DESCRIBED, descriptor, NULL, NULL);
}

/* The other pointers are a source file's name, or an absent mask. */
static unsigned find_inputs(LLVMValueRef call, LLVMValueRef *inputs,
                            unsigned room) {
  unsigned count = 0;
  bool has_result = LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind;
  for (unsigned i = !has_result; i < LLVMGetNumArgOperands(call); ++i) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    LLVMValueRef base = ferry_base_of(argument);
    if (count < room && ferry_is_address(argument) &&
        (!LLVMIsAConstant(base) || ferry_is_descriptor_variable(base)))
      inputs[count++] = argument;
  }
  return count;
}

static void check_inputs(Instrumenter *in, LLVMValueRef call, EntryKind kind) {
  enum { MOST = 4 };
  LLVMValueRef inputs[MOST];
  unsigned count = find_inputs(call, inputs, MOST);
  unsigned mask = kind == ENTRY_REDUCES ? 1 : kind == ENTRY_SEARCHES ? 2 : MOST;
  int action = kind == ENTRY_REARRANGES ? SITE_COPIES : SITE_READS;
  /* The check of the first reads its mask, which must have passed by then. */
  for (unsigned i = count; i-- > 0;)
    ferry_emit_check(in, action | SITE_DESCRIBED, inputs[i], NULL,
                     !i && mask < count ? inputs[mask] : NULL);
}

static void check_input(Instrumenter *in, LLVMValueRef call, int flags,
                        LLVMValueRef address, LLVMValueRef size) {
  if (in->is_device)
    return;
  ferry_emit_check(in, SITE_MAY_WRITE | flags, address, size, NULL);
  ferry_work_at(in, call, true);
  ferry_emit_check(in, SITE_HAS_WRITTEN | flags, address, size, NULL);
}

static LLVMValueRef call_entry(Instrumenter *in, const char *name,
                               LLVMTypeRef type, LLVMValueRef *arguments) {
  LLVMValueRef entry = LLVMGetNamedFunction(in->module, name);
  return LLVMBuildCall2(in->builder, type,
                        entry ? entry : LLVMAddFunction(in->module, name, type),
                        arguments, LLVMCountParamTypes(type), "");
}

/* A report ends the program at once, which would lose the lines that wait in
 * the runtime's buffer. */
static void flush_after(Instrumenter *in, LLVMValueRef end) {
  LLVMValueRef begin = LLVMIsACallInst(LLVMGetOperand(end, 0));
  if (in->is_device || !begin ||
      !ferry_begins_with_any(ferry_name_of(LLVMGetCalledValue(begin)),
                             "_FortranAioBeginExternalListOutput "
                             "_FortranAioBeginExternalFormattedOutput "))
    return;
  /* Both end with the unit, the source file and the line. */
  LLVMValueRef arguments[3];
  LLVMTypeRef types[3];
  for (unsigned i = 0; i < 3; ++i) {
    arguments[i] = LLVMGetOperand(begin, LLVMGetNumArgOperands(begin) - 3 + i);
    types[i] = LLVMTypeOf(arguments[i]);
  }
  if (!LLVMIsAConstantInt(arguments[0]) ||
      LLVMConstIntGetZExtValue(arguments[0]) != STANDARD_OUTPUT)
    return;
  ferry_work_at(in, end, true);
  LLVMValueRef flush =
      call_entry(in, "_FortranAioBeginFlush",
                 LLVMFunctionType(in->ptr, types, 3, false), arguments);
  call_entry(in, "_FortranAioEndIoStatement", LLVMGetCalledFunctionType(end),
             &flush);
}

static void instrument_other(Instrumenter *in, LLVMValueRef call,
                             const char *name) {
  const char *entry = name + strlen(FERRY_ENTRY_PREFIX);
  if (strcmp(entry, "ioEndIoStatement") == 0)
    flush_after(in, call);
  else if (strcmp(entry, "Initialize") == 0)
    check_input(in, call, SITE_DESCRIBED, LLVMGetOperand(call, 0), NULL);
  else if (ferry_begins_with_any(entry, "ioBeginInternalListOutput "
                                        "ioBeginInternalFormattedOutput "))
    ferry_check_bytes(in, SITE_WRITES, LLVMGetOperand(call, 0),
                      LLVMGetOperand(call, 1));
  else if (strstr(entry, "Deallocate") ||
           ferry_begins_with_any(entry, "Destroy MoveAlloc Free "))
    ferry_announce_frees(in, call);
  else if (strstr(entry, "AllocateSource"))
    check_array(in, SITE_COPIES, LLVMGetOperand(call, 1));
  else if (ferry_begins_with_any(entry, "ioInput ioBeginInternal Initialize "))
    ferry_expose_arguments(in, call, name);
}

/* inquire(iolength=) passes its items as if it were output. */
static bool only_measures(LLVMValueRef statement) {
  return LLVMIsACallInst(statement) &&
         strcmp(ferry_name_of(LLVMGetCalledValue(statement)),
                "_FortranAioBeginInquireIoLength") == 0;
}

void ferry_instrument_entry(Instrumenter *in, LLVMValueRef call,
                            const char *name) {
  LLVMValueRef arguments[4] = {0};
  for (unsigned i = 0; i < 4 && i < LLVMGetNumArgOperands(call); ++i)
    arguments[i] = LLVMGetOperand(call, i);
  EntryKind kind = ferry_entry_kind(name + strlen(FERRY_ENTRY_PREFIX));
  ferry_work_at(in, call, false);
  switch (kind) {
  case ENTRY_INQUIRES:
    break;
  case ENTRY_WRITES_TEXT:
    ferry_check_bytes(in, SITE_READS, arguments[1], arguments[2]);
    break;
  case ENTRY_READS_TEXT:
    check_input(in, call, 0, arguments[1], arguments[2]);
    break;
  case ENTRY_COMPARES_TEXT:
    ferry_check_bytes(in, SITE_READS, arguments[0], arguments[2]);
    ferry_check_bytes(in, SITE_READS, arguments[1], arguments[3]);
    break;
  case ENTRY_OUTPUTS:
    if (!only_measures(arguments[0]))
      check_array(in, SITE_READS, arguments[1]);
    break;
  case ENTRY_INPUTS:
    check_input(in, call, SITE_DESCRIBED, arguments[1], NULL);
    /* If it has succeeded, it has written even the values that are as
     * before. */
    if (!in->is_device)
      check_array(in, SITE_WRITES,
                  LLVMBuildSelect(in->builder, call, arguments[1],
                                  LLVMConstNull(in->ptr), ""));
    break;
  case ENTRY_COPIES_OUT:
    check_input(in, call, SITE_DESCRIBED, arguments[0], NULL);
    break;
  case ENTRY_ASSIGNS:
    check_array(in, SITE_READS, arguments[1]);
    check_array(in, SITE_WRITES, arguments[0]);
    ferry_announce_frees(in, call);
    break;
  case ENTRY_REDUCES:
  case ENTRY_SEARCHES:
  case ENTRY_COMBINES:
  case ENTRY_REARRANGES:
    check_inputs(in, call, kind);
    break;
  case ENTRY_FILLS:
    check_array(in, SITE_WRITES, arguments[0]);
    break;
  case ENTRY_COPIES_IN:
    ferry_work_at(in, call, true);
    if (!in->is_device)
      ferry_emit_check(in, SITE_COPIED_IN | SITE_DESCRIBED, arguments[0], NULL,
                       arguments[1]);
    break;
  case ENTRY_OTHER:
    instrument_other(in, call, name);
    break;
  }
}
