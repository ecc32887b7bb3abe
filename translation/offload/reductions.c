/* An scf.reduce gives only the way to combine two values. OpenMP also needs the
 * value that each thread starts with. That is known for the usual operations.
 * For any other, the variable gets a flag that says whether it has a value. */
#include "translation/offload/offloader.h"
#include "translation/read/read.h"

typedef enum { NUMBER, LOWEST, HIGHEST, UNKNOWN } Identity;

typedef struct {
  const char *name;
  Identity identity;
  double number;
} Combiner;

/* The extremes of floats would start from an infinity or a NaN, and -ffast-math
 * promises LLVM that there are none. */
static const Combiner *find_combiner(MlirOperation op) {
  static const Combiner all[] = {
      {"arith.addf", NUMBER, -0.0},   {"arith.mulf", NUMBER, 1},
      {"arith.maximumf", UNKNOWN, 0}, {"arith.minimumf", UNKNOWN, 0},
      {"arith.maxnumf", UNKNOWN, 0},  {"arith.minnumf", UNKNOWN, 0},
      {"arith.addi", NUMBER, 0},      {"arith.muli", NUMBER, 1},
      {"arith.andi", NUMBER, -1},     {"arith.ori", NUMBER, 0},
      {"arith.xori", NUMBER, 0},      {"arith.maxui", NUMBER, 0},
      {"arith.minui", NUMBER, -1},    {"arith.maxsi", LOWEST, 0},
      {"arith.minsi", HIGHEST, 0},    {"complex.add", UNKNOWN, 0},
      {"complex.mul", UNKNOWN, 0}};
  for (size_t i = 0; i < sizeof all / sizeof *all; ++i)
    if (ferry_op_is(op, all[i].name))
      return &all[i];
  return NULL;
}

bool ferry_is_combiner(MlirOperation op) { return find_combiner(op) != NULL; }

/* Of a block that applies one known op to its two arguments; else null. */
static MlirAttribute identity_of(MlirBlock block, MlirType lowered) {
  MlirOperation op = ferry_defining_op(
      mlirOperationGetOperand(mlirBlockGetTerminator(block), 0));
  const Combiner *combiner = find_combiner(op);
  MlirAttribute none = {0};
  if (!combiner || combiner->identity == UNKNOWN)
    return none;
  MlirValue a = mlirOperationGetOperand(op, 0),
            b = mlirOperationGetOperand(op, 1);
  if (a.ptr == b.ptr || ferry_defining_op(a).ptr || ferry_defining_op(b).ptr)
    return none;
  if (mlirTypeIsAFloat(lowered))
    return mlirFloatAttrDoubleGet(mlirTypeGetContext(lowered), lowered,
                                  combiner->number);
  if (!ferry_op_begins(op, "arith.") || !mlirTypeIsAInteger(lowered) ||
      mlirTypeIsAFloat(mlirValueGetType(a)) ||
      mlirIntegerTypeGetWidth(lowered) > 64)
    return none;
  uint64_t sign = UINT64_C(1) << (mlirIntegerTypeGetWidth(lowered) - 1);
  return mlirIntegerAttrGet(
      lowered,
      combiner->identity == NUMBER
          ? (int64_t)combiner->number
          : (int64_t)(combiner->identity == LOWEST ? -sign : sign - 1));
}

static MlirType type_of(Reducer reduction) {
  return ferry_type_attribute(reduction.recipe, "type");
}

enum { VALUE, FLAG };

static MlirValue field_of(MlirValue pair, int64_t field, MlirOperation place) {
  MlirValue value = ferry_insert_plain(
      "llvm.extractvalue",
      mlirLLVMStructTypeGetElementType(mlirValueGetType(pair), field), 1, &pair,
      place);
  ferry_set_position(value, 1, &field);
  return value;
}

static MlirValue wrap(Reducer reduction, MlirValue value, MlirOperation place) {
  MlirType type = type_of(reduction);
  if (!reduction.has_flag)
    return ferry_cast(value, type, place);
  MlirValue fields[] = {
      ferry_cast(value, mlirLLVMStructTypeGetElementType(type, VALUE), place),
      {0}};
  fields[FLAG] = ferry_insert_constant(
      mlirBoolAttrGet(mlirTypeGetContext(type), true), place);
  MlirValue pair = ferry_insert_plain("llvm.mlir.zero", type, 0, NULL, place);
  for (int64_t i = VALUE; i <= FLAG; ++i) {
    pair = ferry_insert_plain("llvm.insertvalue", type,
                              FERRY_VALUES(pair, fields[i]), place);
    ferry_set_position(pair, 1, &i);
  }
  return pair;
}

static MlirValue unwrap(Reducer reduction, MlirValue value, MlirType type,
                        MlirOperation place) {
  return ferry_cast(reduction.has_flag ? field_of(value, VALUE, place) : value,
                    type, place);
}

/* Moves a block's ops, applied to two values, and gives what it yields. */
static MlirValue apply(MlirBlock block, const MlirValue *arguments,
                       MlirOperation place) {
  for (intptr_t i = 0; i < 2; ++i)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(block, i), arguments[i]);
  ferry_move_body(block, place);
  return mlirOperationGetOperand(mlirBlockGetTerminator(block), 0);
}

static MlirValue combine(Reducer reduction, MlirBlock source,
                         const MlirValue *both, MlirOperation place) {
  MlirType type = mlirValueGetType(mlirBlockGetArgument(source, 0));
  MlirValue values[2];
  for (size_t i = 0; i < 2; ++i)
    values[i] = unwrap(reduction, both[i], type, place);
  return wrap(reduction, apply(source, values, place), place);
}

static void yield(MlirOperation end, MlirValue value) {
  mlirOperationSetOperands(end, 1, &value);
}

static MlirValue combine_if_both(Reducer reduction, MlirBlock source,
                                 const MlirValue *both, MlirOperation place) {
  MlirType type = type_of(reduction);
  MlirValue has_first = field_of(both[0], FLAG, place);
  MlirValue has_both = ferry_compute("arith.andi", has_first,
                                     field_of(both[1], FLAG, place), place);
  MlirValue either = ferry_insert_plain(
      "llvm.select", type, FERRY_VALUES(has_first, both[0], both[1]), place);
  MlirOperationState state = ferry_begin_op("scf.if", place);
  mlirOperationStateAddOperands(&state, 1, &has_both);
  mlirOperationStateAddResults(&state, 1, &type);
  mlirOperationStateAddOwnedRegions(
      &state, 2, (MlirRegion[]){mlirRegionCreate(), mlirRegionCreate()});
  MlirOperation choice = ferry_insert_op(&state, place);
  MlirOperation then = ferry_add_block(choice, 0, "scf.yield");
  yield(then, combine(reduction, source, both, then));
  yield(ferry_add_block(choice, 1, "scf.yield"), either);
  return mlirOperationGetResult(choice, 0);
}

static void repeat_constant(MlirOpOperand use, void *unused) {
  (void)unused;
  MlirOperation user = mlirOpOperandGetOwner(use);
  if (ferry_op_is(user, "scf.reduce"))
    return;
  MlirOperation copy =
      ferry_insert_clone(ferry_defining_op(mlirOpOperandGetValue(use)), user);
  mlirOperationSetOperand(user, mlirOpOperandGetOperandNumber(use),
                          mlirOperationGetResult(copy, 0));
}

Reducer ferry_declare_reduction(Offloader *o, MlirOperation reduce,
                                intptr_t index) {
  enum { REGIONS = 6 };
  MlirContext context = mlirOperationGetContext(reduce);
  MlirBlock source = ferry_entry_block(reduce, index);
  ferry_shim_visit_outer_uses(reduce, repeat_constant, NULL);
  MlirType type = ferry_shim_lowered_type(
      mlirValueGetType(mlirBlockGetArgument(source, 0)));
  MlirAttribute identity = identity_of(source, type);
  if (!identity.ptr)
    type = mlirLLVMStructTypeLiteralGet(
        context, 2, (MlirType[]){type, mlirIntegerTypeGet(context, 1)}, false);
  Reducer r = {
      ferry_insert_statement("omp.declare_reduction", 0, NULL, REGIONS, reduce),
      !identity.ptr};
  ferry_set_attribute(r.recipe, "type", mlirTypeAttrGet(type));
  ferry_set_attribute(
      r.recipe, "sym_name",
      ferry_new_string(reduce, ferry_format(&o->arena, "ferry.reduction.%zu",
                                            o->reduction_count++)));
  mlirOperationRemoveFromParent(r.recipe);
  mlirSymbolTableInsert(o->symbols, r.recipe);

  MlirOperation end = ferry_add_block(r.recipe, REDUCTION_INIT, "omp.yield");
  ferry_add_argument(mlirOperationGetBlock(end), type);
  yield(end, identity.ptr
                 ? ferry_insert_constant(identity, end)
                 : ferry_insert_plain("llvm.mlir.zero", type, 0, NULL, end));
  end = ferry_add_block(r.recipe, REDUCTION_COMBINE, "omp.yield");
  MlirValue both[2];
  for (size_t i = 0; i < 2; ++i)
    both[i] = ferry_add_argument(mlirOperationGetBlock(end), type);
  yield(end, (r.has_flag ? combine_if_both : combine)(r, source, both, end));

  return r;
}

MlirValue ferry_begin_reduction(Reducer reduction, MlirValue value,
                                MlirOperation place) {
  return ferry_store_in_cell(wrap(reduction, value, place), place);
}

void ferry_accumulate(Reducer reduction, MlirValue cell, MlirValue value,
                      MlirOperation place) {
  MlirValue both[2] = {
      ferry_insert_plain("llvm.load", type_of(reduction), 1, &cell, place)};
  both[1] = wrap(reduction, value, place);
  MlirOperation donor = mlirOperationClone(reduction.recipe);
  MlirValue sum =
      apply(ferry_entry_block(donor, REDUCTION_COMBINE), both, place);
  mlirOperationDestroy(donor);
  ferry_insert_statement("llvm.store", FERRY_VALUES(sum, cell), 0, place);
}

MlirValue ferry_end_reduction(Reducer reduction, MlirValue cell, MlirType type,
                              MlirOperation place) {
  return unwrap(
      reduction,
      ferry_insert_plain("llvm.load", type_of(reduction), 1, &cell, place),
      type, place);
}
