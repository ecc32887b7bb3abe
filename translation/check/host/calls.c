/* What a call does with addresses. A function of the module gets its caller's
 * pools, and one from elsewhere may keep them. Fortran's runtime does
 * whole-array work through descriptors, so its calls are how the host reads an
 * array. */
#include "translation/check/host/host.h"

#include <string.h>

static const char *callee_name(MlirOperation op) {
  MlirAttribute symbol = ferry_attribute(op, "callee");
  return symbol.ptr && mlirAttributeIsAFlatSymbolRef(symbol)
             ? mlirFlatSymbolRefAttrGetValue(symbol).data
             : "";
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ferry_is_allocation(MlirOperation op) {
  const char *name = ferry_op_is(op, "llvm.call") ? callee_name(op) : "";
  return !strcmp(name, "malloc") || !strcmp(name, "calloc") ||
         !strcmp(name, "aligned_alloc");
}

/* These read the data of every descriptor that they are given. One that returns
 * nothing puts its result in the first. */
static bool reads_descriptors(const char *name) {
  static const char *const prefixes[] = {"ioOutputDescriptor",
                                         "Assign",
                                         "Sum",
                                         "Product",
                                         "DotProduct",
                                         "Maxval",
                                         "Minval",
                                         "Maxloc",
                                         "Minloc",
                                         "Norm2",
                                         "Matmul",
                                         "Any",
                                         "Count",
                                         "Findloc",
                                         "Transpose"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; ++i)
    if (starts_with(name, prefixes[i]))
      return true;
  return !strcmp(name, "All");
}

/* These may leave one descriptor pointing at another's data. */
static bool shares_data(const char *name) {
  return strstr(name, "Associate") || strstr(name, "MoveAlloc") ||
         strstr(name, "CopyIn") || strstr(name, "CopyOut");
}

/* The rank of a descriptor that flang made for one statement, else -1. */
static int temporary_rank(Host *host, MlirValue address) {
  MlirOperation op = ferry_defining_op(address);
  if (!ferry_op_is(op, "llvm.alloca") || ferry_has_attribute(op, "bindc_name"))
    return -1;
  return ferry_shape(host->reader, ferry_type_attribute(op, "elem_type"))
      ->descriptor_rank;
}

/* Assigning an array to an allocatable variable may allocate it anew. */
static bool may_reallocate(Host *host, MlirOperation op, const char *name) {
  return !starts_with(name, "Assign") || mlirOperationGetNumOperands(op) < 2 ||
         (temporary_rank(host, mlirOperationGetOperand(op, 0)) < 0 &&
          temporary_rank(host, mlirOperationGetOperand(op, 1)) != 0);
}

static void survey_fortran(Host *host, MlirOperation op, const char *name) {
  bool reads = reads_descriptors(name), shares = shares_data(name);
  bool copies = shares ||
                (!starts_with(name, "io") && !mlirOperationGetNumResults(op)) ||
                strstr(name, "Source");
  Pool *shared = NULL;
  for (intptr_t i = mlirOperationGetNumOperands(op); i-- > 0;) {
    MlirValue operand = mlirOperationGetOperand(op, i);
    Pool *pool = ferry_pool(host, operand);
    if (!pool)
      continue;
    Pool *data = ferry_pointees(host, pool);
    if (!strcmp(name, "ioOutputAscii") ||
        starts_with(name, "CharacterCompareScalar")) {
      ferry_add_event(host, EVENT_READ, op, operand, 0);
    } else if (reads && (i || mlirOperationGetNumResults(op))) {
      ferry_add_event(host, EVENT_READ, op, operand, 1);
    } else {
      ferry_add_event(host, EVENT_WRITE, op, operand, 1);
      if (may_reallocate(host, op, name))
        ferry_add_event(host, EVENT_WRITE, op, operand, 0);
    }
    data->has_storage |= !i && strstr(name, "Allocate") != NULL;
    if (i && strstr(name, "AssociateScalar"))
      data = pool;
    if (copies)
      shared = ferry_merge(shared, shares ? data : ferry_pointees(host, data));
  }
}

/* Gives the pool of the result. */
static Pool *survey_library(Host *host, MlirOperation op, const char *name) {
  if (ferry_is_allocation(op) && mlirOperationGetNumResults(op) == 1) {
    Pool *pool = FERRY_NEW(host->arena, Pool, 1);
    pool->has_storage = true;
    ferry_add_event(host, EVENT_WRITE, op, mlirOperationGetResult(op, 0), 0);
    return pool;
  }
  if ((!strcmp(name, "memcpy") || !strcmp(name, "memmove")) &&
      mlirOperationGetNumOperands(op) == 3) {
    ferry_survey_copy(host, op);
    return ferry_pool(host, mlirOperationGetOperand(op, 0));
  }
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i) {
    MlirValue operand = mlirOperationGetOperand(op, i);
    if (ferry_pool(host, operand))
      ferry_add_event(host, EVENT_WRITE, op, operand, 0);
  }
  return host->outside;
}

static Pool *survey_transfer(Host *host, MlirOperation op, Function *callee) {
  Event *call = ferry_add_event(host, EVENT_CALL, op, (MlirValue){0}, 0);
  call->callee = callee;
  *FERRY_PUSH(host->arena, host->calls) = call;
  MlirBlock entry = callee ? ferry_entry_block(callee->op, 0) : (MlirBlock){0};
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    ferry_merge(entry.ptr && i < mlirBlockGetNumArguments(entry)
                    ? ferry_pool(host, mlirBlockGetArgument(entry, i))
                    : host->outside,
                ferry_pool(host, mlirOperationGetOperand(op, i)));
  if (!callee)
    return host->outside;
  *FERRY_PUSH(host->arena, callee->callers) = call;
  return callee->results;
}

void ferry_survey_call(Host *host, MlirOperation op) {
  static const char fortran[] = "_FortranA";
  const char *name = callee_name(op);
  MlirOperation symbol =
      *name ? ferry_find_symbol(host->reader, ferry_attribute(op, "callee"))
            : (MlirOperation){0};
  Function *callee = ferry_function(host, symbol);
  bool is_library =
      !callee && symbol.ptr &&
      (ferry_has_attribute(symbol, "fir.runtime") || ferry_is_allocation(op) ||
       ferry_is_runtime_function(mlirStringRefCreateFromCString(name)));
  Pool *result = NULL;
  if (!callee && starts_with(name, fortran)) {
    survey_fortran(host, op, name + strlen(fortran));
  } else if (is_library) {
    result = survey_library(host, op, name);
  } else {
    host->calls_outside |= !callee && *name;
    result = survey_transfer(host, op, callee);
  }
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
    ferry_define_pool(host, mlirOperationGetResult(op, i), result);
}
