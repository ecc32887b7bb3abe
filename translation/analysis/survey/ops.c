/* What an op other than a construct does with addresses. An op that is not
 * known here may write through its operands, and may keep them. */
#include "translation/analysis/survey/survey.h"

#include "translation/ir/directive.h"

#include "mlir-c/Dialect/LLVM.h"

typedef enum {
  ROLE_UNKNOWN,
  ROLE_NONE, /* neither touches storage nor passes an address on */
  ROLE_PASS, /* its result is made of its operands */
  ROLE_INSERT,
  ROLE_ALLOCA,
  ROLE_SYMBOL,
  ROLE_LOAD,
  ROLE_STORE,
  ROLE_COPY,
  ROLE_FILL,
  ROLE_ATOMIC,
  ROLE_TO_INTEGER,
  ROLE_CALL,
  ROLE_RETURN,
  ROLE_DIRECTIVE,
} Role;

/* By the start of the name; the first that matches counts. */
static const struct {
  const char *prefix;
  Role role;
} roles[] = {
    {"llvm.mlir.addressof", ROLE_SYMBOL},
    {"llvm.mlir.", ROLE_NONE},
    {"llvm.getelementptr", ROLE_PASS},
    {"llvm.insertvalue", ROLE_INSERT},
    {"llvm.extractvalue", ROLE_PASS},
    {"llvm.load", ROLE_LOAD},
    {"llvm.store", ROLE_STORE},
    {"llvm.alloca", ROLE_ALLOCA},
    {"omp.map.", ROLE_NONE},
    {"llvm.icmp", ROLE_NONE},
    {"llvm.select", ROLE_PASS},
    {"llvm.freeze", ROLE_PASS},
    {"llvm.bitcast", ROLE_PASS},
    {"llvm.addrspacecast", ROLE_PASS},
    {"llvm.ptrtoint", ROLE_TO_INTEGER},
    {"llvm.call_intrinsic", ROLE_UNKNOWN},
    {"llvm.call", ROLE_CALL},
    {"llvm.invoke", ROLE_CALL},
    {"func.call", ROLE_CALL},
    {"llvm.return", ROLE_RETURN},
    {"func.return", ROLE_RETURN},
    {"omp.yield", ROLE_RETURN},
    {"llvm.intr.memcpy", ROLE_COPY},
    {"llvm.intr.memmove", ROLE_COPY},
    {"llvm.intr.memset", ROLE_FILL},
    {"llvm.intr.lifetime", ROLE_NONE},
    {"llvm.intr.dbg", ROLE_NONE},
    {"llvm.intr.stack", ROLE_NONE},
    {"llvm.intr.prefetch", ROLE_NONE},
    {"omp.flush", ROLE_NONE},
    {"omp.atomic.capture", ROLE_NONE},
    {"omp.atomic.", ROLE_ATOMIC},
    {"llvm.atomicrmw", ROLE_ATOMIC},
    {"llvm.cmpxchg", ROLE_ATOMIC},
    {"omp.", ROLE_DIRECTIVE},
};

static Role role_of(MlirOperation op) {
  MlirStringRef name = ferry_op_name(op);
  for (size_t i = 0; i < sizeof roles / sizeof *roles; ++i)
    if (ferry_text_begins(name, roles[i].prefix))
      return roles[i].role;
  return ROLE_UNKNOWN;
}

static MlirValue operand(MlirOperation op, intptr_t index) {
  return mlirOperationGetOperand(op, index);
}

static Pool *merge_operands(Program *p, MlirOperation op, Pool *pool) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    pool = ferry_merge(pool, ferry_pool(p, operand(op, i)));
  return pool;
}

static void survey_branch(Program *p, MlirOperation op) {
  intptr_t at = mlirOperationGetNumOperands(op);
  for (intptr_t s = mlirOperationGetNumSuccessors(op); s-- > 0;) {
    MlirBlock block = mlirOperationGetSuccessor(op, s);
    for (intptr_t i = mlirBlockGetNumArguments(block); i-- > 0 && at;)
      ferry_merge(ferry_pool(p, mlirBlockGetArgument(block, i)),
                  ferry_pool(p, operand(op, --at)));
  }
}

/* A function whose address is taken can be called with anything. */
static Pool *symbol_pool(Walk *w, MlirOperation op) {
  MlirOperation symbol =
      ferry_find_symbol(&w->p->reader, ferry_attribute(op, "global_name"));
  if (ferry_op_is(symbol, "llvm.mlir.global")) {
    Pool *pool = ferry_global_pool(w->p, symbol);
    w->has_preset_pointer |=
        pool && ferry_has_attribute(w->function->op, "constant");
    return pool;
  }
  Function *function =
      ferry_op_is(symbol, "llvm.func") ? ferry_function(w->p, symbol, 0) : NULL;
  w->calls_outside |= !function;
  w->p->has_callbacks |= function != NULL;
  if (function)
    ferry_expose(w->p, function);
  return function ? NULL : w->p->outside;
}

static Event *add_access(Walk *w, EventKind kind, MlirOperation op,
                         MlirValue address, MlirType type) {
  Event *event = ferry_add_event(w, kind, op, address, 0);
  event->size = (int64_t)ferry_shape(&w->p->reader, type)->size;
  return event;
}

static void note_address(Walk *w, EventKind kind, MlirOperation op,
                         MlirValue value) {
  if (mlirTypeIsALLVMPointerType(mlirValueGetType(value)) &&
      ferry_pool(w->p, value))
    ferry_add_event(w, kind, op, value, 0);
}

/* A pointer variable that is read as an integer gives its target away. */
static Pool *survey_load(Walk *w, MlirOperation op) {
  Program *p = w->p;
  MlirValue address = operand(op, 0), result = mlirOperationGetResult(op, 0);
  Event *read =
      add_access(w, EVENT_READ, op, address, mlirValueGetType(result));
  ferry_table_set(p->arena, &p->loads, op.ptr, read);
  Pool *pointees = ferry_pointees(p, ferry_pool(p, address));
  const Shape *shape = ferry_variable_shape(&p->reader, address);
  if (shape->pointers && shape->size == p->reader.pointer_size &&
      !ferry_holds_addresses(result)) {
    ferry_add_event(w, EVENT_ESCAPE, op, address, 1);
    ferry_merge(p->outside, pointees);
  }
  if (!pointees && ferry_holds_addresses(result))
    *FERRY_PUSH(p->arena, w->preset) = pointees = FERRY_NEW(p->arena, Pool, 1);
  return pointees;
}

static void survey_store(Walk *w, MlirOperation op) {
  MlirValue value = operand(op, 0), address = operand(op, 1);
  add_access(w, EVENT_WRITE, op, address, mlirValueGetType(value));
  if (!ferry_pool(w->p, value))
    return;
  MlirValue root = ferry_trace_address(&w->p->reader, address).root;
  bool is_local = ferry_op_is(ferry_defining_op(root), "llvm.alloca");
  note_address(w, is_local ? EVENT_KEEP : EVENT_ESCAPE, op, value);
  ferry_merge(ferry_pointees(w->p, ferry_pool(w->p, address)),
              ferry_pool(w->p, value));
}

/* With `keeps`, the op may also hold on to the address itself. */
static void survey_opaque_use(Walk *w, MlirOperation op, MlirValue value,
                              bool is_operand, bool keeps) {
  Pool *pool = ferry_pool(w->p, value);
  ferry_merge(w->p->outside, keeps ? pool : ferry_pointees(w->p, pool));
  if (!pool || !is_operand)
    return;
  ferry_add_event(w, EVENT_WRITE, op, value, 0)->is_doubtful = true;
  ferry_add_event(w, EVENT_ESCAPE, op, value, 0);
  ferry_add_event(w, EVENT_ESCAPE, op, value, 1);
}

/* The arguments of an OpenMP region are private copies: they are not the
 * operands, but may hold the same pointers. Recipes say how they are made. */
static void survey_opaque(Walk *w, MlirOperation op, bool keeps) {
  Directive d = keeps ? (Directive){.op = op} : ferry_directive(op);
  size_t index = 0, copies = 0;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i) {
    ClauseKind clause = ferry_clause_of_operand(&d, (size_t)i, &index);
    MlirOperation recipe = {0};
    if (clause == CLAUSE_PRIVATE || clause == CLAUSE_REDUCTION)
      recipe = ferry_clause_recipe(&w->p->reader, &d, clause, index);
    MlirValue original = operand(op, i);
    if (!recipe.ptr || !ferry_type_attribute(recipe, "type").ptr) {
      survey_opaque_use(w, op, original, true, keeps);
      continue;
    }
    MlirValue copy = ferry_clause_argument(&d, clause, index);
    ++copies;
    if (clause == CLAUSE_REDUCTION && !ferry_reduces_by_reference(&d, index)) {
      add_access(w, EVENT_READ, op, original,
                 ferry_type_attribute(recipe, "type"));
      add_access(w, EVENT_WRITE, op, original,
                 ferry_type_attribute(recipe, "type"));
      ferry_merge_contents(w->p, original, copy);
      original.ptr = NULL;
    }
    ferry_survey_recipe(w, op, recipe, original, copy);
  }
  for (intptr_t r = 0; r < mlirOperationGetNumRegions(op); ++r) {
    MlirBlock entry = ferry_entry_block(op, r);
    intptr_t count = entry.ptr ? mlirBlockGetNumArguments(entry) : 0;
    for (intptr_t i = 0; i < count && (size_t)count != copies; ++i)
      survey_opaque_use(w, op, mlirBlockGetArgument(entry, i), false, keeps);
  }
}

/* An atomic op on a pointer is taken for an unknown one. */
static void survey_atomic(Walk *w, MlirOperation op) {
  bool reads = ferry_op_is(op, "omp.atomic.read");
  MlirType type =
      reads ? ferry_type_attribute(op, "element_type")
      : mlirOperationGetNumRegions(op)
          ? mlirValueGetType(mlirBlockGetArgument(ferry_entry_block(op, 0), 0))
          : mlirValueGetType(operand(op, 1));
  if (ferry_shape(&w->p->reader, type)->pointers) {
    survey_opaque(w, op, true);
    return;
  }
  if (!ferry_op_is(op, "omp.atomic.write"))
    add_access(w, EVENT_READ, op, operand(op, 0), type);
  add_access(w, EVENT_WRITE, op, operand(op, reads), type)->is_doubtful =
      ferry_op_is(op, "llvm.cmpxchg");
}

/* Flang tests an address for null as an integer. */
static bool is_only_compared(MlirValue value) {
  for (MlirOpOperand use = mlirValueGetFirstUse(value);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use))
    if (!ferry_op_is(mlirOpOperandGetOwner(use), "llvm.icmp"))
      return false;
  return true;
}

/* Gives the pool of the op's results. */
static Pool *survey_role(Walk *w, MlirOperation op, Role role) {
  Program *p = w->p;
  switch (role) {
  case ROLE_INSERT:
    note_address(w, EVENT_KEEP, op, operand(op, 1));
    return merge_operands(p, op, NULL);
  case ROLE_PASS:
    return merge_operands(p, op, NULL);
  case ROLE_ALLOCA:
    return ferry_new_storage(p);
  case ROLE_SYMBOL:
    return symbol_pool(w, op);
  case ROLE_LOAD:
    return survey_load(w, op);
  case ROLE_STORE:
    survey_store(w, op);
    return NULL;
  case ROLE_COPY:
    ferry_survey_copy(w, op);
    return NULL;
  case ROLE_FILL: {
    Event *write = ferry_add_event(w, EVENT_WRITE, op, operand(op, 0), 0);
    if (mlirOperationGetNumOperands(op) < 3 ||
        !ferry_constant_integer(operand(op, 2), &write->size) ||
        write->size < 0)
      write->size = 0;
    write->is_doubtful = !write->size;
    return NULL;
  }
  case ROLE_ATOMIC:
    survey_atomic(w, op);
    return p->outside;
  case ROLE_TO_INTEGER:
    if (is_only_compared(mlirOperationGetResult(op, 0)))
      return NULL;
    note_address(w, EVENT_ESCAPE, op, operand(op, 0));
    return merge_operands(p, op, p->outside);
  case ROLE_RETURN:
    return merge_operands(p, op,
                          mlirOperationGetParentOperation(op).ptr ==
                                  w->function->op.ptr
                              ? w->function->results
                              : p->outside);
  case ROLE_DIRECTIVE:
  case ROLE_UNKNOWN:
    survey_opaque(w, op, role == ROLE_UNKNOWN);
    return p->outside;
  default:
    return NULL;
  }
}

void ferry_survey_op(Walk *w, MlirOperation op) {
  Role role = role_of(op);
  bool branches = mlirOperationGetNumSuccessors(op) > 0;
  if (branches)
    survey_branch(w->p, op);
  if (role == ROLE_CALL) {
    ferry_survey_call(w, op);
  } else if (!branches) {
    Pool *pool = survey_role(w, op, role);
    for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
      ferry_define_pool(w->p, mlirOperationGetResult(op, i), pool);
  }
}
