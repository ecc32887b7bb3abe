/* What the source calls the data at an address. The trail goes back through
 * components, subscripts and the compiler's temporaries to a variable. As in
 * Fortran, a pointer and its target go by one name. The answer is only for
 * people to read: no decision rests on it. */
#include "translation/analysis/analysis.h"

#include "llvm-c/Core.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_TRAIL = 64 };

static const char *spell_subscript(Program *p, MlirValue value) {
  int64_t number = 0;
  MlirOperation op = ferry_defining_op(value);
  if (ferry_constant_integer(value, &number))
    return ferry_format(p->arena, "%" PRId64, number);
  if (ferry_op_is(op, "llvm.sext"))
    op = ferry_defining_op(mlirOperationGetOperand(op, 0));
  const char *name = ferry_op_is(op, "llvm.load")
                         ? ferry_variable_name(mlirOperationGetOperand(op, 0))
                         : NULL;
  return name ? ferry_source_name(name) : "...";
}

static const char *spell_subscripts(Program *p, MlirOperation gep) {
  Index indices[DESCRIPTOR_HIGHEST_RANK];
  size_t rank = ferry_read_subscripts(gep, indices);
  const char *text = rank ? spell_subscript(p, indices[0].subscript) : "...";
  for (size_t d = 1; d < rank; ++d)
    text = ferry_format(p->arena, "%s,%s", text,
                        spell_subscript(p, indices[d].subscript));
  return ferry_format(p->arena, "(%s)", text);
}

/* Null for a field that the source has no name for, such as a descriptor's. */
static const char *spell_field(Program *p, LLVMTypeRef record, unsigned field) {
  if (!p->reader.habits->names_its_variables)
    return ferry_format(p->arena, ".%u", field);
  if (!ferry_is_derived_type(record))
    return NULL;
  Component component = ferry_component(&p->reader, record, field);
  if (component.is_parent)
    return "";
  return component.name ? ferry_format(p->arena, "%%%s", component.name)
                        : ferry_format(p->arena, "%%<component %u>", field + 1);
}

/* Puts the steps of an llvm.getelementptr before the path. */
static void add_steps(Program *p, MlirOperation gep, Designator *name) {
  MlirAttribute indices = ferry_attribute(gep, "rawConstantIndices");
  LLVMTypeRef type =
      ferry_shape(&p->reader, ferry_type_attribute(gep, "elem_type"))->type;
  const char *steps = "", *subscripts = "";
  for (intptr_t i = 0; type && i < mlirDenseArrayGetNumElements(indices); ++i) {
    int32_t index = mlirDenseI32ArrayGetElement(indices, i);
    if (i && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      const char *field = spell_field(p, type, (unsigned)index);
      if (!field)
        break;
      steps = ferry_format(p->arena, "%s%s%s", steps, subscripts, field);
      subscripts = "";
      type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
    } else if (i || index) {
      subscripts = spell_subscripts(p, gep);
      type = i ? LLVMGetElementType(type) : type;
    }
  }
  name->is_part |= *subscripts && !*name->path;
  name->path = ferry_format(p->arena, "%s%s%s", steps,
                            *name->path ? subscripts : "", name->path);
}

/* Where the bytes at an offset of a temporary came from, if it is one place. */
static MlirValue filled_from(Program *p, MlirValue temporary, int64_t offset) {
  const Events *writes = ferry_table_get(&p->writes, temporary.ptr);
  MlirValue source = {0};
  for (size_t i = 0; writes && i < writes->count && i < MAX_TRAIL; ++i) {
    const Event *write = writes->items[i];
    bool stores = ferry_op_is(write->op, "llvm.store");
    if (ferry_trace_address(&p->reader, write->address).offset != offset ||
        (!stores && !ferry_op_is(write->op, "llvm.intr.memcpy")))
      continue;
    MlirValue value = mlirOperationGetOperand(write->op, !stores);
    if (source.ptr && source.ptr != value.ptr)
      return (MlirValue){0};
    source = value;
  }
  return ferry_inserted_field(source, 0);
}

/* An internal procedure gets its host's variables in a record of addresses. */
static MlirValue in_host(Program *p, MlirValue record, int64_t offset) {
  const Function *function =
      ferry_table_get(&p->functions, mlirBlockArgumentGetOwner(record).ptr);
  size_t index = (size_t)mlirBlockArgumentGetArgNumber(record);
  for (size_t i = 0; i < function->callers.count && i < MAX_TRAIL; ++i) {
    const Event *call = function->callers.items[i];
    if (index < call->argument_count &&
        ferry_is_temporary(call->arguments[index]))
      return filled_from(p, call->arguments[index], offset);
  }
  return (MlirValue){0};
}

Designator ferry_designate(Program *p, MlirValue address, Designator name) {
  int64_t offset = 0;
  for (int step = 0; address.ptr && step < MAX_TRAIL; ++step) {
    MlirOperation op = ferry_defining_op(address);
    MlirValue from = {0};
    if (ferry_op_is(op, "llvm.getelementptr")) {
      add_steps(p, op, &name);
      offset =
          offset ? offset : ferry_trace_address(&p->reader, address).offset;
      address = mlirOperationGetOperand(op, 0);
      continue;
    }
    if (ferry_op_is(op, "llvm.load") || ferry_op_is(op, "llvm.extractvalue") ||
        ferry_op_is(op, "llvm.addrspacecast"))
      from = mlirOperationGetOperand(op, 0);
    else if (ferry_is_host_record(address))
      from = in_host(p, address, offset);
    else if (p->reader.habits->names_its_variables &&
             ferry_is_temporary(address))
      from = filled_from(p, address, offset);
    else
      from = ferry_if_present(address);
    if (!from.ptr)
      break;
    address = from;
    offset = 0;
  }
  name.root = address;
  return name;
}

/* Flang's symbol for a common block is not the name of a variable. */
const char *ferry_spell_designator(Program *p, Designator name) {
  const char *symbol = ferry_variable_name(name.root);
  if (!symbol || (p->reader.habits->names_its_variables &&
                  ferry_global_of(&p->reader, name.root).ptr &&
                  ferry_source_name(symbol) == symbol))
    return NULL;
  return ferry_format(p->arena, "%s%s", ferry_source_name(symbol), name.path);
}

/* Flang names a component that no clause has after its last step alone, and
 * the arrays on the way to a component after that component. */
const char *ferry_name_map(Program *p, const Map *map) {
  const char *written = ferry_written_name(&p->reader, p->arena, map->name);
  if (!p->reader.habits->names_its_variables || !map->parent)
    return written;
  Designator own = ferry_designate(p, ferry_as_value(map->address.handle),
                                   (Designator){.path = ""});
  const char *traced = ferry_spell_designator(p, own);
  const char *last = strrchr(own.path, '%');
  if (!traced || !last || strchr(own.path, '<'))
    return written;
  const char *said = strrchr(ferry_without_section(p->arena, written), '%');
  return said && !strcmp(said, last) && !(map->flags & MAP_IMPLICIT) ? written
                                                                     : traced;
}

const char *ferry_name_private(Program *p, const Private *private) {
  MlirStringRef recipe =
      ferry_string_attribute(ferry_as_op(private->recipe), "sym_name");
  const char *name = ferry_private_name(p->arena, recipe.data);
  return name || !private->mold ? name : ferry_name_map(p, private->mold);
}
