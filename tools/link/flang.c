/* What a module of flang's needs before it can be part of a GPU's program. */

#include "tools/link/link.h"

#include <string.h>

static bool is_flangs(LLVMModuleRef module) {
  if (LLVMGetNamedMetadataNumOperands(module, "llvm.ident") != 1)
    return false;
  LLVMValueRef ident = NULL;
  LLVMGetNamedMetadataOperands(module, "llvm.ident", &ident);
  unsigned length = 0;
  const char *producer = LLVMGetMDString(LLVMGetOperand(ident, 0), &length);
  return producer && memmem(producer, length, "flang", strlen("flang"));
}

void ferry_check_flangs_allocations(LLVMModuleRef module) {
  static const char checked[] = "__ferry_allocate";
  LLVMValueRef allocate = LLVMGetNamedFunction(module, "malloc");
  if (allocate && LLVMIsDeclaration(allocate) && is_flangs(module))
    LLVMSetValueName2(allocate, checked, strlen(checked));
}

/* A unit that is only known when the kernel runs is refused then. */
static void single_out_files(Program *program) {
  enum { ERROR_UNIT = 0, OUTPUT_UNIT = 6 };
  LLVMValueRef begin = LLVMGetNamedFunction(
      program->module, "_FortranAioBeginExternalListOutput");
  LLVMValueRef lacking = NULL;
  for (LLVMUseRef use = begin ? LLVMGetFirstUse(begin) : NULL; use;) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    use = LLVMGetNextUse(use);
    LLVMValueRef unit =
        call ? LLVMIsAConstantInt(LLVMGetOperand(call, 0)) : NULL;
    if (!unit || LLVMConstIntGetSExtValue(unit) == ERROR_UNIT ||
        LLVMConstIntGetSExtValue(unit) == OUTPUT_UNIT)
      continue;
    if (!lacking)
      lacking = LLVMAddFunction(program->module, FERRY_OUTPUT_TO_FILE,
                                LLVMGlobalGetValueType(begin));
    LLVMSetOperand(call, LLVMGetNumArgOperands(call), lacking);
  }
}

typedef struct {
  Program *program;
  Table seen, is_open;
} Walk;

bool ferry_is_type_info(LLVMTypeRef type, const char *record) {
  const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind
                         ? LLVMGetStructName(type)
                         : NULL;
  name = name ? ferry_after(name, "_QM__fortran_type_infoT") : NULL;
  return name && ferry_starts_with(name, record);
}

static bool describes_type(LLVMValueRef variable) {
  return ferry_is_type_info(LLVMGlobalGetValueType(variable), "derivedtype");
}

/* The variable that the first field of a descriptor points to, if defined. */
static LLVMValueRef described_by(LLVMValueRef descriptor) {
  LLVMValueRef address = LLVMGetAggregateElement(descriptor, 0);
  while (address && LLVMIsAConstantExpr(address))
    address = LLVMGetOperand(address, 0);
  return address && LLVMIsAGlobalVariable(address) &&
                 !LLVMIsDeclaration(address)
             ? address
             : NULL;
}

/* Whether a type is open, or holds such a one in place, as it does its parent.
 * The indices are those of runtime/device/fortran/types.h. */
static bool holds_open_type(Walk *walk, LLVMValueRef type, Table *tried) {
  enum { COMPONENTS = 6, GENRE = 1, TYPE = 8, DATA = 1 };
  if (!type || ferry_table_get(tried, type))
    return false;
  if (ferry_table_get(&walk->seen, type))
    return ferry_table_get(&walk->is_open, type) != NULL;
  ferry_table_set(&walk->program->arena, tried, type, type);
  LLVMValueRef table = described_by(
      LLVMGetAggregateElement(LLVMGetInitializer(type), COMPONENTS));
  LLVMValueRef components = table ? LLVMGetInitializer(table) : NULL;
  for (int i = 0; components && i < LLVMGetNumOperands(components); i++) {
    LLVMValueRef component = LLVMGetOperand(components, (unsigned)i);
    if (LLVMConstIntGetZExtValue(LLVMGetAggregateElement(component, GENRE)) ==
            DATA &&
        holds_open_type(walk,
                        described_by(LLVMGetAggregateElement(component, TYPE)),
                        tried))
      return true;
  }
  return false;
}

/* The constant, with null for each type that would lead back to one whose
 * description encloses it. So the cut is at a pointer or allocatable component,
 * and never between a type and its parent. */
static LLVMValueRef without_cycles(Walk *walk, LLVMValueRef constant) {
  Arena *arena = &walk->program->arena;
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (LLVMIsAConstantExpr(constant)) {
    LLVMValueRef inner = LLVMGetOperand(constant, 0);
    return without_cycles(walk, inner) == inner ? constant
                                                : LLVMConstNull(type);
  }
  if (LLVMIsAGlobalVariable(constant) && !LLVMIsDeclaration(constant)) {
    if (describes_type(constant) &&
        holds_open_type(walk, constant, &(Table){0}))
      return LLVMConstNull(type);
    if (ferry_table_get(&walk->seen, constant))
      return constant;
    ferry_table_set(arena, &walk->seen, constant, constant);
    ferry_table_set(arena, &walk->is_open, constant, constant);
    LLVMSetInitializer(constant,
                       without_cycles(walk, LLVMGetInitializer(constant)));
    ferry_table_set(arena, &walk->is_open, constant, NULL);
  }
  if (!LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant))
    return constant;
  unsigned count = (unsigned)LLVMGetNumOperands(constant);
  LLVMValueRef *parts = FERRY_NEW(arena, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    parts[i] = without_cycles(walk, LLVMGetOperand(constant, i));
  return LLVMIsAConstantArray(constant)
             ? LLVMConstArray2(LLVMGetElementType(type), parts, count)
             : LLVMConstNamedStruct(type, parts, count);
}

/* The description of a list's node refers to itself, which PTX cannot express.
 * Ferry's library needs no type of a pointer component, and takes that of a
 * recursive allocatable one from its descriptor. */
static void break_cycles_of_types(Program *program) {
  Walk walk = {.program = program};
  for (LLVMValueRef variable = LLVMGetFirstGlobal(program->module); variable;
       variable = LLVMGetNextGlobal(variable))
    if (describes_type(variable))
      without_cycles(&walk, variable);
}

void ferry_adapt_flangs_code(Program *program) {
  single_out_files(program);
  if (program->request->is_nvidia)
    break_cycles_of_types(program);
}
