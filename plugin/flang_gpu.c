/* Flang compiles for a GPU as for a CPU that has its run-time library and a
 * large heap. Here array syntax is written out as loops at every -O level, and
 * small temporaries leave the heap. Flang also gives up on two kinds of
 * mathematics, before Ferry's translation would see them. */

#include "plugin/flang_gpu.h"

#include "plugin/flang_pipelines.h"
#include "translation/ir/ir.h"

#include "mlir-c/BuiltinTypes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* For AMD, a real to an integer power becomes a call that takes 32 bits, and
 * any other integer is an error. Such a power is computed as a real one. */
static MlirWalkResult mend_power(MlirOperation op, void *unused) {
  (void)unused;
  if (!ferry_op_is(op, "math.fpowi"))
    return MlirWalkResultAdvance;
  MlirValue operands[] = {mlirOperationGetOperand(op, 0),
                          mlirOperationGetOperand(op, 1)};
  MlirType real = mlirValueGetType(operands[0]),
           integer = mlirValueGetType(operands[1]);
  if (!mlirTypeIsAInteger(integer) || mlirIntegerTypeGetWidth(integer) == 32)
    return MlirWalkResultAdvance;
  static const char *const steps[] = {"arith.sitofp", "math.powf"};
  for (int i = 0; i < 2; i++) {
    MlirOperationState state = mlirOperationStateGet(
        mlirStringRefCreateFromCString(steps[i]), mlirOperationGetLocation(op));
    mlirOperationStateAddOperands(&state, 1 + i, operands + 1 - i);
    mlirOperationStateAddResults(&state, 1, &real);
    MlirOperation step = mlirOperationCreate(&state);
    mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(op), op, step);
    operands[1] = mlirOperationGetResult(step, 0);
  }
  mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(op, 0), operands[1]);
  mlirOperationDestroy(op);
  return MlirWalkResultAdvance;
}

/* Whether a fir.allocmem takes a few numbers, and always as many. Its type is
 * printed as !fir.array<3x?xf64>, and each `?` has an operand. */
static bool is_small(MlirOperation allocation, Arena *arena) {
  enum { MOST_ELEMENTS = 128 };
  char *text =
      ferry_type_text(arena, ferry_type_attribute(allocation, "in_type"));
  if (strncmp(text, "!fir.array<", strlen("!fir.array<")) != 0)
    return false;
  text += strlen("!fir.array<");
  int64_t count = 1;
  for (intptr_t operand = 0; *text == '?' || isdigit((unsigned char)*text);
       text = strchr(text, 'x') + 1) {
    int64_t extent = strtoll(text, NULL, 10);
    if (*text == '?') {
      if (operand == mlirOperationGetNumOperands(allocation))
        return false;
      MlirOperation source =
          ferry_defining_op(mlirOperationGetOperand(allocation, operand++));
      if (!ferry_op_is(source, "arith.constant"))
        return false;
      extent = mlirIntegerAttrGetValueInt(ferry_attribute(source, "value"));
    }
    if (extent < 0 || extent > MOST_ELEMENTS || count * extent > MOST_ELEMENTS)
      return false;
    count *= extent;
  }
  return *text != '!' ||
         strncmp(text, "!fir.logical", strlen("!fir.logical")) == 0;
}

/* A thread's stack is small too, so `stack-arrays` must leave the others. */
static MlirWalkResult keep_on_heap(MlirOperation op, void *unused) {
  (void)unused;
  if (!ferry_op_is(op, "fir.allocmem"))
    return MlirWalkResultAdvance;
  Arena arena = {0};
  if (!is_small(op, &arena))
    ferry_set_parsed(op, "fir.must_be_heap", "true");
  ferry_free_arena(&arena);
  return MlirWalkResultAdvance;
}

/* Without the passes, the link reports what the GPU then lacks. */
static bool run_added(bool add(MlirPassManager), MlirOperation module) {
  MlirPassManager manager =
      mlirPassManagerCreate(mlirOperationGetContext(module));
  bool ok = !add(manager) || ferry_run_pipeline(manager, module);
  mlirPassManagerDestroy(manager);
  return ok;
}

/* Flang's own pipeline then finds no HLFIR left. */
static bool lower_arrays(MlirPassManager manager, MlirOperation module) {
  if (!run_added(ferry_add_hlfir_pipeline, module))
    return false;
  if (ferry_has_pass(manager, "stack-arrays"))
    return true;
  mlirOperationWalk(module, keep_on_heap, NULL, MlirWalkPostOrder);
  return run_added(ferry_add_stack_arrays, module);
}

bool ferry_before_gpu_passes(MlirPassManager manager, MlirOperation module) {
  if (ferry_has_pass(manager, "bufferize-hlfir") &&
      ferry_flag_attribute(module, "omp.is_target_device") &&
      !lower_arrays(manager, module))
    return false;
  MlirStringRef triple = ferry_string_attribute(module, "llvm.target_triple");
  /* flang knows no way to pass a complex number on NVIDIA's GPUs, and aborts.
   * Left as it is, one goes as a pair, which the back end can pass. */
  if (triple.length && strncmp(triple.data, "nvptx", strlen("nvptx")) == 0)
    ferry_set_pass_options(manager, "target-rewrite",
                           "no-complex-conversion=true");
  else
    mlirOperationWalk(module, mend_power, NULL, MlirWalkPostOrder);
  return true;
}
