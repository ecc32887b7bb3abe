/* A GPU has no mathematical library, and its back end aborts on most of LLVM's
 * mathematical intrinsics, or expands them to approximations. Compilers also
 * disagree on names: flang calls ROCm's for AMD, and MLIR's lowerings may call
 * CUDA's. Here every spelling becomes a call of runtime/device/math, which has
 * C's names, and one form of each complex function. */

#include "tools/link/link.h"

#include "llvm-c/DebugInfo.h"

#include <string.h>

typedef struct {
  Program *program;
  LLVMBuilderRef builder;
  LLVMTypeRef f32, f64, i64, pair;
} Lowering;

/* AMD's back end expands the first few accurately in single precision, and
 * libclc counts on that. */
static bool is_lacking(const Request *request, const char *name,
                       bool is_double) {
  if (IS_ONE_OF(name, "exp", "exp2", "exp10", "log", "log2", "log10"))
    return request->is_nvidia || is_double;
  if (IS_ONE_OF(name, "ldexp"))
    return request->is_nvidia;
  return IS_ONE_OF(name, "sin", "cos", "sincos", "tan", "asin", "acos", "atan",
                   "atan2", "sinh", "cosh", "tanh", "pow", "powi", "lround",
                   "llround", "lrint", "llrint");
}

static LLVMValueRef call(Lowering *l, const char *name, LLVMTypeRef result,
                         LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef *types = FERRY_NEW(&l->program->arena, LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
  LLVMValueRef function = LLVMGetNamedFunction(l->program->module, name);
  if (!function)
    function = LLVMAddFunction(l->program->module, name, type);
  return LLVMBuildCall2(l->builder, type, function, arguments, count, "");
}

static bool is_integer(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
}

static LLVMTypeRef element_of(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type)
                                                     : type;
}

static LLVMValueRef convert(Lowering *l, LLVMValueRef value, LLVMTypeRef type) {
  return is_integer(type) ? LLVMBuildIntCast2(l->builder, value, type, true, "")
                          : LLVMBuildFPCast(l->builder, value, type, "");
}

enum { MOST_ARGUMENTS = 3 };

/* Half precision is computed in single. */
static LLVMValueRef call_real(Lowering *l, const char *name, LLVMTypeRef result,
                              LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef real = LLVMTypeOf(arguments[0]) == l->f64 ? l->f64 : l->f32;
  LLVMTypeRef integer = IS_ONE_OF(name, "ldexp", "ilogb")
                            ? LLVMInt32TypeInContext(l->program->context)
                            : l->i64;
  for (unsigned i = 0; i < count; i++)
    arguments[i] = convert(
        l, arguments[i], is_integer(LLVMTypeOf(arguments[i])) ? integer : real);
  name = ferry_format(&l->program->arena, "%s%s",
                      IS_ONE_OF(name, "powi", "pown") ? "__ferry_powi" : name,
                      real == l->f32 ? "f" : "");
  return convert(
      l, call(l, name, is_integer(result) ? integer : real, arguments, count),
      result);
}

/* Applies the function to the first `count` operands, lane by lane. */
static LLVMValueRef map_real(Lowering *l, const char *name, LLVMTypeRef result,
                             LLVMValueRef user, unsigned count) {
  bool is_vector = element_of(result) != result;
  LLVMValueRef all = LLVMGetPoison(result);
  for (unsigned lane = 0; lane < (is_vector ? LLVMGetVectorSize(result) : 1);
       lane++) {
    LLVMValueRef index = LLVMConstInt(l->i64, lane, false),
                 arguments[MOST_ARGUMENTS] = {0};
    for (unsigned i = 0; i < count; i++) {
      arguments[i] = LLVMGetOperand(user, i);
      if (element_of(LLVMTypeOf(arguments[i])) != LLVMTypeOf(arguments[i]))
        arguments[i] =
            LLVMBuildExtractElement(l->builder, arguments[i], index, "");
    }
    LLVMValueRef one = call_real(l, name, element_of(result), arguments, count);
    all = is_vector ? LLVMBuildInsertElement(l->builder, all, one, index, "")
                    : one;
  }
  return all;
}

static bool starts_with_real(LLVMValueRef user) {
  LLVMTypeKind kind =
      LLVMGetTypeKind(element_of(LLVMTypeOf(LLVMGetOperand(user, 0))));
  return kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind ||
         kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static bool has_only_numbers(LLVMValueRef user, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(user, i))) ==
        LLVMPointerTypeKind)
      return false;
  return count <= MOST_ARGUMENTS && starts_with_real(user);
}

/* Gives null for a call that has no counterpart, which is reported later. */
static LLVMValueRef lower_real(Lowering *l, const char *name,
                               LLVMValueRef user) {
  unsigned count = LLVMIsACallInst(user) ? LLVMGetNumArgOperands(user) : 2;
  if (!has_only_numbers(user, count))
    return NULL;
  if (strcmp(name, "sincos") != 0)
    return map_real(l, name, LLVMTypeOf(user), user, count);
  LLVMValueRef both = LLVMGetPoison(LLVMTypeOf(user));
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef one = map_real(l, i ? "cos" : "sin",
                                LLVMTypeOf(LLVMGetOperand(user, 0)), user, 1);
    both = LLVMBuildInsertValue(l->builder, both, one, i, "");
  }
  return both;
}

/* The same bytes as another type. The optimiser removes the variable. */
static LLVMValueRef reinterpret(Lowering *l, LLVMValueRef value,
                                LLVMTypeRef type) {
  LLVMBuilderRef entry = LLVMCreateBuilderInContext(l->program->context);
  LLVMValueRef function =
      LLVMGetBasicBlockParent(LLVMGetInsertBlock(l->builder));
  LLVMPositionBuilderBefore(
      entry, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  LLVMValueRef variable = LLVMBuildAlloca(entry, l->pair, "");
  LLVMDisposeBuilder(entry);
  LLVMBuildStore(l->builder, value, variable);
  return LLVMBuildLoad2(l->builder, type, variable, "");
}

/* A complex argument comes as two reals, as an address, or as one value of
 * whatever type has its size. Moves *next past it. */
static LLVMValueRef take_complex(Lowering *l, LLVMValueRef user, unsigned *next,
                                 LLVMTypeRef real) {
  LLVMTypeRef parts = LLVMVectorType(real, 2);
  LLVMValueRef value = LLVMGetOperand(user, (*next)++);
  if (LLVMTypeOf(value) == real) {
    value = LLVMBuildInsertElement(l->builder, LLVMGetPoison(parts), value,
                                   LLVMConstInt(l->i64, 0, false), "");
    value = LLVMBuildInsertElement(l->builder, value,
                                   LLVMGetOperand(user, (*next)++),
                                   LLVMConstInt(l->i64, 1, false), "");
  } else if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind) {
    value = LLVMBuildLoad2(l->builder, parts, value, "");
    LLVMSetAlignment(value, real == l->f64 ? sizeof(double) : sizeof(float));
  } else {
    value = reinterpret(l, value, parts);
  }
  return LLVMBuildFPCast(l->builder, value, l->pair, "");
}

static LLVMValueRef lower_complex(Lowering *l, const char *name,
                                  LLVMTypeRef real, LLVMValueRef user) {
  unsigned next = 0, count = 0;
  LLVMValueRef arguments[2];
  arguments[count++] = take_complex(l, user, &next, real);
  if (IS_ONE_OF(name, "cmul", "cdiv", "cpow"))
    arguments[count++] = take_complex(l, user, &next, real);
  else if (IS_ONE_OF(name, "cpowi"))
    arguments[count++] = convert(l, LLVMGetOperand(user, next), l->i64);
  bool gives_real = IS_ONE_OF(name, "cabs", "carg");
  LLVMValueRef result =
      call(l, ferry_format(&l->program->arena, "__ferry_%s", name),
           gives_real ? l->f64 : l->pair, arguments, count);
  if (gives_real)
    return convert(l, result, real);
  return reinterpret(l, convert(l, result, LLVMVectorType(real, 2)),
                     LLVMTypeOf(user));
}

static bool is_complex(const char *name) {
  return IS_ONE_OF(name, "cabs", "carg", "csqrt", "cexp", "clog", "cpow",
                   "csin", "ccos", "ctan", "csinh", "ccosh", "ctanh", "casin",
                   "cacos", "catan", "casinh", "cacosh", "catanh");
}

/* What a declaration stands for. With no name it is not for this file. */
typedef struct {
  const char *name;
  bool is_complex, is_single;
} Meaning;

static const struct {
  const char *symbol;
  Meaning meaning;
} helpers[] = {
    {"__muldc3", {"cmul", true, false}},
    {"__mulsc3", {"cmul", true, true}},
    {"__divdc3", {"cdiv", true, false}},
    {"__divsc3", {"cdiv", true, true}},
    {"_FortranAzpowi", {"cpowi", true, false}},
    {"_FortranAcpowi", {"cpowi", true, true}},
    {"_FortranAzpowk", {"cpowi", true, false}},
    {"_FortranAcpowk", {"cpowi", true, true}},
};

static char *up_to(Lowering *l, const char *text, const char *ends) {
  return ferry_copy_text(&l->program->arena, text, strcspn(text, ends));
}

static Meaning meaning_of(Lowering *l, LLVMValueRef function) {
  const char *symbol = ferry_name(function);
  for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++)
    if (strcmp(symbol, helpers[i].symbol) == 0)
      return helpers[i].meaning;
  LLVMTypeRef first = LLVMCountParams(function)
                          ? element_of(LLVMTypeOf(LLVMGetParam(function, 0)))
                          : NULL;
  const char *rest = ferry_after(symbol, "llvm.");
  if (rest) {
    const char *name = up_to(l, rest, ".");
    return (Meaning){
        .name = is_lacking(l->program->request, name, first == l->f64) ? name
                                                                       : NULL};
  }
  rest = ferry_after(symbol, "__ocml_");
  if (rest) {
    const char *name = up_to(l, rest, "_");
    return (Meaning){name, is_complex(name), strstr(rest, "_f32") != NULL};
  }
  rest = ferry_after(symbol, "__nv_");
  char *name = up_to(l, rest ? rest : symbol, "");
  bool is_single = *name && name[strlen(name) - 1] == 'f' && first != l->f64;
  if (is_single)
    name[strlen(name) - 1] = '\0';
  return (Meaning){rest || is_complex(name) ? name : NULL, is_complex(name),
                   is_single};
}

static void lower(Lowering *l, LLVMValueRef user, Meaning meaning) {
  LLVMPositionBuilderBefore(l->builder, user);
  LLVMSetCurrentDebugLocation2(l->builder, LLVMInstructionGetDebugLoc(user));
  LLVMValueRef result =
      meaning.is_complex
          ? lower_complex(l, meaning.name, meaning.is_single ? l->f32 : l->f64,
                          user)
          : lower_real(l, meaning.name, user);
  if (!result)
    return;
  LLVMReplaceAllUsesWith(user, result);
  LLVMInstructionEraseFromParent(user);
}

static void lower_calls(Lowering *l, LLVMValueRef function) {
  Meaning meaning = meaning_of(l, function);
  Values calls = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(function); use && meaning.name;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsACallInst(user) && LLVMGetCalledValue(user) == function &&
        LLVMGetNumArgOperands(user))
      *FERRY_PUSH(&l->program->arena, calls) = user;
  }
  for (size_t i = 0; i < calls.count; i++)
    lower(l, calls.items[i], meaning);
}

/* NVIDIA's back end computes a remainder from a rounded quotient. */
static void lower_remainders(Lowering *l, LLVMValueRef function) {
  Values body = ferry_instructions(&l->program->arena, function);
  for (size_t i = 0; i < body.count; i++)
    if (LLVMGetInstructionOpcode(body.items[i]) == LLVMFRem)
      lower(l, body.items[i], (Meaning){.name = "fmod"});
}

bool ferry_link_mathematics(Program *program) {
  LLVMContextRef context = program->context;
  Lowering l = {program,
                LLVMCreateBuilderInContext(context),
                LLVMFloatTypeInContext(context),
                LLVMDoubleTypeInContext(context),
                LLVMInt64TypeInContext(context),
                LLVMVectorType(LLVMDoubleTypeInContext(context), 2)};
  for (LLVMValueRef function = LLVMGetFirstFunction(program->module); function;
       function = LLVMGetNextFunction(function))
    if (LLVMIsDeclaration(function))
      lower_calls(&l, function);
    else
      lower_remainders(&l, function);
  LLVMDisposeBuilder(l.builder);
  return ferry_link_library(program, "math.bc");
}
