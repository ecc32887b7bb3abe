/* The components of flang's derived types. A record's type has only their
 * layout. Their names and attributes are in a constant table that flang makes
 * for its runtime, where each row gives the offset of its component. */
#include "translation/flang/flang.h"

#include "llvm-c/Core.h"

#include <string.h>

/* The fields of a row, and the value of its genre for an allocatable. */
enum { ROW_NAME = 0, ROW_GENRE = 1, ROW_OFFSET = 6, GENRE_ALLOCATABLE = 3 };

/* The ops that build one value. */
enum { MAX_BUILDING_STEPS = 64 };

static int64_t outer_position(MlirOperation op) {
  MlirAttribute position = ferry_attribute(op, "position");
  return mlirDenseArrayGetNumElements(position) == 1
             ? mlirDenseI64ArrayGetElement(position, 0)
             : -1;
}

MlirValue ferry_inserted_field(MlirValue aggregate, int64_t field) {
  for (int step = 0; aggregate.ptr && step < MAX_BUILDING_STEPS; ++step) {
    MlirOperation op = ferry_defining_op(aggregate);
    if (!ferry_op_is(op, "llvm.insertvalue"))
      return aggregate;
    if (outer_position(op) != field) {
      aggregate = mlirOperationGetOperand(op, 0);
      continue;
    }
    /* A descriptor that is made from another takes the same field of that. */
    MlirValue value = mlirOperationGetOperand(op, 1);
    op = ferry_defining_op(value);
    if (!ferry_op_is(op, "llvm.extractvalue") || outer_position(op) != field)
      return value;
    aggregate = mlirOperationGetOperand(op, 0);
  }
  return (MlirValue){0};
}

static int64_t number_in(MlirValue row, int64_t field) {
  MlirValue value = ferry_inserted_field(row, field);
  int64_t number = 0;
  return value.ptr && ferry_constant_integer(value, &number) ? number : -1;
}

/* The text of a name is a global, whose symbol ends with the same text. */
static const char *name_in(MlirValue row) {
  MlirValue text = ferry_inserted_field(ferry_inserted_field(row, ROW_NAME), 0);
  const char *symbol = text.ptr ? ferry_variable_name(text) : NULL;
  return symbol && strstr(symbol, "XnX") ? ferry_source_name(symbol) : NULL;
}

/* The table of the type _QMmTt, with a kind _QMmTtK8, is _QMmEXcXtX8. */
static MlirOperation find_table(Reader *reader, const char *type) {
  const char *mark = strrchr(type, 'T');
  if (!mark)
    return (MlirOperation){0};
  char *symbol = ferry_format(&reader->arena, "%.*sEXcX%s", (int)(mark - type),
                              type, mark + 1);
  for (char *kind = symbol; (kind = strchr(kind, 'K'));)
    *kind = 'X';
  MlirOperation table = ferry_find_symbol(
      reader, mlirFlatSymbolRefAttrGet(mlirOperationGetContext(reader->module),
                                       mlirStringRefCreateFromCString(symbol)));
  return ferry_op_is(table, "llvm.mlir.global") ? table : (MlirOperation){0};
}

static void read_row(Reader *reader, LLVMTypeRef record, MlirValue row,
                     Component *components) {
  int64_t offset = number_in(row, ROW_OFFSET);
  if (offset < 0 ||
      (uint64_t)offset >= LLVMABISizeOfType(reader->layout, record))
    return;
  unsigned field =
      LLVMElementAtOffset(reader->layout, record, (uint64_t)offset);
  if (LLVMOffsetOfElement(reader->layout, record, field) != (uint64_t)offset)
    return;
  const char *name = name_in(row);
  LLVMTypeRef type = LLVMStructGetTypeAtIndex(record, field);
  components[field] = (Component){
      .name = name,
      .is_allocatable = number_in(row, ROW_GENRE) == GENRE_ALLOCATABLE,
      .is_parent = !field && name && ferry_is_derived_type(type) &&
                   !strcmp(name, ferry_source_name(LLVMGetStructName(type)))};
}

bool ferry_is_derived_type(LLVMTypeRef type) {
  const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind
                         ? LLVMGetStructName(type)
                         : NULL;
  return name && strncmp(name, "_Q", 2) == 0;
}

Component ferry_component(Reader *reader, LLVMTypeRef record, unsigned field) {
  if (!ferry_is_derived_type(record))
    return (Component){0};
  Component *components = ferry_table_get(&reader->components, record);
  if (components)
    return components[field];
  components =
      FERRY_NEW(&reader->arena, Component, LLVMCountStructElementTypes(record));
  ferry_table_set(&reader->arena, &reader->components, record, components);
  MlirOperation table = find_table(reader, LLVMGetStructName(record));
  MlirBlock body = table.ptr ? ferry_entry_block(table, 0) : (MlirBlock){0};
  MlirOperation op =
      body.ptr ? mlirBlockGetTerminator(body) : (MlirOperation){0};
  while (op.ptr && mlirOperationGetNumOperands(op)) {
    op = ferry_defining_op(mlirOperationGetOperand(op, 0));
    if (!ferry_op_is(op, "llvm.insertvalue"))
      break;
    read_row(reader, record, mlirOperationGetOperand(op, 1), components);
  }
  return components[field];
}

bool ferry_is_allocatable_at(Reader *reader, LLVMTypeRef type,
                             uint64_t offset) {
  while (type && offset < LLVMABISizeOfType(reader->layout, type)) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
      type = LLVMGetElementType(type);
      offset %= LLVMABISizeOfType(reader->layout, type);
      continue;
    }
    if (!ferry_is_derived_type(type))
      break;
    unsigned field = LLVMElementAtOffset(reader->layout, type, offset);
    offset -= LLVMOffsetOfElement(reader->layout, type, field);
    if (ferry_component(reader, type, field).is_allocatable)
      return offset == 0;
    type = LLVMStructGetTypeAtIndex(type, field);
  }
  return false;
}
