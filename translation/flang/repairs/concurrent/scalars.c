/* An iteration of `do concurrent` may define a scalar that no clause names,
 * and then use it. If only one iteration defines it, the value outlasts the
 * loop. Flang captures such a scalar by copy, so the threads of a team race on
 * it, and nothing comes back.
 *
 * Each thread therefore gets a copy. One that has changed its copy stores that
 * in the original, unless every iteration defines it: a temporary, or the index
 * of an inner loop, is undefined afterwards and not worth a transfer. */
#include "translation/flang/repairs/concurrent/concurrent.h"

#include "mlir-c/BuiltinTypes.h"

typedef struct {
  const Site *site;
  FERRY_LIST(MlirOpOperand) uses;
  bool is_defined, is_temporary, is_in_clause;
  bool is_passed; /* to what may define it or not */
} Scalar;

/* The callee is pure, so a function changes none of its arguments. */
static bool call_may_define(const Site *site, MlirOpOperand use) {
  MlirOperation call = mlirOpOperandGetOwner(use);
  if (mlirOperationGetNumResults(call))
    return false;
  if (ferry_op_is(call, "fir.dispatch"))
    return true;
  MlirOperation callee =
      ferry_named_op(site->symbols, ferry_attribute(call, "callee"));
  MlirBlock body = callee.ptr ? ferry_entry_block(callee, 0) : (MlirBlock){0};
  intptr_t number = mlirOpOperandGetOperandNumber(use);
  return !body.ptr || number >= mlirBlockGetNumArguments(body) ||
         !ferry_declares(
             site->arena,
             ferry_declaration_of(mlirBlockGetArgument(body, number)),
             "intent_in");
}

/* A masked or defined assignment yields its right side, and then its left. */
static bool may_define(const Site *site, MlirOpOperand use) {
  MlirOperation op = mlirOpOperandGetOwner(use);
  if (ferry_op_is(op, "fir.call") || ferry_op_is(op, "fir.dispatch"))
    return call_may_define(site, use);
  if (!ferry_op_is(op, "hlfir.yield"))
    return !ferry_op_is(op, "fir.load") && !ferry_op_is(op, "fir.is_present");
  MlirOperation parent = mlirOperationGetParentOperation(op);
  return ferry_op_is(parent, "hlfir.region_assign") &&
         mlirOperationGetBlock(op).ptr == ferry_entry_block(parent, 1).ptr;
}

/* An inner loop stores its index even if it makes no turn. */
static bool is_in_every_iteration(const Site *site, MlirOperation definition) {
  if (ferry_op_is(definition, "hlfir.assign"))
    return ferry_op_is(mlirOperationGetParentOperation(definition),
                       "omp.loop_nest");
  MlirOperation branch = ferry_ancestor(definition, "fir.if");
  return !branch.ptr || !ferry_is_within(branch, site->op);
}

/* Follows the scalar to its parts, and to other names for it. */
static void survey(Scalar *scalar, MlirValue name, bool is_whole) {
  for (MlirOpOperand use = mlirValueGetFirstUse(name); use.ptr;
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation op = mlirOpOperandGetOwner(use);
    if (is_whole)
      *FERRY_PUSH(scalar->site->arena, scalar->uses) = use;
    scalar->is_in_clause |=
        ferry_op_begins(op, "omp.") || !ferry_ancestor(op, "omp.loop_nest").ptr;
    if (ferry_op_is(op, "hlfir.assign") || ferry_op_is(op, "fir.store")) {
      bool is_target = mlirOpOperandGetOperandNumber(use) == 1;
      scalar->is_defined |= is_target;
      scalar->is_passed |= !is_target && ferry_op_is(op, "fir.store");
      scalar->is_temporary |=
          is_target && is_whole && is_in_every_iteration(scalar->site, op);
    } else if (ferry_op_is_among(op,
                                 FERRY_NAMES("hlfir.declare", "hlfir.designate",
                                             "fir.convert", "fir.embox"))) {
      for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i)
        survey(scalar, mlirOperationGetResult(op, i), false);
    } else {
      scalar->is_passed |= may_define(scalar->site, use);
    }
  }
}

static MlirValue load_bits(Arena *arena, MlirValue address, unsigned width,
                           int64_t part, MlirOperation place) {
  MlirType bits = mlirIntegerTypeGet(mlirOperationGetContext(place), width);
  MlirValue parts = ferry_insert_plain(
      "fir.convert",
      ferry_type_from_text(
          place, ferry_format(arena, "!fir.ref<!fir.array<?xi%u>>", width)),
      1, &address, place);
  MlirValue number = ferry_insert_bound(part, place);
  MlirValue element = ferry_insert_plain(
      "fir.coordinate_of",
      ferry_type_from_text(place, ferry_format(arena, "!fir.ref<i%u>", width)),
      FERRY_VALUES(parts, number), place);
  ferry_set_attribute(ferry_defining_op(element), "baseType",
                      mlirTypeAttrGet(mlirValueGetType(parts)));
  return ferry_insert_load(element, bits, place);
}

/* Bits are compared, since a NaN differs from itself. */
static void store_if_changed(Arena *arena, MlirValue copy, MlirValue initial,
                             MlirValue original, MlirType type,
                             MlirOperation end) {
  bool is_complex = mlirTypeIsAComplex(type);
  unsigned width = ferry_scalar_width(
      arena, is_complex ? mlirComplexTypeGetElementType(type) : type);
  for (int64_t part = 0; part <= is_complex; ++part) {
    MlirValue before = load_bits(arena, initial, width, part, end);
    MlirValue after = load_bits(arena, copy, width, part, end);
    MlirOperation place =
        ferry_insert_branch(ferry_insert_differs(before, after, end), end);
    ferry_insert_store(ferry_insert_load(copy, type, place), original, place);
  }
}

enum { OPTIONAL = 1, COMPARED = 2 };

/* Gives a new variable with the original's value, or 0 if that is absent. One
 * that will be compared is loaded as volatile: it may have no value yet, and
 * LLVM would take the comparison for unreachable. */
static MlirValue insert_copy(Arena *arena, MlirValue original, MlirType type,
                             unsigned traits, MlirOperation place) {
  MlirValue copy = ferry_insert_alloca(type, mlirValueGetType(original), place);
  if (traits & OPTIONAL) {
    MlirValue zero = ferry_insert_plain("fir.zero_bits", type, 0, NULL, place);
    ferry_insert_store(zero, copy, place);
    place =
        ferry_insert_branch(ferry_insert_is_present(original, place), place);
  }
  if (traits & COMPARED) {
    const char *text = ferry_format(arena, "!fir.ref<%s, volatile>",
                                    ferry_type_text(arena, type));
    original = ferry_insert_plain("fir.volatile_cast",
                                  ferry_type_from_text(place, text), 1,
                                  &original, place);
  }
  ferry_insert_store(ferry_insert_load(original, type, place), copy, place);
  return copy;
}

/* Most likely the loop only reads such a scalar. It must then see the host's
 * value, even if there is a resident copy, and must not write to a literal. */
static void map_stand_in(const Site *site, MlirOperation map, MlirType type,
                         unsigned traits) {
  MlirValue original = ferry_map_address(map);
  MlirValue copy = insert_copy(site->arena, original, type, traits, map);
  MlirValue initial = insert_copy(site->arena, copy, type, 0, map);
  if (traits & OPTIONAL) {
    mlirOperationSetOperand(
        map, 0, ferry_select_if_present(original, copy, original, map));
  } else {
    mlirOperationSetOperand(map, 0, copy);
    ferry_set_parsed(map, "ferry.never_absent", "unit");
  }
  store_if_changed(site->arena, copy, initial, original, type,
                   mlirOperationGetNextInBlock(site->op));
}

static void privatize(const Site *site, MlirOperation map,
                      MlirOperation variable) {
  Arena *arena = site->arena;
  Scalar scalar = {.site = site};
  MlirOperation on_host = ferry_defining_op(ferry_map_address(map));
  MlirValue original = mlirOperationGetResult(variable, 0);
  survey(&scalar, original, true);
  survey(&scalar, mlirOperationGetResult(variable, 1), true);
  if (!(scalar.is_defined || scalar.is_passed) || scalar.is_in_clause ||
      ferry_declares(arena, on_host, "intent_in") ||
      ferry_declares(arena, on_host, "parameter"))
    return;
  MlirBlock threads = ferry_entry_block(
      ferry_ancestor(mlirOpOperandGetOwner(scalar.uses.items[0]),
                     "omp.parallel"),
      0);
  MlirOperation first = mlirBlockGetFirstOperation(threads);
  MlirType type = ferry_type_attribute(map, "var_type");
  unsigned traits =
      (ferry_declares(arena, on_host, "optional") ? OPTIONAL : 0) |
      (scalar.is_temporary ? 0 : COMPARED);
  MlirValue copy = insert_copy(arena, original, type, traits, first);
  MlirValue used = traits & OPTIONAL ? ferry_select_if_present(original, copy,
                                                               original, first)
                                     : copy;
  for (size_t i = 0; i < scalar.uses.count; ++i)
    mlirOperationSetOperand(mlirOpOperandGetOwner(scalar.uses.items[i]),
                            mlirOpOperandGetOperandNumber(scalar.uses.items[i]),
                            used);
  if (scalar.is_temporary)
    return;
  store_if_changed(arena, copy, insert_copy(arena, copy, type, 0, first),
                   original, type, mlirBlockGetTerminator(threads));
  ferry_set_map_type(map, "to|from|implicit");
  if (!scalar.is_defined)
    map_stand_in(site, map, type, traits);
}

void ferry_privatize_concurrent_scalars(const Site *site) {
  Operands maps = ferry_target_maps(site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    MlirOperation map = ferry_defining_op(ferry_operand(maps, i));
    if (!ferry_is_captured_scalar(site->arena, map))
      continue;
    MlirOperation variable =
        ferry_declaration_of(ferry_map_argument(site->op, i));
    if (variable.ptr)
      privatize(site, map, variable);
  }
}
