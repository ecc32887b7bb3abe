/* Follows an address back to a variable, or to a pointer in one, through what
 * was stored on the way. A kernel's trail ends at its block arguments, as a
 * function's does at its parameters, and is taken up again from the caller. */
#include "translation/analysis/analysis.h"

#include "mlir-c/Dialect/LLVM.h"

/* The loads in a row that are followed. */
enum { MAX_LOADS = 64 };

/* A pointer that is two loads deep is known only as itself. A parameter that
 * was left in a declared variable may be that of an earlier call. */
static Address pointee(Program *p, Content content, Address slot,
                       MlirValue loaded) {
  if (content.value.ptr &&
      mlirTypeIsALLVMPointerType(mlirValueGetType(content.value))) {
    Address at = ferry_resolve(p, content.value);
    if (content.declared.ptr) {
      at.is_borrowed = !ferry_is_allocatable(p, content.declared);
      at.is_aliased = true;
    }
    if (!content.declared.ptr || !at.root.ptr ||
        !mlirValueIsABlockArgument(at.root) ||
        !ferry_global_of(&p->reader, content.declared).ptr)
      return at;
  } else if (!content.value.ptr) {
    slot = content.at;
  }
  if (!slot.object || slot.is_indirect || !ferry_is_exact(slot.offset))
    return (Address){.object =
                         loaded.ptr ? loaded.ptr : ferry_allocate(p->arena, 1),
                     .root = loaded};
  return (Address){.object = slot.object,
                   .root = slot.root,
                   .variable = slot.variable,
                   .slot = slot.offset.low,
                   .is_indirect = true,
                   .is_borrowed = slot.in_record || content.declared.ptr,
                   .is_aliased = content.declared.ptr &&
                                 content.declared.ptr != slot.root.ptr};
}

Address ferry_dereference(Program *p, Address slot) {
  Content content =
      ferry_content(p, slot, (int64_t)p->reader.pointer_size, LOOK_EVERYWHERE);
  return pointee(p, content, slot, (MlirValue){0});
}

static Range subscript(void *program, MlirValue value) {
  return ferry_range(program, value);
}

Trace ferry_trace_ranges(Program *p, MlirValue address) {
  return ferry_trace_with(&p->reader, address, subscript, p);
}

MlirValue ferry_if_present(MlirValue address) {
  MlirOperation op = ferry_defining_op(address);
  MlirValue choices[2];
  if (ferry_op_is(op, "llvm.select")) {
    choices[0] = mlirOperationGetOperand(op, 1);
    choices[1] = mlirOperationGetOperand(op, 2);
  } else if (!ferry_read_join(address, choices)) {
    return (MlirValue){0};
  }
  for (size_t i = 0; i < 2; ++i)
    if (ferry_op_is(ferry_defining_op(choices[i]), "llvm.mlir.zero") &&
        ferry_is_temporary(choices[1 - i]))
      return choices[1 - i];
  return (MlirValue){0};
}

static Address resolve(Program *p, MlirValue address) {
  Trace trace = ferry_trace_ranges(p, address);
  MlirOperation op = ferry_defining_op(trace.root);
  Address at = {.object = trace.object,
                .root = trace.root,
                .is_borrowed = ferry_is_allocation(trace.root)};
  if (p->assumes_present && ferry_if_present(trace.root).ptr) {
    at.root = ferry_if_present(trace.root);
    at.object = at.root.ptr;
  }
  Address *known = ferry_table_get(&p->addresses, trace.root.ptr);
  if (!known && p->loads_deep < MAX_LOADS &&
      (ferry_op_is(op, "llvm.load") || ferry_op_is(op, "llvm.extractvalue"))) {
    /* A pointer that depends on itself finds this. */
    known = FERRY_NEW(p->arena, Address, 1);
    *known = at;
    ferry_table_set(p->arena, &p->addresses, trace.root.ptr, known);
    ++p->loads_deep;
    *known =
        pointee(p, ferry_content_of(p, trace.root), (Address){0}, trace.root);
    --p->loads_deep;
  }
  at = known ? *known : at;
  at.in_record |= trace.in_record;
  at.subscripted = trace.base == trace.object ? at.subscripted : trace.base;
  return ferry_offset_by(at, trace.reach);
}

/* Addresses are remembered, so they must hold for every call. */
Address ferry_resolve(Program *p, MlirValue address) {
  Context *context = p->context;
  p->context = NULL;
  Address at = resolve(p, address);
  p->context = context;
  return at;
}

/* The same bytes, given that their object is the one at `actual`. */
static Data rebase(Program *p, Data data, MlirValue actual) {
  Address at = ferry_resolve(p, actual);
  if (data.at.is_indirect) {
    at.in_record |= data.at.is_borrowed;
    at = ferry_dereference(p, ferry_offset_by(at, ferry_exactly(data.at.slot)));
  }
  at.in_record |= data.at.in_record;
  at.is_aliased |= data.at.is_aliased;
  return (Data){data.pool, ferry_offset_by(at, data.at.offset),
                ferry_move(data.bytes, at.offset)};
}

Data ferry_in_caller(Program *p, Data data, const Event *call) {
  MlirValue root = data.at.root;
  if (!root.ptr || !mlirValueIsABlockArgument(root) ||
      mlirBlockArgumentGetOwner(root).ptr != call->callee->block.ptr)
    return data;
  size_t index = (size_t)mlirBlockArgumentGetArgNumber(root);
  return index < call->argument_count ? rebase(p, data, call->arguments[index])
                                      : data;
}

Data ferry_through_calls(Program *p, Data data, const Frame *frame) {
  for (; frame; frame = frame->caller)
    data = ferry_in_caller(p, data, frame->call);
  return data;
}

MlirValue ferry_actual_argument(MlirValue parameter, const Frame *frame) {
  size_t index = (size_t)mlirBlockArgumentGetArgNumber(parameter);
  for (; frame; frame = frame->caller)
    if (frame->call->callee->block.ptr ==
            mlirBlockArgumentGetOwner(parameter).ptr &&
        index < frame->call->argument_count)
      return frame->call->arguments[index];
  return (MlirValue){0};
}

Data ferry_on_host(Program *p, Data data) {
  const Map *map = data.at.variable;
  return map ? rebase(p, data, ferry_as_value(map->address.handle)) : data;
}

Data ferry_slot_of(Program *p, const Address *at) {
  if (!at->is_indirect || !at->root.ptr)
    return (Data){0};
  Extent bytes = {0, (int64_t)p->reader.pointer_size};
  return (Data){
      ferry_pool(p, at->root),
      {.object = at->object, .root = at->root, .variable = at->variable},
      ferry_move(bytes, ferry_exactly(at->slot))};
}
