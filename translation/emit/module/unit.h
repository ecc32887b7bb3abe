/* The state of emitting one module, and what is made once for all its
 * constructs: runtime declarations, location strings, names and entries. */
#ifndef FERRY_EMIT_UNIT_H
#define FERRY_EMIT_UNIT_H

#include "dialect-registration/shim/shim.h"
#include "translation/emit/module/runtime.h"
#include "translation/read/read.h"

#include "llvm-c/Core.h"

typedef struct {
  MlirOperation op;
  LLVMValueRef function;
} Mapper;

typedef struct {
  LLVMValueRef global, reference;
} Reference;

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
  Table host_ids;    /* of the host IR's kernels, by function, line and count */
  Table subprograms; /* those that a kernel has taken */
  unsigned entry_count;

  Table mappers; /* by op */
  FERRY_LIST(Mapper) unwritten_mappers;
  Table references; /* by op */

  /* For the end of a device module. */
  FERRY_LIST(Reference) indirect_globals;
  FERRY_LIST(LLVMValueRef) exec_modes;
  FERRY_LIST(MlirOperation) host_functions;
  Table device_functions; /* kernels, and functions marked for the device */

  /* For regions that libomp runs. */
  Table teams; /* by op */
  LLVMValueRef teams_lock;
  Table replacements; /* of runtime functions */
};

/* unit.c */
void ferry_open_unit(Unit *unit, FerryShim *shim, MlirOperation module);
void ferry_close_unit(Unit *unit);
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

/* Translates one region of a private's or a reduction's recipe, whose arguments
 * are bound. Gives what it yields, or null on failure. */
LLVMValueRef ferry_run_recipe(Unit *unit, MlirOperation recipe, int index,
                              LLVMValueRef unless_yielded);

/* locations.c: the strings that the runtime prints in traces and errors. */
LLVMValueRef ferry_ident(Unit *unit, Source source, const char *function);
LLVMValueRef ferry_map_name(Unit *unit, Arena *scratch, const Map *map);
const char *ferry_base_name(const char *path);

/* kernel_name.c */
typedef struct {
  const char *symbol, *function;
  uint32_t device, file;
  unsigned line, count;
} KernelName;
KernelName ferry_name_kernel(Unit *unit, Arena *arena,
                             const Construct *construct);
/* A name for a local global that is the same on the host and the device, and
 * differs between source files. */
const char *ferry_public_name(Unit *unit, MlirOperation global);
/* Has the kernel of this function, line and count take these ids. */
void ferry_adopt_host_name(Unit *unit, const KernelName *name);

/* host_ir.c */
/* Reads the kernels of omp.host_ir_filepath, if the module names one. */
bool ferry_read_host_ir(Unit *unit);

/* entries.c: the table by which the runtime pairs host and device symbols. */
void ferry_register_kernel(Unit *unit, const KernelName *name,
                           LLVMValueRef address);
void ferry_register_global(Unit *unit, const char *name, LLVMValueRef address,
                           uint64_t size, bool is_link);

/* globals.c */
bool ferry_needs_reference(Unit *unit, MlirOperation global);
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

/* mapper.c */
/* The mapper's function. Its body follows with ferry_write_mappers. */
LLVMValueRef ferry_mapper_function(Unit *unit, Handle mapper);
bool ferry_write_mappers(Unit *unit);

/* cpu_loops.c, cpu_teams.c: upstream's translation of a construct in a target
 * region that runs on libomp, and what has to be mended in it. */
bool ferry_forward_loop(Unit *unit, MlirOperation op);
bool ferry_forward_teams(Unit *unit, MlirOperation op);
/* For an op directly in the region of an omp.teams. */
bool ferry_forward_in_teams(Unit *unit, MlirOperation op);

#endif
