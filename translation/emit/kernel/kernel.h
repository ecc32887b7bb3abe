/* What is known about the function that a target's region is being emitted
 * into, and what follows for the variables that the region uses. */
#ifndef FERRY_EMIT_KERNEL_H
#define FERRY_EMIT_KERNEL_H

#include "translation/emit/module/unit.h"

/* A variable on the stack of the code outside a kernel's parallel regions. */
typedef struct {
  MlirValue address;
  uint64_t size;  /* 0 if it cannot be moved */
  bool is_idle;   /* nothing reads it, so any thread may have one of its own */
  bool is_shared; /* in SPMD mode, it moves to team memory at the fork */
  LLVMValueRef team_copy;
} Local;

struct Kernel {
  MlirOperation target;
  bool is_on_gpu; /* a GPU launches it, so it is no fallback */
  KernelMode mode;
  bool is_bare;
  int32_t most_threads;         /* of a block, in any launch */
  bool has_condition;           /* the target has an `if` */
  LLVMValueRef inherited_limit; /* the target's thread_limit, for its teams */

  Arena *arena;
  FERRY_LIST(Local *) locals;
  Table local_at; /* by address */
  Table captures; /* the Capture list of each value */
};

/* A value as an outlined region has it. */
typedef struct Capture Capture;
struct Capture {
  LLVMValueRef inside;
  const Capture *next;
};

/* Whether every thread of a GPU's team runs the code outside parallel
 * regions. */
static inline bool ferry_is_spmd(const Kernel *kernel) {
  return kernel && kernel->is_on_gpu && kernel->mode != MODE_GENERIC;
}

/* Whether the module is for a GPU whose intrinsics Ferry knows. */
static inline bool ferry_has_warps(const Unit *unit) {
  Gpu gpu = ferry_gpu_of(unit->reader.triple.data);
  return unit->reader.is_gpu && (gpu == GPU_NVPTX || gpu == GPU_AMDGCN);
}

/* combiners.c */
/* How a reduction's copy can be added to its original without a lock. */
typedef struct {
  enum {
    ATOMIC_NEVER,
    ATOMIC_OPERATION, /* by one instruction */
    ATOMIC_PAIR,      /* by one for each of its two parts */
    ATOMIC_EXCHANGE,  /* by compare-and-swap */
  } kind;
  LLVMAtomicRMWBinOp operations[2];
} Atomicity;
Atomicity ferry_atomicity(Unit *unit, MlirOperation recipe);
/* The recipe for one element of a Fortran array, if this GPU can reduce the
 * array by that. Else a null op. */
MlirOperation ferry_element_recipe(Unit *unit, MlirOperation recipe);

/* locals.c */
enum { USE_READ = 1, USE_WRITE = 2, USE_REDUCE = 4, USE_OTHER = 8 };
typedef struct {
  unsigned inside, outside;
} Uses;
/* How a variable is used within a parallel op, which may be null, and
 * outside. */
Uses ferry_uses_of(Unit *unit, MlirValue variable, MlirOperation parallel);
/* Whether a use of an address needs its value: a private's may not. */
bool ferry_needs_operand(Unit *unit, MlirOpOperand use);
/* The value that an address is computed from. */
MlirValue ferry_variable_of(MlirValue address);
/* The local that an address lies in, or null. */
Local *ferry_local_of(const Kernel *kernel, MlirValue address);
/* Whether it is an argument of a GPU's kernel that lies in device memory. */
bool ferry_is_mapped(const Kernel *kernel, MlirValue variable);
Local *ferry_add_local(Kernel *kernel, MlirValue address, uint64_t size);
/* Adds those of the region's arguments that were bound to the stack. */
void ferry_find_local_arguments(Unit *unit, Kernel *kernel);

/* mode.c */
/* Sets the mode of a GPU's kernel, and marks the locals that it must share. */
void ferry_choose_mode(Unit *unit, Kernel *kernel, const Construct *target);

/* recipe.c */
/* A variable as a block argument takes it: by address, or else by value. */
LLVMValueRef ferry_as_argument(Unit *unit, MlirValue argument,
                               LLVMValueRef value);
/* Translates one region of a recipe. Its last argument is `last`, and one
 * before that is `first`. Gives what it yields, or else `last`; null on
 * failure.
 */
LLVMValueRef ferry_run_recipe(Unit *unit, MlirOperation recipe, int region,
                              LLVMValueRef first, LLVMValueRef last);
/* Runs a private's init and copy regions on `storage`, and gives the copy. */
LLVMValueRef ferry_make_private(Unit *unit, MlirOperation recipe,
                                LLVMValueRef original, LLVMValueRef storage);
bool ferry_destroy_private(Unit *unit, MlirOperation recipe, LLVMValueRef copy);
/* Whether a region of a recipe uses its first argument. */
bool ferry_reads_original(MlirOperation recipe, int region);

/* team_memory.c */
/* A new variable of which each team of a GPU has one. */
LLVMValueRef ferry_team_variable(Unit *unit, LLVMTypeRef type,
                                 unsigned alignment, const char *name);

#endif
