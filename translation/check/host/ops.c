/* What a host op other than a construct does with addresses. An op that is not
 * known here may write through its operands, and may keep them. */
#include "translation/check/host/host.h"

#include <string.h>

typedef enum {
  ROLE_UNKNOWN,
  ROLE_NONE, /* neither touches storage nor passes an address on */
  ROLE_PASS, /* its result is made of its operands */
  ROLE_ALLOCA,
  ROLE_SYMBOL,
  ROLE_LOAD,
  ROLE_STORE,
  ROLE_COPY,
  ROLE_UPDATE, /* writes through its operands, and may read what they hold */
  ROLE_TO_INTEGER,
  ROLE_CALL,
  ROLE_RETURN,
} Role;

/* By the start of the name; the first that matches counts. */
static const struct {
  const char *prefix;
  Role role;
} roles[] = {
    {"llvm.mlir.addressof", ROLE_SYMBOL},
    {"llvm.mlir.", ROLE_NONE},
    {"llvm.getelementptr", ROLE_PASS},
    {"llvm.insertvalue", ROLE_PASS},
    {"llvm.extractvalue", ROLE_PASS},
    {"llvm.load", ROLE_LOAD},
    {"llvm.store", ROLE_STORE},
    {"llvm.alloca", ROLE_ALLOCA},
    {"omp.map.", ROLE_NONE},
    {"llvm.icmp", ROLE_NONE},
    {"llvm.select", ROLE_PASS},
    {"llvm.bitcast", ROLE_PASS},
    {"llvm.addrspacecast", ROLE_PASS},
    {"llvm.ptrtoint", ROLE_TO_INTEGER},
    {"llvm.call_intrinsic", ROLE_UNKNOWN},
    {"llvm.call", ROLE_CALL},
    {"llvm.invoke", ROLE_CALL},
    {"func.call", ROLE_CALL},
    {"llvm.return", ROLE_RETURN},
    {"func.return", ROLE_RETURN},
    {"llvm.intr.memcpy", ROLE_COPY},
    {"llvm.intr.memmove", ROLE_COPY},
    {"llvm.intr.memset", ROLE_UPDATE},
    {"llvm.intr.lifetime", ROLE_NONE},
    {"llvm.intr.dbg", ROLE_NONE},
    {"llvm.intr.stack", ROLE_NONE},
    {"omp.yield", ROLE_UNKNOWN},
    {"omp.", ROLE_UPDATE},
};

static Role role_of(MlirOperation op) {
  const char *name = ferry_op_name(op).data;
  for (size_t i = 0; i < sizeof roles / sizeof *roles; ++i)
    if (strncmp(name, roles[i].prefix, strlen(roles[i].prefix)) == 0)
      return roles[i].role;
  return ROLE_UNKNOWN;
}

static bool handles_addresses(MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
    if (ferry_holds_addresses(mlirOperationGetResult(op, i)))
      return true;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    if (ferry_holds_addresses(mlirOperationGetOperand(op, i)))
      return true;
  return mlirOperationGetNumRegions(op) || !mlirOperationGetNumResults(op) ||
         ferry_op_is(op, "llvm.call") || ferry_op_is(op, "func.call") ||
         ferry_op_is(op, "llvm.invoke");
}

static Pool *operand_pool(Host *host, MlirOperation op, intptr_t index) {
  return ferry_pool(host, mlirOperationGetOperand(op, index));
}

static Pool *merge_operands(Host *host, MlirOperation op, Pool *pool) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    pool = ferry_merge(pool, operand_pool(host, op, i));
  return pool;
}

/* A branch's operands end with its successors' arguments, in order. */
static void survey_branch(Host *host, MlirOperation op) {
  intptr_t operand = mlirOperationGetNumOperands(op);
  for (intptr_t s = mlirOperationGetNumSuccessors(op); s-- > 0;) {
    MlirBlock block = mlirOperationGetSuccessor(op, s);
    for (intptr_t i = mlirBlockGetNumArguments(block); i-- > 0 && operand;)
      ferry_merge(ferry_pool(host, mlirBlockGetArgument(block, i)),
                  operand_pool(host, op, --operand));
  }
}

/* A function whose address is taken can be called with anything. */
static Pool *symbol_pool(Host *host, MlirOperation op) {
  MlirOperation symbol =
      ferry_find_symbol(host->reader, ferry_attribute(op, "global_name"));
  if (ferry_op_is(symbol, "llvm.mlir.global"))
    return ferry_global_pool(host, symbol);
  Function *function = ferry_function(host, symbol);
  if (!function) {
    host->calls_outside = true;
    return host->outside;
  }
  MlirBlock entry = ferry_entry_block(symbol, 0);
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(entry); ++i)
    ferry_merge(host->outside,
                ferry_pool(host, mlirBlockGetArgument(entry, i)));
  ferry_merge(host->outside, function->results);
  return NULL;
}

static void add_access(Host *host, EventKind kind, MlirOperation op,
                       MlirValue address, MlirValue value) {
  ferry_add_event(host, kind, op, address, 0)->size =
      (int64_t)ferry_shape(host->reader, mlirValueGetType(value))->size;
}

/* Flang resets all of a procedure's allocatables from one null descriptor,
 * which must not put their data in one pool. */
static bool never_holds_address(Host *host, MlirValue address) {
  enum { MAX_USES = 256 };
  if (!ferry_op_is(ferry_defining_op(address), "llvm.alloca"))
    return false;
  int count = 0;
  for (MlirOpOperand use = mlirValueGetFirstUse(address);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    bool is_harmless =
        ferry_op_is(user, "llvm.intr.memcpy") ||
        (ferry_op_is(user, "llvm.store") && !operand_pool(host, user, 0));
    if (++count > MAX_USES || mlirOpOperandGetOperandNumber(use) != 1 ||
        !is_harmless)
      return false;
  }
  return true;
}

void ferry_survey_copy(Host *host, MlirOperation op) {
  int64_t size = 0;
  if (!ferry_constant_integer(mlirOperationGetOperand(op, 2), &size) ||
      size < 0)
    size = 0;
  for (intptr_t i = 1; i >= 0; --i)
    ferry_add_event(host, i ? EVENT_READ : EVENT_WRITE, op,
                    mlirOperationGetOperand(op, i), 0)
        ->size = size;
  if (!never_holds_address(host, mlirOperationGetOperand(op, 1)))
    ferry_merge(ferry_pointees(host, operand_pool(host, op, 0)),
                ferry_pointees(host, operand_pool(host, op, 1)));
}

static bool is_only_compared(MlirValue value) {
  for (MlirOpOperand use = mlirValueGetFirstUse(value);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use))
    if (!ferry_op_is(mlirOpOperandGetOwner(use), "llvm.icmp"))
      return false;
  return true;
}

/* The arguments of an OpenMP region are private copies: they are not the
 * operands, but may hold the same pointers. */
static void survey_opaque(Host *host, MlirOperation op, bool keeps) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i) {
    Pool *pool = operand_pool(host, op, i);
    if (!pool)
      continue;
    ferry_add_event(host, EVENT_WRITE, op, mlirOperationGetOperand(op, i), 0);
    ferry_merge(host->outside, keeps ? pool : ferry_pointees(host, pool));
  }
  for (intptr_t r = 0; r < mlirOperationGetNumRegions(op); ++r) {
    MlirBlock entry = ferry_entry_block(op, r);
    for (intptr_t i = 0; entry.ptr && i < mlirBlockGetNumArguments(entry);
         ++i) {
      Pool *pool = ferry_pool(host, mlirBlockGetArgument(entry, i));
      ferry_merge(host->outside, keeps ? pool : ferry_pointees(host, pool));
    }
  }
}

/* Gives the pool of the op's results. */
static Pool *survey_role(Host *host, MlirOperation op, Role role) {
  switch (role) {
  case ROLE_PASS:
    return merge_operands(host, op, NULL);
  case ROLE_ALLOCA: {
    Pool *pool = FERRY_NEW(host->arena, Pool, 1);
    pool->has_storage = true;
    return pool;
  }
  case ROLE_SYMBOL:
    return symbol_pool(host, op);
  case ROLE_LOAD:
    add_access(host, EVENT_READ, op, mlirOperationGetOperand(op, 0),
               mlirOperationGetResult(op, 0));
    return ferry_pointees(host, operand_pool(host, op, 0));
  case ROLE_STORE:
    add_access(host, EVENT_WRITE, op, mlirOperationGetOperand(op, 1),
               mlirOperationGetOperand(op, 0));
    return ferry_merge(ferry_pointees(host, operand_pool(host, op, 1)),
                       operand_pool(host, op, 0));
  case ROLE_COPY:
    ferry_survey_copy(host, op);
    return NULL;
  case ROLE_TO_INTEGER:
    if (!is_only_compared(mlirOperationGetResult(op, 0)))
      merge_operands(host, op, host->outside);
    return NULL;
  case ROLE_RETURN:
    return merge_operands(host, op, host->function->results);
  case ROLE_UPDATE:
  case ROLE_UNKNOWN:
    survey_opaque(host, op, role == ROLE_UNKNOWN);
    return host->outside;
  default:
    return NULL;
  }
}

void ferry_survey_op(Host *host, MlirOperation op) {
  if (!handles_addresses(op))
    return;
  Role role = role_of(op);
  bool branches = mlirOperationGetNumSuccessors(op) > 0;
  if (branches)
    survey_branch(host, op);
  if (role == ROLE_CALL) {
    ferry_survey_call(host, op);
  } else if (!branches) {
    Pool *pool = survey_role(host, op, role);
    for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
      ferry_define_pool(host, mlirOperationGetResult(op, i), pool);
  }
}
