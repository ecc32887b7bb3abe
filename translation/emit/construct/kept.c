/* Keeps the host's descriptors across a call of the runtime: see plan/kept.c.
 * runtime/embedded holds the list of those that are saved. What is emitted here
 * finds them, with one function for each type of record. */
#include "translation/emit/construct/emitter.h"
#include "translation/flang/flang.h"

#include "mlir-c/Dialect/LLVM.h"

enum { LIST, BEGIN, BYTES, STEP, PARAMETERS };

static LLVMValueRef keeper_of(Emitter *e, Type record);

static void keep_field(Emitter *e, LLVMValueRef list, LLVMValueRef address,
                       MlirType type) {
  Unit *unit = e->unit;
  const Shape *shape = ferry_shape(&unit->reader, type);
  LLVMValueRef size = ferry_i64(unit, (int64_t)shape->size);
  Type record = ferry_record_within(&unit->reader, type);
  if (record.handle)
    ferry_call_function(
        unit, keeper_of(e, record),
        (LLVMValueRef[]){list, address, size,
                         ferry_i64(unit, (int64_t)record.size)});
  else if (ferry_descriptor_rank(shape) >= 0)
    FERRY_CALL(unit, RUNTIME_KEEP, list, address, size);
}

static void keep_elements(Emitter *e, MlirType record, const LLVMValueRef *in) {
  Unit *unit = e->unit;
  Reader *reader = &unit->reader;
  const Shape *shape = ferry_shape(reader, record);
  Elements elements =
      ferry_begin_elements(unit, in[BEGIN], in[BYTES], shape->size, in[STEP]);
  for (unsigned i = 0; i < LLVMCountStructElementTypes(shape->type); ++i) {
    MlirType type = mlirLLVMStructTypeGetElementType(record, i);
    if (!ferry_shape(reader, type)->pointers)
      continue;
    uint64_t offset = LLVMOffsetOfElement(reader->layout, shape->type, i);
    keep_field(
        e, in[LIST],
        ferry_offset(unit, elements.current, ferry_i64(unit, (int64_t)offset)),
        type);
  }
  ferry_end_elements(unit, &elements);
}

static LLVMValueRef keeper_of(Emitter *e, Type record) {
  Unit *unit = e->unit;
  LLVMValueRef function = ferry_table_get(&unit->keepers, record.handle);
  if (function)
    return function;
  LLVMTypeRef types[PARAMETERS] = {unit->ptr, unit->ptr, unit->i64, unit->i64};
  function =
      ferry_add_function(unit, ".omp_keeper",
                         LLVMFunctionType(LLVMVoidTypeInContext(unit->context),
                                          types, PARAMETERS, false));
  ferry_add_enum_attribute(unit, function, "noinline");
  ferry_table_set(&unit->arena, &unit->keepers, record.handle, function);
  LLVMValueRef in[PARAMETERS];
  LLVMGetParams(function, in);
  Outside outside = ferry_enter_function(e, function);
  keep_elements(e, ferry_as_type(record.handle), in);
  LLVMBuildRetVoid(unit->builder);
  ferry_leave_function(e, outside);
  return function;
}

void ferry_add_kept(Emitter *e, LLVMValueRef list) {
  Unit *unit = e->unit;
  for (size_t i = 0; i < e->plan.kept.count; ++i) {
    const Kept *kept = &e->plan.kept.items[i];
    LLVMValueRef begin = ferry_value(e, kept->begin),
                 size = ferry_value(e, kept->size);
    if (kept->mapper) {
      LLVMValueRef type =
          ferry_with_step(e, ferry_i64(unit, MAPPER_KEEPS), kept->step);
      ferry_call_function(unit, ferry_mapper_function(unit, kept->mapper),
                          (LLVMValueRef[]){list, begin, begin, size, type,
                                           LLVMConstNull(unit->ptr)});
      continue;
    }
    if (kept->record.handle)
      ferry_call_function(
          unit, keeper_of(e, kept->record),
          (LLVMValueRef[]){list, begin, size, ferry_value(e, kept->step)});
    if (kept->has_surroundings)
      FERRY_CALL(unit, RUNTIME_KEEP_AROUND, list, begin, size);
  }
}

/* A kernel may take long, and its own copies bring back only what they took. */
LLVMValueRef ferry_save_descriptors(Emitter *e) {
  if (!e->plan.kept.count)
    return NULL;
  bool is_shared =
      e->construct->kind == CONSTRUCT_TARGET && !e->plan.may_overwrite;
  LLVMValueRef list = FERRY_CALL(e->unit, RUNTIME_START_KEEPING, e->ident,
                                 e->device, ferry_i32(e->unit, is_shared));
  ferry_add_kept(e, list);
  return list;
}

void ferry_restore_descriptors(Emitter *e, LLVMValueRef list) {
  if (list)
    FERRY_CALL(e->unit, RUNTIME_RESTORE, list);
}
