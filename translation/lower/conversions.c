/* The conversions to bf16, for which LLVM calls a library that may lack them.
 */
#include "translation/lower/steps.h"

#define DEFINITION(name, type)                                                 \
  "llvm.func weak hidden @" name "(%x: " type ") -> bf16 attributes {"         \
  "omp.declare_target = #omp.declaretarget<device_type = (any), "              \
  "capture_clause = (to)>} {\n"

/* Rounds to the nearest, and to even in a tie. A NaN stays one. */
static const char from_float[] = DEFINITION(
    "__truncsfbf2",
    "f32") "  %one = llvm.mlir.constant(1 : i32) : i32\n"
           "  %shift = llvm.mlir.constant(16 : i32) : i32\n"
           "  %half = llvm.mlir.constant(0x7fff : i32) : i32\n"
           "  %quiet = llvm.mlir.constant(0x400000 : i32) : i32\n"
           "  %bits = llvm.bitcast %x : f32 to i32\n"
           "  %high = llvm.lshr %bits, %shift : i32\n"
           "  %odd = llvm.and %high, %one : i32\n"
           "  %bias = llvm.add %half, %odd : i32\n"
           "  %rounded = llvm.add %bits, %bias : i32\n"
           "  %nan = llvm.or %bits, %quiet : i32\n"
           "  %is_nan = llvm.fcmp \"uno\" %x, %x : f32\n"
           "  %chosen = llvm.select %is_nan, %nan, %rounded : i1, i32\n"
           "  %top = llvm.lshr %chosen, %shift : i32\n"
           "  %short = llvm.trunc %top : i32 to i16\n"
           "  %result = llvm.bitcast %short : i16 to bf16\n"
           "  llvm.return %result : bf16\n"
           "}\n";

/* Rounding twice is as good as once if the first step rounds to odd. */
static const char from_double[] = DEFINITION(
    "__truncdfbf2",
    "f64") "  %near = llvm.fptrunc %x : f64 to f32\n"
           "  %back = llvm.fpext %near : f32 to f64\n"
           "  %size = llvm.intr.fabs(%x) : (f64) -> f64\n"
           "  %near_size = llvm.intr.fabs(%back) : (f64) -> f64\n"
           "  %is_above = llvm.fcmp \"ogt\" %near_size, %size : f64\n"
           "  %is_inexact = llvm.fcmp \"one\" %back, %x : f64\n"
           "  %above = llvm.zext %is_above : i1 to i32\n"
           "  %inexact = llvm.zext %is_inexact : i1 to i32\n"
           "  %bits = llvm.bitcast %near : f32 to i32\n"
           "  %below = llvm.sub %bits, %above : i32\n"
           "  %odd = llvm.or %below, %inexact : i32\n"
           "  %float = llvm.bitcast %odd : i32 to f32\n"
           "  %result = llvm.fptrunc %float : f32 to bf16\n"
           "  llvm.return %result : bf16\n"
           "}\n";

static MlirWalkResult find_bf16(MlirOperation op, void *found) {
  if (!ferry_op_begins(op, "llvm.") || !mlirOperationGetNumResults(op))
    return MlirWalkResultAdvance;
  MlirType type = mlirValueGetType(mlirOperationGetResult(op, 0));
  if (!mlirTypeIsABF16(
          mlirTypeIsAVector(type) ? mlirShapedTypeGetElementType(type) : type))
    return MlirWalkResultAdvance;
  *(MlirOperation *)found = op;
  return MlirWalkResultInterrupt;
}

/* LLVM computes with bf16 on x86-64 through two functions of the compiler's
 * runtime, which GCC's has only from release 13. */
void ferry_define_conversions(MlirOperation module) {
  MlirOperation user = {0};
  mlirOperationWalk(module, find_bf16, &user, MlirWalkPreOrder);
  if (!user.ptr)
    return;
  MlirSymbolTable symbols = mlirSymbolTableCreate(module);
  ferry_define(symbols, "__truncsfbf2", from_float, user);
  ferry_define(symbols, "__truncdfbf2", from_double, user);
  mlirSymbolTableDestroy(symbols);
}
