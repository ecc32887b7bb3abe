/* What a function's callers know of it, and the resident form of a function
 * that leaves its maps to them. */
#include "translation/offload/offloader.h"

void ferry_summarize_function(Offloader *o, Function *function,
                              const Survey *survey) {
  MlirBlock body = ferry_entry_block(function->op, 0);
  size_t count = (size_t)mlirBlockGetNumArguments(body);
  function->parameters = FERRY_NEW(&o->arena, unsigned, count + 1);
  for (size_t i = 0; i < count; ++i) {
    unsigned effects =
        ferry_effects_on(survey, mlirBlockGetArgument(body, (intptr_t)i));
    function->parameters[i] = (effects & ~(ON_DEVICE | OVERWRITES)) |
                              (effects & ON_DEVICE ? MAY_MAP : 0);
  }
  unsigned elsewhere = 0;
  for (size_t i = 0; i < survey->blind_touches.count; ++i)
    elsewhere |= survey->blind_touches.items[i].effects;
  for (size_t i = 0; i < survey->touches.count; ++i)
    if (ferry_family(survey->touches.items[i].memref)->origins &
        (FROM_GLOBAL | FROM_UNKNOWN))
      elsewhere |= survey->touches.items[i].effects;
  function->elsewhere = elsewhere & ~(ON_DEVICE | OVERWRITES);
}

void ferry_split_function(Offloader *o, Function *function,
                          unsigned *parameters) {
  MlirOperation op = function->op;
  MlirOperation inner = ferry_insert_statement("func.func", 0, NULL, 1, op);
  MlirType type = ferry_type_attribute(op, "function_type");
  ferry_set_attribute(inner, "function_type", mlirTypeAttrGet(type));
  ferry_set_attribute(inner, "sym_visibility", ferry_new_string(op, "private"));
  ferry_set_attribute(
      inner, "sym_name",
      ferry_new_string(
          op, ferry_format(&o->arena, "%s.resident",
                           ferry_string_attribute(op, "sym_name").data)));
  mlirSymbolTableInsert(o->symbols, inner);
  mlirRegionTakeBody(mlirOperationGetRegion(inner, 0),
                     mlirOperationGetRegion(op, 0));
  function->resident = ferry_track_function(o, inner);
  function->resident->parameters = parameters;

  MlirOperation end = ferry_add_block(op, 0, "func.return");
  MlirOperationState state = ferry_begin_op("func.call", end);
  for (intptr_t i = 0; i < mlirFunctionTypeGetNumInputs(type); ++i) {
    MlirValue old = mlirBlockGetArgument(ferry_entry_block(inner, 0), i);
    MlirValue argument =
        mlirBlockAddArgument(mlirOperationGetBlock(end), mlirValueGetType(old),
                             mlirValueGetLocation(old));
    mlirOperationStateAddOperands(&state, 1, &argument);
  }
  for (intptr_t i = 0; i < mlirFunctionTypeGetNumResults(type); ++i)
    mlirOperationStateAddResults(
        &state, 1, (MlirType[]){mlirFunctionTypeGetResult(type, i)});
  ferry_add_attribute(
      &state, "callee",
      mlirFlatSymbolRefAttrGet(mlirOperationGetContext(op),
                               ferry_string_attribute(inner, "sym_name")));
  MlirOperation call = ferry_insert_op(&state, end);
  Values results = {0};
  for (intptr_t i = 0; i < mlirOperationGetNumResults(call); ++i)
    *FERRY_PUSH(&o->arena, results) = mlirOperationGetResult(call, i);
  mlirOperationSetOperands(end, (intptr_t)results.count, results.items);
}
