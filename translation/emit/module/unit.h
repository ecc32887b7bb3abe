/* The state of emitting one module, and what is made once for all its
 * constructs: runtime declarations, location strings, names and entries. */
#ifndef FERRY_EMIT_UNIT_H
#define FERRY_EMIT_UNIT_H

#include "dialect-registration/shim/shim.h"
#include "translation/emit/module/runtime.h"
#include "translation/prepare/prepare.h"

#include "llvm-c/Core.h"

typedef struct {
  MlirOperation op;
  LLVMValueRef function;
} Mapper;

typedef struct {
  LLVMValueRef global, reference;
} Reference;

typedef struct Kernel Kernel;
typedef struct Nested Nested;

struct Unit {
  FerryShim *shim;
  Reader reader;
  Arena arena;

  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMBuilderRef alloca_builder;
  LLVMTypeRef i8, i32, i64, ptr, size;
  LLVMTypeRef ident_type, entry_type, arguments_type; /* made on first use */
  struct {
    LLVMValueRef function;
    LLVMTypeRef type;
  } runtime[RUNTIME_FUNCTIONS];

  Table strings, idents; /* by their constant */
  LLVMValueRef zeros, stand_in, memcpy;
  Table file_ids;      /* by file name */
  Table kernel_counts; /* by function and line */
  Table host_names;  /* of the host IR's kernels, by function, line and count */
  Table subprograms; /* those that a kernel has taken */
  Table declared_as; /* from a captured value to that which has debug records */
  unsigned entry_count;

  Table mappers; /* by op */
  FERRY_LIST(Mapper) unwritten_mappers;
  Table keepers; /* by record type: the function that saves its descriptors */
  Table references; /* by op */

  /* For the end of a device module. */
  FERRY_LIST(Reference) indirect_globals;
  FERRY_LIST(LLVMValueRef) exec_modes;
  FERRY_LIST(MlirOperation) host_functions;
  Table device_functions; /* kernels, and functions marked for the device */

  /* For the constructs within device code. */
  Kernel *kernel;        /* the target whose region is being emitted, or null */
  Nested *nested;        /* the innermost construct in that region, or null */
  Table hoisted;         /* the functions whose allocas move to their entry */
  Table reduction_slots; /* by type */
  /* A GPU's generic kernels, each with the block where its first thread goes on
   * alone; and the functions that this thread never runs alone. */
  Table generic_kernels, team_functions;
};

/* unit.c */
void ferry_open_unit(Unit *unit, FerryShim *shim, MlirOperation module);
void ferry_close_unit(Unit *unit);

/* builder.c */
LLVMValueRef ferry_i32(const Unit *unit, int64_t number);
LLVMValueRef ferry_i64(const Unit *unit, int64_t number);
/* One of the runtime's records, under the name that upstream gives it. */
LLVMTypeRef ferry_named_struct(Unit *unit, const char *name,
                               LLVMTypeRef *fields, unsigned count);
LLVMValueRef ferry_add_global(Unit *unit, const char *name, LLVMValueRef value,
                              LLVMLinkage linkage);
/* A private constant whose address is of no significance. */
LLVMValueRef ferry_add_constant(Unit *unit, const char *name,
                                LLVMValueRef value);
/* Converts between integers of any width, and pointers of any address space. */
LLVMValueRef ferry_convert(Unit *unit, LLVMValueRef value, LLVMTypeRef type);
LLVMValueRef ferry_current_function(const Unit *unit);
LLVMBasicBlockRef ferry_new_block(Unit *unit, const char *name);
/* Puts the block after the current one, and the builder in it. */
void ferry_start_block(Unit *unit, LLVMBasicBlockRef block);
/* Branches to the block first. */
void ferry_fall_into(Unit *unit, LLVMBasicBlockRef block);
LLVMValueRef ferry_offset(Unit *unit, LLVMValueRef address, LLVMValueRef bytes);

LLVMValueRef ferry_change_bits(const Unit *unit, LLVMValueRef bits,
                               uint64_t keep, uint64_t set);
/* Of two unsigned integers. */
LLVMValueRef ferry_least(const Unit *unit, LLVMValueRef a, LLVMValueRef b);

/* Branches on the condition, and puts the builder where it is true. Returns the
 * block for the other case, which is usually what follows both. */
LLVMBasicBlockRef ferry_begin_if(Unit *unit, LLVMValueRef condition);
LLVMValueRef ferry_copy_bytes(Unit *unit, LLVMValueRef to, LLVMValueRef from,
                              LLVMValueRef size);
/* A loop over the objects of `size` bytes, `step` apart, that fit in
 * `bytes`. */
typedef struct {
  LLVMValueRef current, offset, step;
  LLVMBasicBlockRef done;
} Elements;
Elements ferry_begin_elements(Unit *unit, LLVMValueRef first,
                              LLVMValueRef bytes, uint64_t size,
                              LLVMValueRef step);
void ferry_end_elements(Unit *unit, const Elements *elements);
/* It takes as many arguments as the function has parameters. */
LLVMValueRef ferry_call_function(Unit *unit, LLVMValueRef function,
                                 LLVMValueRef *arguments);
/* For an intrinsic that has no overloads. */
LLVMValueRef ferry_call_intrinsic(Unit *unit, const char *name,
                                  LLVMValueRef *arguments, unsigned count);
/* How often a loop runs, as an unsigned number of `type`. */
LLVMValueRef ferry_trip_count(Unit *unit, LLVMValueRef lower,
                              LLVMValueRef upper, LLVMValueRef step,
                              bool is_inclusive, LLVMTypeRef type);

static inline LLVMValueRef ferry_without_cast(LLVMValueRef address) {
  return LLVMIsAAddrSpaceCastInst(address) ? LLVMGetOperand(address, 0)
                                           : address;
}

/* functions.c */
/* Has a function compiled for the same processor as the current one. */
void ferry_share_processor(Unit *unit, LLVMValueRef function);
/* A new internal function that is compiled so. */
LLVMValueRef ferry_add_function(Unit *unit, const char *name, LLVMTypeRef type);
/* One that returns nothing, for a region of the program's. */
LLVMValueRef ferry_add_region_function(Unit *unit, const char *name,
                                       LLVMTypeRef *parameters, unsigned count);
void ferry_add_enum_attribute(const Unit *unit, LLVMValueRef function,
                              const char *name);
typedef struct {
  LLVMBasicBlockRef block;
  LLVMMetadataRef location;
} Position;
/* Starts a function's body, with no debug location. Gives where the builder
 * was. */
Position ferry_begin_function(Unit *unit, LLVMValueRef function);
void ferry_return_to(Unit *unit, Position position);
/* Has the function's allocas of fixed size moved to its entry in the end. */
void ferry_hoist_allocas(Unit *unit, LLVMValueRef function);
/* An alloca at the builder, in such a function, as a generic pointer. */
LLVMValueRef ferry_stack_cell(Unit *unit, LLVMTypeRef type, const char *name);
bool ferry_name_begins(LLVMValueRef value, const char *prefix);

static inline bool ferry_calls(LLVMValueRef value, const char *prefix) {
  return LLVMIsACallInst(value) &&
         ferry_name_begins(LLVMGetCalledValue(value), prefix);
}

static inline LLVMValueRef ferry_function_around(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

/* embedded.c */
void ferry_link_embedded(Unit *unit);

/* team_calls.c */
/* The functions that may start a parallel region, or call one that may. */
Table ferry_find_forking_functions(Unit *unit);
void ferry_admit_other_threads(Unit *unit);
void ferry_mark_convergent(Unit *unit);

/* locations.c: the strings that the runtime prints in traces and errors. */
LLVMValueRef ferry_ident(Unit *unit, Source source, const char *function);
LLVMValueRef ferry_map_name(Unit *unit, Arena *scratch, const Map *map);
const char *ferry_base_name(const char *path);

/* kernel_name.c */
typedef struct {
  const char *symbol, *function;
  uint32_t device, file; /* before the signature is mixed in */
  unsigned line, count;
  Signature signature; /* empty if no device needs to be told */
  bool is_of_host;     /* the signature comes from the host's IR */
} KernelName;
KernelName ferry_name_kernel(Unit *unit, Arena *arena, const Plan *plan);
/* A name for a local global that is the same on the host and the device, and
 * differs between source files. */
const char *ferry_public_name(Unit *unit, MlirOperation global);
/* What the host's IR has for the kernel of this function, line and count. It is
 * made if need be. */
KernelName *ferry_host_name(Unit *unit, const KernelName *name);

/* host_ir.c */
/* Reads the kernels of omp.host_ir_filepath, if the module names one. */
bool ferry_read_host_ir(Unit *unit);
/* Writes what that reads of a kernel's parameters. */
void ferry_record_signature(Unit *unit, Arena *arena, const KernelName *name);

/* entries.c: the table by which the runtime pairs host and device symbols. */
void ferry_register_kernel(Unit *unit, const KernelName *name,
                           LLVMValueRef address);
void ferry_register_global(Unit *unit, const char *name, LLVMValueRef address,
                           uint64_t size, bool is_link);

/* globals.c */
void ferry_emit_declare_target(Unit *unit, MlirOperation op);
LLVMValueRef ferry_reference_pointer(Unit *unit, MlirOperation op);

/* device.c */
/* Whether the op is in a function that the device does not run. */
bool ferry_is_host_code(Unit *unit, MlirOperation op);
/* Emits the kernels within such an op, and nothing else. */
bool ferry_skip_host_code(Unit *unit, MlirOperation op);
/* Takes note of a translated function that is marked declare target. */
void ferry_note_function(Unit *unit, MlirOperation op);
bool ferry_finish_device(Unit *unit);

/* Constructs: target.c, data.c. */
bool ferry_emit_target(Unit *unit, MlirOperation op);
bool ferry_emit_device_kernel(Unit *unit, MlirOperation op);
bool ferry_emit_data(Unit *unit, MlirOperation op);

/* kernel/nested/dispatch.c */
/* Emits an op that is no offload construct, or has upstream do so. */
bool ferry_emit_nested(Unit *unit, MlirOperation op);

/* kernel/team_memory.c */
/* Moves off the stack what the threads of a GPU's team may share. */
bool ferry_share_locals(Unit *unit, const Table *forking);

#endif
