/* What some bytes of a variable hold. If the whole module writes them once,
 * they hold that value whenever they hold anything. This sees through the
 * copies of descriptors that flang makes, and finds the shape of an array that
 * is allocated in one place. */
#include "translation/check/host/host.h"

#include "llvm-c/Core.h"

enum { MAX_WRITES = 16, MAX_COPIES = 4, MAX_FIELDS = 64, MAX_LOOK_BACK = 256 };

bool ferry_is_variable(MlirValue root) {
  MlirOperation op = ferry_defining_op(root);
  return ferry_op_is(op, "llvm.alloca") ||
         ferry_op_is(op, "llvm.mlir.addressof");
}

static uint64_t size_of(Host *host, MlirValue value) {
  return ferry_shape(host->reader, mlirValueGetType(value))->size;
}

/* Where an llvm.insertvalue puts its value. */
static uint64_t insert_offset(Host *host, MlirOperation insert) {
  LLVMTargetDataRef layout = host->reader->layout;
  MlirAttribute path = ferry_attribute(insert, "position");
  MlirType whole = mlirValueGetType(mlirOperationGetOperand(insert, 0));
  LLVMTypeRef type = ferry_shape(host->reader, whole)->type;
  uint64_t offset = 0;
  for (intptr_t i = 0; type && i < mlirDenseArrayGetNumElements(path); ++i) {
    int64_t index = mlirDenseI64ArrayGetElement(path, i);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      offset += LLVMOffsetOfElement(layout, type, (unsigned)index);
      type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
    } else {
      type = LLVMGetElementType(type);
      offset += (uint64_t)index * LLVMABISizeOfType(layout, type);
    }
  }
  return offset;
}

/* The part of a value that has exactly these bytes, or a null value. */
static MlirValue part_of(Host *host, MlirValue value, uint64_t offset,
                         uint64_t size) {
  for (int step = 0; step < MAX_FIELDS; ++step) {
    MlirOperation op = ferry_defining_op(value);
    if (!ferry_op_is(op, "llvm.insertvalue"))
      return !offset && size_of(host, value) == size ? value : (MlirValue){0};
    MlirValue inserted = mlirOperationGetOperand(op, 1);
    uint64_t begin = insert_offset(host, op);
    bool is_inside =
        offset < begin + size_of(host, inserted) && begin < offset + size;
    value = is_inside ? inserted : mlirOperationGetOperand(op, 0);
    offset -= is_inside ? begin : 0;
  }
  return (MlirValue){0};
}

/* The descriptor of an array that is not allocated describes nothing. */
static bool is_null_descriptor(Host *host, MlirValue value) {
  if (ferry_shape(host->reader, mlirValueGetType(value))->descriptor_rank < 0)
    return false;
  MlirValue base = part_of(host, value, 0, host->reader->pointer_size);
  return base.ptr && ferry_op_is(ferry_defining_op(base), "llvm.mlir.zero");
}

/* The writes found so far. Two count as any number. */
typedef struct {
  int count;
  Content content;
} Sources;

static void add_unknown(Sources *sources) { sources->count += 2; }

static void add_value(Host *host, Sources *sources, MlirValue whole,
                      uint64_t offset, uint64_t size) {
  if (is_null_descriptor(host, whole))
    return;
  sources->content.value = part_of(host, whole, offset, size);
  sources->count += sources->content.value.ptr ? 1 : 2;
}

static Sources find_sources(Host *host, Reference at, uint64_t size,
                            int copies);

static void add_write(Host *host, Sources *sources, const Event *write,
                      int64_t offset, uint64_t size, int copies) {
  Trace to = ferry_trace_address(host->reader, write->address);
  if (to.base != to.object || !write->size) {
    add_unknown(sources);
    return;
  }
  Range begin = ferry_add_ranges(
      ferry_exactly(offset),
      ferry_multiply_ranges(ferry_exactly(to.offset), ferry_exactly(-1)));
  if (begin.low >= write->size || begin.high <= -(int64_t)size)
    return;
  if (begin.low < 0 || begin.high > write->size - (int64_t)size) {
    add_unknown(sources);
  } else if (ferry_op_is(write->op, "llvm.store")) {
    add_value(host, sources, mlirOperationGetOperand(write->op, 0),
              (uint64_t)begin.low, size);
  } else {
    Trace from = ferry_trace_address(host->reader,
                                     mlirOperationGetOperand(write->op, 1));
    Reference origin = {.object = from.object,
                        .root = from.root,
                        .offset = from.base == from.object
                                      ? ferry_exactly(from.offset)
                                      : ANY_RANGE};
    Sources copied =
        find_sources(host, ferry_offset_by(origin, begin), size, copies + 1);
    sources->content = copied.count ? copied.content : sources->content;
    sources->count += copied.count;
  }
}

static void add_initial_value(Host *host, Sources *sources, Reference at,
                              uint64_t size) {
  MlirOperation op = ferry_defining_op(at.root);
  if (!ferry_op_is(op, "llvm.mlir.addressof"))
    return;
  MlirOperation global =
      ferry_find_symbol(host->reader, ferry_attribute(op, "global_name"));
  MlirBlock body = ferry_op_is(global, "llvm.mlir.global")
                       ? ferry_entry_block(global, 0)
                       : (MlirBlock){0};
  MlirOperation end =
      body.ptr ? mlirBlockGetTerminator(body) : (MlirOperation){0};
  if (end.ptr && mlirOperationGetNumOperands(end) == 1)
    add_value(host, sources, mlirOperationGetOperand(end, 0),
              (uint64_t)at.offset.low, size);
  else
    add_unknown(sources);
}

/* Gives no source, or one: a value, or failing that the place itself. */
static Sources find_sources(Host *host, Reference at, uint64_t size,
                            int copies) {
  const Sources itself = {1, {.at = at}};
  if (at.is_indirect || !ferry_is_exact(at.offset) || copies > MAX_COPIES ||
      !ferry_is_variable(at.root))
    return itself;
  const Pool *pool = ferry_pool(host, at.root);
  const Events *writes = ferry_table_get(&host->writes, at.object);
  size_t count = writes ? writes->count : 0;
  /* A kernel's variables have no pool with storage: they were not surveyed. */
  if (count > MAX_WRITES ||
      (pool &&
       (pool->is_outside || pool->has_stray_write || !pool->has_storage)))
    return itself;
  Sources sources = {0};
  add_initial_value(host, &sources, at, size);
  for (size_t i = 0; i < count && sources.count < 2; ++i)
    add_write(host, &sources, writes->items[i], at.offset.low, size, copies);
  return sources.count < 2 ? sources : itself;
}

Content ferry_content(Host *host, Reference at, uint64_t size) {
  Sources sources = find_sources(host, at, size, 0);
  return sources.count ? sources.content : (Content){.at = at};
}

static bool has_operand(MlirOperation op, MlirValue value) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
    if (mlirOperationGetOperand(op, i).ptr == value.ptr)
      return true;
  return false;
}

/* A loop's variable is written many times, but each turn starts by setting it.
 * The value is that of a store to the same address, earlier in the block. */
static MlirValue value_just_stored(MlirOperation load) {
  MlirValue address = mlirOperationGetOperand(load, 0), value = {0};
  MlirType type = mlirValueGetType(mlirOperationGetResult(load, 0));
  MlirOperation op = mlirBlockGetFirstOperation(mlirOperationGetBlock(load));
  for (int step = 0; op.ptr != load.ptr; ++step) {
    if (step == MAX_LOOK_BACK)
      return (MlirValue){0};
    if (ferry_op_is(op, "llvm.store") &&
        mlirOperationGetOperand(op, 1).ptr == address.ptr)
      value = mlirOperationGetOperand(op, 0);
    else if (mlirOperationGetNumRegions(op) ||
             (has_operand(op, address) && !ferry_op_is(op, "llvm.load")))
      value.ptr = NULL;
    op = mlirOperationGetNextInBlock(op);
  }
  return value.ptr && mlirTypeEqual(mlirValueGetType(value), type)
             ? value
             : (MlirValue){0};
}

/* Whether only loads and stores use an address, so that no other leads there.
 */
static bool is_plain_scalar(MlirValue address) {
  MlirOperation owner =
      mlirValueIsABlockArgument(address)
          ? mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(address))
          : ferry_defining_op(address);
  if (!ferry_op_is(owner, "llvm.alloca") &&
      !(mlirValueIsABlockArgument(address) &&
        ferry_op_name(owner).data[0] == 'o'))
    return false;
  int steps = 0;
  for (MlirOpOperand use = mlirValueGetFirstUse(address);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    bool is_stored_to =
        ferry_op_is(user, "llvm.store") && mlirOpOperandGetOperandNumber(use);
    if (++steps > MAX_LOOK_BACK ||
        (!is_stored_to && !ferry_op_is(user, "llvm.load") &&
         !ferry_op_is(user, "omp.map.info") &&
         !ferry_op_is(user, "llvm.intr.dbg.declare")))
      return false;
  }
  return true;
}

Content ferry_loaded_content(Host *host, MlirOperation load) {
  MlirValue address = mlirOperationGetOperand(load, 0);
  MlirValue result = mlirOperationGetResult(load, 0);
  MlirValue value = !ferry_holds_addresses(result) && is_plain_scalar(address)
                        ? value_just_stored(load)
                        : (MlirValue){0};
  if (value.ptr)
    return (Content){.value = value};
  return ferry_content(host, ferry_reference(host, address),
                       size_of(host, result));
}
