/* What some bytes of a variable hold. If the whole module writes them once,
 * they hold that value whenever they hold anything. This sees through the
 * copies of descriptors that flang makes, and finds the shape of an array that
 * is allocated in one place. */
#include "translation/check/host/host.h"

#include "llvm-c/Core.h"

enum { MAX_WRITES = 16, MAX_COPIES = 4, MAX_FIELDS = 64 };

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

static Reference by_constant_offsets(Host *host, MlirValue address) {
  Trace trace = ferry_trace_address(host->reader, address);
  return (Reference){.object = trace.object,
                     .root = trace.root,
                     .offset = trace.base == trace.object
                                   ? ferry_exactly(trace.offset)
                                   : ANY_RANGE};
}

static void add_copy(Host *host, Sources *sources, MlirOperation copy,
                     Range offset, uint64_t size, int copies) {
  Reference from = by_constant_offsets(host, mlirOperationGetOperand(copy, 1));
  Handle mapped = ferry_table_get(&host->arguments, from.root.ptr);
  if (mapped)
    from = ferry_offset_by(by_constant_offsets(host, ferry_as_value(mapped)),
                           from.offset);
  Sources copied =
      find_sources(host, ferry_offset_by(from, offset), size, copies + 1);
  sources->content = copied.count ? copied.content : sources->content;
  sources->count += copied.count;
}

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
    add_copy(host, sources, write->op, begin, size, copies);
  }
}

/* Kernels have no events, but they too copy a descriptor before each use. */
static void add_kernel_copies(Host *host, Sources *sources, Reference at,
                              uint64_t size, int copies) {
  MlirType type = ferry_type_attribute(ferry_defining_op(at.root), "elem_type");
  if (!type.ptr || ferry_shape(host->reader, type)->descriptor_rank < 0)
    add_unknown(sources);
  int steps = 0;
  for (MlirOpOperand use = mlirValueGetFirstUse(at.root);
       !mlirOpOperandIsNull(use) && sources->count < 2;
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    bool is_copy = ferry_op_is(user, "llvm.intr.memcpy");
    if (++steps > MAX_FIELDS ||
        (!is_copy && !ferry_op_is(user, "llvm.getelementptr")))
      add_unknown(sources);
    else if (is_copy && !mlirOpOperandGetOperandNumber(use))
      add_copy(host, sources, user, at.offset, size, copies);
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
      !at.root.ptr || !ferry_is_variable(at.root))
    return itself;
  const Pool *pool = ferry_pool(host, at.root);
  const Events *writes = ferry_table_get(&host->writes, at.object);
  size_t count = writes ? writes->count : 0;

  if (count > MAX_WRITES ||
      (pool && (pool->is_outside || pool->has_stray_write)))
    return itself;
  Sources sources = {0};
  if (pool && !pool->has_storage)
    add_kernel_copies(host, &sources, at, size, copies);
  add_initial_value(host, &sources, at, size);
  for (size_t i = 0; i < count && sources.count < 2; ++i)
    add_write(host, &sources, writes->items[i], at.offset.low, size, copies);
  return sources.count < 2 ? sources : itself;
}

Content ferry_content(Host *host, Reference at, uint64_t size) {
  Sources sources = find_sources(host, at, size, 0);
  return sources.count ? sources.content : (Content){.at = at};
}
