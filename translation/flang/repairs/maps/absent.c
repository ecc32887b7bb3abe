/* An absent argument has a null address, which translation passes on. Flang
 * spoils that in two ways.
 *
 * It maps a copy of an optional descriptor, which is there in any case, and
 * holds garbage if the argument is not. An allocatable or a pointer gets its
 * own descriptor back. For any other, the address of the copy is null if the
 * argument is absent.
 *
 * And it often reads bounds and components without asking whether the argument
 * is present. Such a read is turned to a block of zeros if it is not. */
#include "translation/flang/repairs/maps/maps.h"
#include "translation/support/table.h"

#define ZEROS "_QQferry_absent"

/* An op that reads memory of an optional argument, by its first operand. */
typedef struct {
  MlirOperation op;
  MlirValue argument;
} Read;

/* The argument whose descriptor flang copies to `copy`, if it is present. */
static MlirValue original_of(MlirValue copy) {
  for (MlirOpOperand use = mlirValueGetFirstUse(copy);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation store = mlirOpOperandGetOwner(use);
    if (!ferry_op_is(store, "fir.store"))
      continue;
    MlirOperation branch = mlirOperationGetParentOperation(store);
    MlirOperation test =
        ferry_op_is(branch, "fir.if")
            ? ferry_defining_op(mlirOperationGetOperand(branch, 0))
            : (MlirOperation){0};
    MlirValue stored = mlirOperationGetOperand(store, 0);
    if (ferry_op_is(ferry_defining_op(stored), "fir.load"))
      stored = mlirOperationGetOperand(ferry_defining_op(stored), 0);
    return ferry_op_is(test, "fir.is_present") &&
                   mlirOperationGetOperand(test, 0).ptr == stored.ptr
               ? stored
               : (MlirValue){0};
  }
  return (MlirValue){0};
}

static bool is_copy(MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  return ferry_op_is(op, "fir.alloca") && !ferry_has_attribute(op, "uniq_name");
}

/* The optional argument that a value comes from, or a null one. */
static MlirValue optional_behind(Arena *arena, MlirValue value) {
  while (ferry_leads_within(ferry_defining_op(value)))
    value = mlirOperationGetOperand(ferry_defining_op(value), 0);
  if (is_copy(value))
    value = original_of(value);
  return value.ptr &&
                 ferry_declares(arena, ferry_defining_op(value), "optional")
             ? mlirOperationGetResult(ferry_defining_op(value), 1)
             : (MlirValue){0};
}

/* Enough for any descriptor, as an address of the given type. They are a
 * constant, since flang assumes that no store of integers reaches a
 * descriptor. */
static MlirValue insert_zeros(const Site *site, MlirType address,
                              MlirOperation place) {
  if (!mlirSymbolTableLookup(site->symbols,
                             mlirStringRefCreateFromCString(ZEROS))
           .ptr) {
    MlirOperationState state = ferry_begin_op("fir.global", site->module);
    ferry_add_parsed(&state, "sym_name", "\"" ZEROS "\"");
    ferry_add_parsed(&state, "symref", "@" ZEROS);
    ferry_add_parsed(&state, "type", "!fir.array<50xi64>");
    ferry_add_parsed(&state, "initVal", "dense<0> : tensor<50xi64>");
    ferry_add_parsed(&state, "linkName", "\"internal\"");
    ferry_add_parsed(&state, "constant", "unit");
    mlirOperationStateAddOwnedRegions(&state, 1,
                                      (MlirRegion[]){mlirRegionCreate()});
    mlirSymbolTableInsert(site->symbols, mlirOperationCreate(&state));
  }
  MlirType type = ferry_type_from_text(place, "!fir.ref<!fir.array<50xi64>>");
  MlirOperationState state = ferry_begin_op("fir.address_of", place);
  ferry_add_parsed(&state, "symbol", "@" ZEROS);
  mlirOperationStateAddResults(&state, 1, &type);
  MlirValue zeros = mlirOperationGetResult(ferry_insert_op(&state, place), 0);
  return ferry_insert_plain("fir.convert", address, 1, &zeros, place);
}

static Read find_read(Arena *arena, MlirOperation op) {
  if (!ferry_leads_within(op) && !ferry_op_is(op, "fir.box_dims"))
    return (Read){0};
  MlirValue source = mlirOperationGetOperand(op, 0);
  /* A descriptor that was loaded is guarded there. */
  if (!ferry_op_is(op, "fir.load") &&
      (!ferry_op_is(ferry_defining_op(source), "hlfir.declare") ||
       !ferry_is_box(ferry_type_of(arena, source))))
    return (Read){0};
  return (Read){op, optional_behind(arena, source)};
}

static void guard_read(const Site *site, Read read) {
  Arena *arena = site->arena;
  MlirOperation op = read.op;
  MlirValue source = mlirOperationGetOperand(op, 0);
  MlirType type = mlirValueGetType(source);
  MlirValue zeros;
  if (ferry_op_is(op, "fir.load")) {
    zeros = insert_zeros(site, type, op);
  } else {
    const char *address =
        ferry_format(arena, "!fir.ref<%s>", ferry_type_text(arena, type));
    zeros = insert_zeros(site, ferry_type_from_text(op, address), op);
    zeros = ferry_insert_load(zeros, type, op);
  }
  mlirOperationSetOperand(
      op, 0, ferry_select_if_present(read.argument, source, zeros, op));
}

/* Adds the ops that compute the maps' operands. What a fir.if computes is
 * guarded already. */
static MapOps find_computation(Arena *arena, MapOps ops) {
  Table seen = {0};
  for (size_t i = 0; i < ops.count; ++i) {
    for (intptr_t o = 0; o < mlirOperationGetNumOperands(ops.items[i]); ++o) {
      MlirOperation op =
          ferry_defining_op(mlirOperationGetOperand(ops.items[i], o));
      if (!op.ptr || ferry_table_get(&seen, op.ptr) ||
          ferry_op_is(op, "hlfir.declare") || ferry_op_is(op, "omp.map.info") ||
          mlirOperationGetNumRegions(op))
        continue;
      ferry_table_set(arena, &seen, op.ptr, op.ptr);
      *FERRY_PUSH(arena, ops) = op;
    }
  }
  return ops;
}

/* Gives a descriptor's map, and those of its data, an address that is null when
 * the argument is absent. True if that is the address of a copy. */
static bool restore_address(Arena *arena, MlirOperation map) {
  MlirValue copy = ferry_map_address(map);
  MlirValue argument =
      is_copy(copy) ? optional_behind(arena, copy) : (MlirValue){0};
  if (!argument.ptr)
    return false;
  Operands members = ferry_group(map, PART_MEMBERS);
  MlirOperation data =
      members.count ? ferry_defining_op(ferry_operand(members, 0)) : map;
  MlirValue slot = ferry_operand(ferry_group(data, PART_SLOT), 0);
  MlirOperation place = slot.ptr ? ferry_defining_op(slot) : map;
  if (mlirOperationGetOperand(place, 0).ptr != copy.ptr)
    return false;
  MlirType type = mlirValueGetType(copy);
  bool keeps_copy = mlirValueGetType(argument).ptr != type.ptr ||
                    ferry_is_assumed_rank_reference(ferry_type_of(arena, copy));
  MlirValue address = argument;
  if (keeps_copy) {
    MlirValue null = ferry_insert_plain("fir.zero_bits", type, 0, NULL, place);
    address = ferry_select_if_present(argument, copy, null, place);
  }
  mlirOperationSetOperand(place, 0, address);
  mlirOperationSetOperand(map, 0, address);
  for (size_t i = 0; i < members.count; ++i) {
    MlirOperation member = ferry_defining_op(ferry_operand(members, i));
    if (ferry_map_address(member).ptr == copy.ptr)
      mlirOperationSetOperand(member, 0, address);
  }
  return keeps_copy;
}

static bool is_pointee_member(MlirOperation map) {
  return ferry_group(map, PART_SLOT).count &&
         !ferry_has_attribute(map, "ferry.data_alone");
}

void ferry_keep_absent(const Site *site) {
  Arena *arena = site->arena;
  MapOps ops = find_computation(arena, ferry_maps_of(arena, site->op));
  FERRY_LIST(Read) reads = {0};
  for (size_t i = 0; i < ops.count; ++i)
    *FERRY_PUSH(arena, reads) = find_read(arena, ops.items[i]);
  for (size_t i = 0; i < reads.count; ++i)
    if (reads.items[i].argument.ptr)
      guard_read(site, reads.items[i]);
  /* The copy is in the routine's frame, which a deferred target may outlive.
   * `nowait` allows the deferral, and does not demand it. */
  for (size_t i = 0; i < ops.count; ++i)
    if (ferry_op_is(ops.items[i], "omp.map.info") &&
        !is_pointee_member(ops.items[i]) &&
        restore_address(arena, ops.items[i]) &&
        ferry_op_is(site->op, "omp.target"))
      ferry_remove_attribute(site->op, "nowait");
}
