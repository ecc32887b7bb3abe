/* The services that the C APIs of MLIR and LLVM lack. Each unwraps, calls and
 * wraps; none makes an OpenMP decision. */
#ifndef FERRY_SHIM_H
#define FERRY_SHIM_H

#include "mlir-c/Diagnostics.h"
#include "mlir-c/IR.h"
#include "llvm-c/Target.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Services that need no translation in progress. */

void ferry_shim_diagnose(MlirLocation loc, MlirDiagnosticSeverity severity,
                         const char *message);
/* The innermost file position within `loc`; a null location if it has none. */
MlirLocation ferry_shim_file_location(MlirLocation loc);
/* An integer attribute as a signed value of `width` bits, if it fits. */
bool ferry_shim_integer(MlirAttribute number, unsigned width, int64_t *result);

/* Whether a type translates to one whose size is a constant. */
bool ferry_shim_is_sized(MlirType type);
bool ferry_shim_is_outlined(MlirOperation op);
/* The data layout of a triple, or of this machine for an empty one. The caller
 * frees it with LLVMDisposeMessage. */
char *ferry_shim_data_layout(MlirStringRef triple);
/* Null for an invalid layout, on which LLVMCreateTargetData would exit. */
LLVMTargetDataRef ferry_shim_parse_layout(const char *text);
/* A type's size and alignment in bits, by the module's dlti.dl_spec. */
typedef struct {
  uint64_t size, alignment;
} FerryMeasure;
FerryMeasure ferry_shim_measure(MlirOperation module, MlirType type);
uint64_t ferry_shim_hash(const char *bytes, size_t length);
/* A hash of a region's ops, types and attributes, the same in every run. */
uint64_t ferry_shim_hash_region(MlirRegion region);
/* A module's globals and metadata, from bitcode or text; bodies stay unread.
 * Null on failure, with a message to be freed with LLVMDisposeMessage. */
LLVMModuleRef ferry_shim_open_module(LLVMContextRef context, const char *path,
                                     char **message);

/* Whether an op neither reads nor writes memory. */
bool ferry_shim_has_no_effect(MlirOperation op);
/* Visits what an op itself does to memory, apart from allocating it. The value
 * is null if the op does not say which memory. False if it says nothing. */
enum { EFFECT_READS = 1, EFFECT_WRITES = 2, EFFECT_FREES = 4 };
bool ferry_shim_visit_effects(MlirOperation op,
                              void (*visit)(MlirValue, unsigned effect, void *),
                              void *data);
/* What upstream's conversions make of a type; null if they cannot convert
 * it. */
MlirType ferry_shim_lowered_type(MlirType type);
/* Replaces a vector.scan by upstream's patterns, which no pass of its
 * applies. */
void ferry_shim_expand_scan(MlirOperation op);
/* Visits an op's operands, and its regions' uses of values from outside. */
void ferry_shim_visit_outer_uses(MlirOperation op,
                                 void (*visit)(MlirOpOperand, void *),
                                 void *data);

/* What the dialect infers of an omp.target. */
typedef struct {
  MlirOperation innermost; /* the innermost construct of a perfect nest */
  bool is_spmd, is_no_loop, has_trip_count;
} FerryNest;
FerryNest ferry_shim_infer_nest(MlirOperation target);

/* One module's translation. */
typedef struct FerryShim FerryShim;

LLVMModuleRef ferry_shim_module(FerryShim *shim);
/* Ferry's own builder. Its position and debug location pass to and from MLIR's
 * builder whenever control does. */
LLVMBuilderRef ferry_shim_builder(FerryShim *shim);

LLVMValueRef ferry_shim_value(FerryShim *shim, MlirValue value);
void ferry_shim_bind(FerryShim *shim, MlirValue value, LLVMValueRef to);
LLVMTypeRef ferry_shim_type(FerryShim *shim, MlirType type);
LLVMBasicBlockRef ferry_shim_block(FerryShim *shim, MlirBlock block);
LLVMValueRef ferry_shim_global(FerryShim *shim, MlirOperation global);

/* From now on, spares upstream its search of all globals for each source
 * location. It may then make a string that the module already has. */
void ferry_shim_hide_globals(FerryShim *shim);
/* Has upstream translate the op in progress. */
bool ferry_shim_forward(FerryShim *shim, MlirOperation op);
/* Translates a region at the builder, whose entry arguments the caller has
 * bound, and leaves the builder after it. The first value that it yields, if
 * any, goes to `result`, which may be null. */
bool ferry_shim_inline_region(FerryShim *shim, MlirRegion region,
                              LLVMValueRef *result);
/* The same for the body of another function: constructs that are open around
 * the builder's former place do not enclose it. */
bool ferry_shim_function_body(FerryShim *shim, MlirRegion region);
/* Lets a region be translated again. */
void ferry_shim_forget_region(FerryShim *shim, MlirRegion region);

/* The subprogram that `loc` names as its scope, or null. */
LLVMMetadataRef ferry_shim_subprogram(FerryShim *shim, MlirLocation loc);
/* Makes the debug locations in `function` valid for its own subprogram: code
 * from other scopes counts as inlined at `home`, and code with no location is
 * at `home`. With a null `home`, strips them. */
void ferry_shim_adopt_locations(LLVMValueRef function, LLVMMetadataRef home);
/* Tells a debugger that the variables which `original` holds or points to are
 * now found through `cell`, an alloca that holds the same value. */
void ferry_shim_repeat_variables(LLVMValueRef original, LLVMValueRef cell);
/* A new subprogram, in the unit and file of `model`. */
LLVMMetadataRef ferry_shim_new_subprogram(LLVMValueRef function,
                                          LLVMMetadataRef model, unsigned line);

/* Takes away a module's flags and the like, which linking would hand on. */
void ferry_shim_drop_named_metadata(LLVMModuleRef module);
/* OpenMPIRBuilder's declaration of a runtime function; null if it has none. */
LLVMValueRef ferry_shim_runtime_function(FerryShim *shim, const char *name);
/* Has constant allocas moved to the entry block once regions are outlined. */
void ferry_shim_hoist_allocas(FerryShim *shim, LLVMValueRef function);

LLVMValueRef ferry_shim_save_stack(FerryShim *shim);
void ferry_shim_restore_stack(FerryShim *shim, LLVMValueRef saved);
/* Asks for the loop from `head` to the branch `latch` to be vectorised, with
 * `width` lanes unless that is 0. `is_parallel` vouches for its loads and
 * stores. */
void ferry_shim_mark_simd(LLVMBasicBlockRef head, LLVMValueRef latch,
                          unsigned width, bool is_parallel);

typedef struct {
  int mode;
  int32_t min_teams, max_teams, max_threads;
} FerryKernelEnvironment;
/* The GPU runtime's prologue and epilogue, at the builder. */
void ferry_shim_kernel_init(FerryShim *shim, FerryKernelEnvironment kernel);
void ferry_shim_kernel_deinit(FerryShim *shim);
/* States a kernel's launch bounds in its attributes; the prologue does so
 * too. */
void ferry_shim_bound_kernel(FerryShim *shim, LLVMValueRef kernel,
                             int32_t max_teams, int32_t max_threads);

/* Turns the constant expressions that use `global` into instructions. */
void ferry_shim_expand_uses(LLVMValueRef global);
/* Adds to llvm.compiler.used, which is placed after the first of `globals`. */
void ferry_shim_keep_globals(LLVMValueRef *globals, size_t count);
void ferry_shim_delete_body(LLVMValueRef function);

#ifdef __cplusplus
}
#endif

#endif
