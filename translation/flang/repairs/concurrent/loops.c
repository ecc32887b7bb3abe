/* Flang offloads `do concurrent` as a nest of 64-bit loops whose bounds and
 * steps are all variables, of which only the first is divided among the
 * threads.
 *
 * The iterations are independent and in no order. So on the device all loops
 * are collapsed, and the one whose index is mostly the first subscript goes
 * innermost, so that neighbouring threads touch neighbouring elements. Constant
 * bounds are constants again, and the loops are as narrow as their indices. */
#include "translation/flang/descriptor.h"
#include "translation/flang/repairs/concurrent/concurrent.h"
#include "translation/flang/repairs/targets.h"
#include "translation/support/table.h"

#include "mlir-c/BuiltinTypes.h"

enum { BOUNDS = 3 }; /* the lower, the upper and the step */

typedef struct {
  MlirValue bounds[BOUNDS];
  FERRY_LIST(MlirOperation) conversions; /* of the index to its own type */
  double position; /* the mean of those that it has among subscripts */
} Concurrent;

/* What the host stored in the temporary that a bound is loaded from; null if
 * the loop is not of this kind. */
static MlirValue on_host(MlirValue bound) {
  MlirOperation op = ferry_defining_op(bound);
  op = ferry_op_is(op, "fir.load")
           ? ferry_defining_op(mlirOperationGetOperand(op, 0))
           : (MlirOperation){0};
  op = ferry_op_is(op, "hlfir.declare")
           ? ferry_map_of_argument(mlirOperationGetOperand(op, 0))
           : (MlirOperation){0};
  if (!op.ptr || *ferry_map_label(op) ||
      !mlirTypeIsAIndex(mlirValueGetType(bound)))
    return (MlirValue){0};
  for (MlirOpOperand use = mlirValueGetFirstUse(ferry_map_address(op)); use.ptr;
       use = mlirOpOperandGetNextUse(use))
    if (ferry_op_is(mlirOpOperandGetOwner(use), "fir.store"))
      return mlirOperationGetOperand(mlirOpOperandGetOwner(use), 0);
  return (MlirValue){0};
}

static MlirValue remake_bound(MlirValue bound, MlirType type,
                              MlirOperation place) {
  MlirOperation source = ferry_defining_op(on_host(bound));
  while (ferry_op_is(source, "fir.convert"))
    source = ferry_defining_op(mlirOperationGetOperand(source, 0));
  if (ferry_op_is(source, "arith.constant"))
    bound = ferry_insert_bound(
        mlirIntegerAttrGetValueInt(ferry_attribute(source, "value")), place);
  return ferry_insert_plain("fir.convert", type, 1, &bound, place);
}

static double mean_position(Arena *arena, MlirValue index) {
  static const char *const passing[] = {"fir.convert",      "fir.load",
                                        "arith.addi",       "arith.subi",
                                        "hlfir.no_reassoc", NULL};
  Values values = {0};
  Table seen = {0};
  *FERRY_PUSH(arena, values) = index;
  double sum = 0, count = 0;
  for (size_t i = 0; i < values.count; ++i)
    for (MlirOpOperand use = mlirValueGetFirstUse(values.items[i]); use.ptr;
         use = mlirOpOperandGetNextUse(use)) {
      MlirOperation user = mlirOpOperandGetOwner(use);
      unsigned operand = mlirOpOperandGetOperandNumber(use);
      MlirValue next = {0};
      if (ferry_op_is_among(user, passing)) {
        next = mlirOperationGetResult(user, 0);
      } else if (ferry_op_is(user, "fir.store") && operand == 0) {
        next = mlirOperationGetOperand(user, 1);
      } else if (ferry_op_is(user, "hlfir.designate") && operand > 0) {
        sum += operand;
        ++count;
      }
      if (next.ptr && !ferry_table_get(&seen, next.ptr)) {
        ferry_table_set(arena, &seen, next.ptr, next.ptr);
        *FERRY_PUSH(arena, values) = next;
      }
    }
  return count ? sum / count : DESCRIPTOR_HIGHEST_RANK + 1;
}

/* Gives the width of the index's own type, or 0 if the loop is not flang's. */
static unsigned read_loop(Arena *arena, MlirOperation nest, intptr_t number,
                          Concurrent *loop) {
  intptr_t count = mlirOperationGetNumOperands(nest) / BOUNDS;
  for (intptr_t i = 0; i < BOUNDS; ++i) {
    loop->bounds[i] = mlirOperationGetOperand(nest, i * count + number);
    if (!on_host(loop->bounds[i]).ptr)
      return 0;
  }
  MlirValue index = mlirBlockGetArgument(ferry_entry_block(nest, 0), number);
  unsigned width = 32;
  for (MlirOpOperand use = mlirValueGetFirstUse(index); use.ptr;
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    MlirType type = ferry_op_is(user, "fir.convert")
                        ? mlirValueGetType(mlirOperationGetResult(user, 0))
                        : (MlirType){0};
    if (!type.ptr || !mlirTypeIsAInteger(type))
      return 0;
    *FERRY_PUSH(arena, loop->conversions) = user;
    width = mlirIntegerTypeGetWidth(type) > 32 ? 64 : width;
  }
  loop->position = mean_position(arena, index);
  return width;
}

static MlirWalkResult arrange(MlirOperation nest, void *data) {
  const Site *site = data;
  if (!ferry_op_is(nest, "omp.loop_nest"))
    return MlirWalkResultAdvance;
  intptr_t count = mlirOperationGetNumOperands(nest) / BOUNDS;
  Concurrent *loops = FERRY_NEW(site->arena, Concurrent, (size_t)count);
  unsigned width = 0;
  for (intptr_t i = 0; i < count; ++i) {
    Concurrent loop = {0};
    unsigned own = read_loop(site->arena, nest, i, &loop);
    if (!own)
      return MlirWalkResultInterrupt;
    width = own > width ? own : width;
    intptr_t place = i;
    for (; place > 0 && loops[place - 1].position < loop.position; --place)
      loops[place] = loops[place - 1];
    loops[place] = loop;
  }
  MlirType type = mlirIntegerTypeGet(mlirOperationGetContext(nest), width);
  MlirOperation teams = ferry_ancestor(nest, "omp.teams");
  for (intptr_t i = 0; i < count; ++i) {
    MlirValue index = mlirBlockGetArgument(ferry_entry_block(nest, 0), i);
    mlirValueSetType(index, type);
    for (size_t n = 0; n < loops[i].conversions.count; ++n)
      mlirOperationSetOperand(loops[i].conversions.items[n], 0, index);
    for (intptr_t n = 0; n < BOUNDS; ++n)
      mlirOperationSetOperand(nest, n * count + i,
                              remake_bound(loops[i].bounds[n], type, teams));
  }
  ferry_set_parsed(nest, "collapse_num_loops",
                   ferry_format(site->arena, "%d : i64", (int)count));
  return MlirWalkResultInterrupt;
}

void ferry_arrange_concurrent_loops(const Site *site) {
  if (ferry_is_device_module(site->module))
    mlirOperationWalk(site->op, arrange, (void *)site, MlirWalkPreOrder);
}
