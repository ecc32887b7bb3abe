/* The device link: from one GPU's bitcode to the image that a program carries.
 *
 * clang runs it in place of clang-nvlink-wrapper or ld.lld. It joins the inputs
 * and Ferry's libraries into one module, drops what no kernel reaches, and
 * optimises the rest. Whatever the GPU still lacks is then an error in the
 * user's source. Only a complete module goes to the back end, or the simulator.
 *
 * Like the launcher it is short-lived: it ends on an error and frees little. */

#ifndef FERRY_TOOLS_LINK_H
#define FERRY_TOOLS_LINK_H

#include "tools/ferry/launcher.h"
#include "translation/support/table.h"

#include "llvm-c/Core.h"
#include "llvm-c/TargetMachine.h"

typedef struct {
  Launcher launcher;
  bool is_nvidia;
  const char *triple, *arch, *features;
  const char *output;
  int level; /* Of optimisation, from 0 to 3. */
  bool save_temps, emits_bitcode;
  bool is_for_shared_library;        /* The host's side is one. */
  Command files, libraries, folders; /* The inputs, and those of -l and -L. */
  Command llvm_flags, ptxas_flags;
  const char *cuda_path, *ptxas_path;
  Command linker_flags; /* All that is not for Ferry. */
} Request;

typedef struct {
  const Request *request;
  Arena arena;
  LLVMContextRef context;
  LLVMModuleRef module;
  LLVMTargetMachineRef machine;
  bool has_llvms_runtime, is_pruned;

  /* Machine code among the inputs, and the symbols that it needs and has. */
  Command objects;
  Command needed_by_objects;
  Table defined_by_objects; /* by ferry_symbol */
} Program;

/* The address spaces, which both kinds of GPU number alike. */
enum { SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED = 3, SPACE_CONSTANT };

/* request.c */
Request ferry_read_request(bool is_nvidia, char **words);

/* symbols.c */
typedef FERRY_LIST(LLVMValueRef) Values;
const char *ferry_name(LLVMValueRef value);
/* The function, variable or alias of this name, or null. */
LLVMValueRef ferry_find(LLVMModuleRef module, const char *name);
/* One address for each name, as a key for tables. */
const void *ferry_symbol(const Program *program, const char *name);
Values ferry_globals(Program *program, LLVMModuleRef module);
Values ferry_instructions(Arena *arena, LLVMValueRef function);
LLVMValueRef ferry_function_of(LLVMValueRef instruction);
/* Null if it is no call of a function. */
LLVMValueRef ferry_callee(LLVMValueRef instruction);
/* The name of what an instruction calls; "" if it is no call of a function. */
const char *ferry_callee_name(LLVMValueRef instruction);
unsigned ferry_attribute_kind(const char *name);
bool ferry_function_has(LLVMValueRef function, const char *attribute);
bool ferry_is_undefined(const Program *program, LLVMValueRef global);
bool ferry_is_kernel(LLVMValueRef function);
bool ferry_is_local(LLVMValueRef global);
/* Deletes a function or a variable, and leaves null where it was used. */
void ferry_drop(LLVMValueRef global);

/* inputs.c */
/* Links the user's files and libraries, and the OpenMP device runtime. */
void ferry_link_inputs(Program *program);
/* Links what the module needs of one of Ferry's libraries, such as "math.bc".
 * Returns whether it needed anything. */
bool ferry_link_library(Program *program, const char *name);

/* flang.c */
/* flang's code uses what malloc returns without a look, and a GPU's heap is
 * small. This gives an input the malloc that says when the heap is full. */
void ferry_check_flangs_allocations(LLVMModuleRef module);
void ferry_adapt_flangs_code(Program *program);
/* Whether it is the record of this name in the module __fortran_type_info. */
bool ferry_is_type_info(LLVMTypeRef type, const char *record);
/* What a WRITE to a file then calls, so that it is reported. */
#define FERRY_OUTPUT_TO_FILE "__ferry_begin_output_to_file"

/* prune.c */
/* Removes what no kernel reaches, and hides what the host does not look up. */
void ferry_prune(Program *program);
/* Whether it is a module's conversion to bf16, which the simulator's back end
 * calls by name. */
bool ferry_serves_back_end(LLVMValueRef global);

/* lean.c */
/* Takes the OpenMP runtime out of each kernel that can do without it. */
void ferry_make_kernels_lean(Program *program);

/* isolate.c */
void ferry_choose_inlined_calls(Program *program);
/* Makes external what kernels may share, and gives it for ferry_hide_again. */
Values ferry_expose_shared(Program *program);
void ferry_hide_again(Values shared);

/* neighbours.c */
void ferry_share_addresses_of_neighbours(Program *program);

/* global_memory.c */
/* Tells the back end which of the pointers that kernels load are global. */
void ferry_mark_global_memory(Program *program);

/* workers.c */
/* Has each kernel's waiting threads call its parallel regions directly. */
void ferry_call_workers_directly(Program *program);

/* math.c */
/* Has the module call math.bc for all the mathematics that the GPU has no
 * instruction for, and links it. Returns whether there was any. */
bool ferry_link_mathematics(Program *program);

/* missing.c */
/* Reports what the module needs and no GPU has. Returns whether it is whole. */
bool ferry_check_whole(Program *program);

/* explain.c */
/* What the user wrote that needs this symbol, and what to do about it. Null for
 * an item of a READ, whose statement is reported. */
const char *ferry_explain_undefined(const char *symbol, bool is_function);

/* backend.c */
void ferry_open_back_end(Program *program);
void ferry_optimize_module(Program *program);
/* The last steps, which LLVM's optimiser would undo. */
void ferry_prepare_for_back_end(Program *program);
/* Writes the image by the vendor's tools, and returns the exit status. */
int ferry_write_image(Program *program);

#endif
