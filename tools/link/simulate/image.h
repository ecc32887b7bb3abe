/* A GPU module on its way to an image. runtime/abi.h describes the result. */
#ifndef FERRY_LINK_SIMULATE_IMAGE_H
#define FERRY_LINK_SIMULATE_IMAGE_H

#include "runtime/abi.h"
#include "tools/link/link.h"

#include "llvm-c/Core.h"
#include "llvm-c/Target.h"
#include "llvm-c/TargetMachine.h"

#include <stdbool.h>

/* A global or shared variable, and its place in the image's table. */
typedef struct {
  LLVMValueRef value;
  uint64_t index;
  bool is_shared;
} Variable;

typedef struct {
  LLVMValueRef function;
  uint64_t shared_size;
} Kernel;

typedef struct {
  Arena arena;
  const char *arch;
  bool is_amd, has_failed;
  LLVMContextRef context;
  LLVMModuleRef module;
  LLVMTargetDataRef layout;
  LLVMBuilderRef builder;
  LLVMTypeRef nothing, i8, i32, i64, pointer;

  /* The module's own definitions. Kernels and globals are sorted by name. */
  Values functions, globals, shared;
  FERRY_LIST(Kernel) kernels;
  /* From a variable's LLVM value to its Variable. */
  Table variables;
  LLVMValueRef addresses;

  FERRY_LIST(SimSite) sites;
  FERRY_LIST(char) names;
  /* From the characters of a name that LLVM owns to its offset in `names`. */
  Table name_offsets;
} Image;

/* The function that is being rewritten. */
typedef struct {
  Image *image;
  LLVMValueRef function, frame;
  /* The function's first own instruction; what is hoisted goes before it. */
  LLVMValueRef start;
  /* The variables that stay on the host's stack, unchecked. */
  Table unchecked;
  /* From a constant that holds a variable's address to its instruction. */
  Table computed;
} Body;

#define VALUES(...)                                                            \
  (LLVMValueRef[]){__VA_ARGS__},                                               \
      sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef)

/* build.c */
__attribute__((format(printf, 3, 4))) void
ferry_sim_refuse(Image *image, LLVMValueRef instruction, const char *format,
                 ...);
LLVMValueRef ferry_sim_i32(const Image *image, uint64_t number);
LLVMValueRef ferry_sim_i64(const Image *image, uint64_t number);
LLVMValueRef ferry_sim_offset(const Image *image, LLVMValueRef pointer,
                              uint64_t bytes);
LLVMValueRef ferry_sim_call(Image *image, const char *name, LLVMTypeRef result,
                            LLVMValueRef *arguments, unsigned count);
/* The index of a new site for the instruction, as a constant. */
LLVMValueRef ferry_sim_site(Image *image, LLVMValueRef instruction);
LLVMValueRef ferry_sim_constant(Image *image, LLVMValueRef value);
LLVMValueRef ferry_sim_text(Image *image, const char *text);
LLVMValueRef ferry_sim_record(const Image *image, LLVMValueRef *members,
                              unsigned count);
LLVMValueRef ferry_sim_array(Image *image, const Values *records);
void ferry_sim_sort_by_name(Values *values);
void ferry_sim_replace(LLVMValueRef instruction, LLVMValueRef value);

/* variables.c */
void ferry_sim_find_variables(Image *image);
void ferry_sim_relocate_operands(Body *body, LLVMValueRef instruction);
LLVMValueRef ferry_sim_describe_globals(Image *image);
LLVMValueRef ferry_sim_describe_pointers(Image *image, uint64_t *count);
LLVMValueRef ferry_sim_describe_shared(Image *image);

/* kernels.c */
void ferry_sim_find_kernels(Image *image);
LLVMValueRef ferry_sim_describe_kernels(Image *image);

/* frames.c */
void ferry_sim_build_frame(Body *body);
void ferry_sim_lower_alloca(Body *body, LLVMValueRef alloca);

/* checks.c */
void ferry_sim_rewrite_function(Image *image, LLVMValueRef function);

/* intrinsics.c: for a call of inline assembly or of a declaration. */
void ferry_sim_lower_call(Image *image, LLVMValueRef call);

/* compile.c */
LLVMTargetMachineRef ferry_sim_host_machine(Image *image);
void ferry_sim_compile(Image *image, LLVMTargetMachineRef machine,
                       const char *llvm_bindir, const char *output);

#endif
