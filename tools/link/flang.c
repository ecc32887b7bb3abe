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

static bool describes_type(LLVMValueRef variable) {
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind
                         ? LLVMGetStructName(type)
                         : NULL;
  return name && ferry_starts_with(name, "_QM__fortran_type_infoTderivedtype");
}

/* The constant, with null for each type whose description encloses it. */
static LLVMValueRef without_cycles(Walk *walk, LLVMValueRef constant) {
  Arena *arena = &walk->program->arena;
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (LLVMIsAConstantExpr(constant)) {
    LLVMValueRef inner = LLVMGetOperand(constant, 0);
    return without_cycles(walk, inner) == inner ? constant
                                                : LLVMConstNull(type);
  }
  if (LLVMIsAGlobalVariable(constant) && !LLVMIsDeclaration(constant)) {
    if (ferry_table_get(&walk->seen, constant))
      return ferry_table_get(&walk->is_open, constant) &&
                     describes_type(constant)
                 ? LLVMConstNull(type)
                 : constant;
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
