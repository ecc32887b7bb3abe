/* What keeps a loop on the host. Each reason follows "it" in a remark. */
#include "translation/offload/offloader.h"
#include "translation/read/read.h"

typedef struct {
  Offloader *offloader;
  bool is_function;
  const Survey *survey;
  const char *reason;
} Search;

bool ferry_is_constant_op(const Offloader *o, MlirOperation op) {
  return ferry_gets_constant(o, op) ||
         ferry_op_is_among(op, FERRY_NAMES("arith.constant", "index.constant",
                                           "complex.constant",
                                           "llvm.mlir.constant", "ub.poison"));
}

static bool runs_on_device(MlirOperation op) {
  static const char *const dialects[] = {
      "affine.", "arith.", "cf.",     "complex.", "func.", "index.", "linalg.",
      "llvm.",   "math.",  "memref.", "scf.",     "ub.",   "vector."};
  if (ferry_op_is_among(op, FERRY_NAMES("affine.dma_start", "affine.dma_wait",
                                        "func.call_indirect", "func.constant",
                                        "llvm.call", "llvm.inline_asm",
                                        "llvm.inttoptr", "llvm.mlir.addressof",
                                        "memref.dma_start", "memref.dma_wait",
                                        "vector.print")))
    return false;
  for (size_t i = 0; i < sizeof dialects / sizeof *dialects; ++i)
    if (ferry_op_begins(op, dialects[i]))
      return true;
  return false;
}

static const char *call_obstacle(Arena *arena, const Function *callee) {
  const char *name = ferry_string_attribute(callee->op, "sym_name").data;
  if (!ferry_entry_block(callee->op, 0).ptr)
    return ferry_has_attribute(callee->op, "omp.declare_target")
               ? NULL
               : ferry_format(arena,
                              "calls '%s', which is neither defined in this "
                              "module nor omp.declare_target",
                              name);
  if (!callee->parameters)
    return ferry_format(arena, "calls '%s', which is recursive", name);
  return callee->obstacle;
}

static MlirWalkResult check_op(MlirOperation op, void *data) {
  Search *search = data;
  Offloader *o = search->offloader;
  const Function *callee = ferry_callee_of(o, op);
  const char *name = ferry_op_name(op).data;
  if (callee)
    search->reason = call_obstacle(&o->arena, callee);
  else if (!runs_on_device(op))
    search->reason = ferry_format(
        &o->arena, "runs '%s' at line %u, which is for the host alone", name,
        ferry_read_source(mlirOperationGetLocation(op)).line);
  else if (search->is_function && ferry_op_is(op, "memref.get_global") &&
           !ferry_gets_constant(o, op))
    search->reason = ferry_format(
        &o->arena,
        "calls a function that uses the variable '%s'; pass that as an "
        "argument",
        ferry_value_name(&o->arena, mlirOperationGetResult(op, 0)));
  return search->reason ? MlirWalkResultInterrupt : MlirWalkResultAdvance;
}

const char *ferry_code_obstacle(Offloader *o, MlirOperation op) {
  Search search = {.offloader = o,
                   .is_function = ferry_table_get(&o->function_of, op.ptr)};
  mlirOperationWalk(op, check_op, &search, MlirWalkPreOrder);
  return search.reason;
}

static bool is_plain_value(MlirType type) {
  if (mlirTypeIsAVector(type) && !mlirVectorTypeIsScalable(type))
    type = mlirShapedTypeGetElementType(type);
  return mlirTypeIsAInteger(type) || mlirTypeIsAIndex(type) ||
         mlirTypeIsAFloat(type) || mlirTypeIsAComplex(type);
}

static bool is_whole_buffer(MlirValue memref) {
  MlirOperation op = ferry_defining_op(memref);
  return (ferry_makes_buffer(op) || ferry_op_is(op, "memref.get_global")) &&
         ferry_is_dense(mlirValueGetType(memref));
}

static const char *value_obstacle(const Search *search, MlirValue value) {
  Arena *arena = &search->offloader->arena;
  MlirType type = mlirValueGetType(value);
  if (mlirTypeIsATensor(type))
    return "works on tensors; bufferize it first";
  if (!ferry_is_memref(value))
    return is_plain_value(type)
               ? NULL
               : ferry_format(
                     arena,
                     "uses '%s' of type %s, which cannot be copied to a device",
                     ferry_value_name(arena, value),
                     ferry_type_text(arena, type));
  const char *obstacle = ferry_view_obstacle(type);
  unsigned effects = ferry_effects_on(search->survey, value);
  if (!obstacle && (effects & (FREES | ESCAPES)))
    obstacle =
        effects & FREES ? "the loop frees it" : "the loop takes its address";
  if (!obstacle && (effects & STRAYS) && !is_whole_buffer(value))
    obstacle = "the loop reinterprets it, and so may reach outside it; make "
               "that view before the loop";
  return obstacle ? ferry_format(arena, "uses '%s', which cannot be mapped: %s",
                                 ferry_value_name(arena, value), obstacle)
                  : NULL;
}

static void check_capture(MlirOpOperand use, void *data) {
  Search *search = data;
  if (!search->reason)
    search->reason = value_obstacle(search, mlirOpOperandGetValue(use));
}

/* A recipe stands outside the function, and can have only its constants. */
static const char reduces_with_outer_value[] =
    "has a reduction that uses a value from outside its own region";

static void check_combiner(MlirOpOperand use, void *data) {
  Search *search = data;
  if (!ferry_op_is(mlirOpOperandGetOwner(use), "scf.reduce") &&
      !ferry_is_constant_op(search->offloader,
                            ferry_defining_op(mlirOpOperandGetValue(use))))
    search->reason = reduces_with_outer_value;
}

/* A variable's address is taken before the loop, so that it can be mapped. */
static MlirWalkResult check_global(MlirOperation op, void *data) {
  Search *search = data;
  if (search->reason || !ferry_op_is(op, "memref.get_global"))
    return MlirWalkResultAdvance;
  MlirOperation reduce = ferry_ancestor(op, "scf.reduce");
  search->reason = reduce.ptr && !ferry_gets_constant(search->offloader, op)
                       ? reduces_with_outer_value
                       : value_obstacle(search, mlirOperationGetResult(op, 0));
  return MlirWalkResultAdvance;
}

/* A kernel has one place for each alloca of a fixed size. Of the loops, only
 * scf.while lets such a buffer live on into its next turn. */
static MlirWalkResult check_alloca(MlirOperation op, void *data) {
  Search *search = data;
  if (search->reason || !ferry_op_is(op, "memref.alloca") ||
      mlirOperationGetNumOperands(op))
    return MlirWalkResultAdvance;
  MlirOperation loop = ferry_ancestor(op, "scf.while");
  if (loop.ptr && ferry_position(search->survey, loop).own &&
      ferry_may_outlast_block(search->survey->arena,
                              mlirOperationGetResult(op, 0)))
    search->reason = "may keep a memref.alloca from one turn of an scf.while "
                     "for the next; use memref.alloc";
  return MlirWalkResultAdvance;
}

const char *ferry_loop_obstacle(Offloader *o, MlirOperation loop) {
  Arena arena = {0};
  Survey survey = ferry_survey_memrefs(o, &arena, loop);
  Search search = {.offloader = o, .survey = &survey};
  ferry_shim_visit_outer_uses(loop, check_capture, &search);
  mlirOperationWalk(loop, check_global, &search, MlirWalkPreOrder);
  mlirOperationWalk(loop, check_alloca, &search, MlirWalkPreOrder);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(loop) && !search.reason;
       ++i)
    if (!is_plain_value(mlirValueGetType(mlirOperationGetResult(loop, i))))
      search.reason = "reduces values that are not numbers";
  if (!search.reason && ferry_op_is(loop, "scf.parallel"))
    ferry_shim_visit_outer_uses(ferry_end_of(loop), check_combiner, &search);
  ferry_free_arena(&arena);
  return search.reason ? search.reason : ferry_code_obstacle(o, loop);
}
