/* Carries references from values to their uses. Each kind of op has a verb that
 * says what a use in it does; a use in any other op is an escape. */
#include "translation/analysis/parts.h"

#include "mlir-c/Dialect/LLVM.h"

struct Visit {
  MlirValue value;
  Reference reference;
  Visit *same_value, *next_pending;
};

void ferry_flow_into(Flow *flow, MlirValue value, Reference reference) {
  if (!reference.usage)
    return;
  Visit *first = ferry_table_get(&flow->visits, value.ptr);
  size_t count = 0;
  for (const Visit *visit = first; visit; visit = visit->same_value, ++count) {
    Reference seen = visit->reference;
    if (seen.usage != reference.usage || seen.is_copy != reference.is_copy)
      continue;
    if (seen.low <= reference.low && reference.high <= seen.high)
      return;
    /* It comes round a loop that steps it, for all that is known. */
    reference = ferry_shift(reference, reference.low < seen.low ? INT64_MIN : 0,
                            reference.high > seen.high ? INT64_MAX : 0);
    reference.low = seen.low < reference.low ? seen.low : reference.low;
    reference.high = seen.high > reference.high ? seen.high : reference.high;
    break;
  }
  if (count >= MAX_REFERENCES) {
    ferry_note_escape(reference);
    return;
  }
  Visit *visit = FERRY_NEW(&flow->scratch, Visit, 1);
  *visit = (Visit){value, reference, first, flow->pending};
  flow->pending = visit;
  ferry_table_set(&flow->scratch, &flow->visits, value.ptr, visit);
}

static void use_harmlessly(Use use) { (void)use; }

static void use_in_cast(Use use) {
  MlirValue result = mlirOperationGetResult(use.op, 0);
  if (mlirTypeIsALLVMPointerType(mlirValueGetType(result)))
    ferry_flow_into(use.flow, result, use.reference);
  else
    ferry_note_escape(use.reference);
}

static void use_in_select(Use use) {
  use.reference.is_sure = false;
  ferry_flow_into(use.flow, mlirOperationGetResult(use.op, 0), use.reference);
}

/* Flang tests an address for null as an integer. */
static void use_as_integer(Use use) {
  for (MlirOpOperand user =
           mlirValueGetFirstUse(mlirOperationGetResult(use.op, 0));
       !mlirOpOperandIsNull(user); user = mlirOpOperandGetNextUse(user))
    if (!ferry_op_is(mlirOpOperandGetOwner(user), "llvm.icmp"))
      ferry_note_escape(use.reference);
}

/* A branch's operands are its condition, if any, and then the arguments of each
 * successor in turn. */
static void use_in_branch(Use use) {
  intptr_t index = use.operand - (mlirOperationGetNumSuccessors(use.op) - 1);
  MlirBlock block = mlirOperationGetSuccessor(use.op, 0);
  if (index >= mlirBlockGetNumArguments(block)) {
    index -= mlirBlockGetNumArguments(block);
    block = mlirOperationGetSuccessor(use.op, 1);
  }
  use.reference.is_sure = false;
  ferry_flow_into(use.flow, mlirBlockGetArgument(block, index), use.reference);
}

static void use_in_map(Use use) {
  if (use.reference.is_copy || ferry_ancestor(use.op, "omp.target").ptr)
    ferry_note_escape(use.reference);
  else
    *FERRY_PUSH(use.flow->arena, use.reference.usage->mentions) = use.op;
}

typedef struct {
  const char *op;
  void (*follow)(Use);
} Verb;

static const Verb verbs[] = {
    {"llvm.getelementptr", ferry_use_in_offset},
    {"llvm.load", ferry_use_in_load},
    {"llvm.store", ferry_use_in_store},
    {"llvm.extractvalue", ferry_use_in_extract},
    {"llvm.insertvalue", ferry_use_in_insert},
    {"llvm.intr.memcpy", ferry_use_in_copy},
    {"llvm.intr.memmove", ferry_use_in_copy},
    {"llvm.intr.memset", ferry_use_in_fill},
    {"llvm.atomicrmw", ferry_use_in_update},
    {"llvm.cmpxchg", ferry_use_in_update},
    {"omp.atomic.update", ferry_use_in_update},
    {"omp.atomic.write", ferry_use_in_fill},
    {"omp.atomic.read", ferry_use_in_atomic_read},
    {"llvm.call", ferry_use_in_call},
    {"llvm.addrspacecast", use_in_cast},
    {"llvm.bitcast", use_in_cast},
    {"llvm.freeze", use_in_select},
    {"llvm.select", use_in_select},
    {"llvm.ptrtoint", use_as_integer},
    {"llvm.br", use_in_branch},
    {"llvm.cond_br", use_in_branch},
    {"omp.map.info", use_in_map},
    {"llvm.icmp", use_harmlessly},
    {"llvm.intr.dbg.declare", use_harmlessly},
    {"llvm.intr.dbg.value", use_harmlessly},
    {"llvm.intr.lifetime.start", use_harmlessly},
    {"llvm.intr.lifetime.end", use_harmlessly},
    {"llvm.intr.prefetch", use_harmlessly},
    {"omp.flush", use_harmlessly},
    {NULL, ferry_use_in_clause},
};

static const Verb *find_verb(Analysis *analysis, MlirOperation op) {
  const void *name = mlirOperationGetName(op).ptr;
  const Verb *verb = ferry_table_get(&analysis->verbs, name);
  if (verb)
    return verb;
  for (verb = verbs; verb->op && !ferry_op_is(op, verb->op);)
    ++verb;
  ferry_table_set(&analysis->reader->arena, &analysis->verbs, name, verb);
  return verb;
}

void ferry_finish_flow(Flow *flow) {
  while (flow->pending) {
    const Visit *visit = flow->pending;
    flow->pending = visit->next_pending;
    for (MlirOpOperand user = mlirValueGetFirstUse(visit->value);
         !mlirOpOperandIsNull(user); user = mlirOpOperandGetNextUse(user)) {
      MlirOperation op = mlirOpOperandGetOwner(user);
      find_verb(flow->analysis, op)
          ->follow((Use){flow, op, mlirOpOperandGetOperandNumber(user),
                         visit->reference});
    }
  }
  ferry_free_arena(&flow->scratch);
}

/* While a value is being analysed, its summary says that it escapes, which is
 * what a recursive call gets. */
const Usage *ferry_analyze_address(Analysis *analysis, MlirValue address) {
  Usage *usage = ferry_table_get(&analysis->summaries, address.ptr);
  if (usage)
    return usage;
  Flow flow = {.analysis = analysis, .arena = &analysis->reader->arena};
  Usage *unknown = ferry_new_usage(&flow);
  ferry_note_escape((Reference){.usage = unknown});
  ferry_table_set(flow.arena, &analysis->summaries, address.ptr, unknown);
  if (analysis->depth == MAX_CALL_DEPTH)
    return unknown;

  usage = ferry_new_usage(&flow);
  bool is_address = mlirTypeIsALLVMPointerType(mlirValueGetType(address));
  ferry_flow_into(
      &flow, address,
      (Reference){.usage = usage, .is_copy = !is_address, .is_sure = true});
  ++analysis->depth;
  ferry_finish_flow(&flow);
  --analysis->depth;
  ferry_table_set(flow.arena, &analysis->summaries, address.ptr, usage);
  return usage;
}
