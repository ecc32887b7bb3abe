/* What the files of the sanitizer's pass share. */
#ifndef FERRY_PLUGIN_SANITIZE_INSTRUMENTER_H
#define FERRY_PLUGIN_SANITIZE_INSTRUMENTER_H

#include "runtime/sanitizer/hooks.h"
#include "translation/support/table.h"

#include "llvm-c/Core.h"
#include "llvm-c/Target.h"

#include <stdbool.h>

typedef struct {
  Arena arena;
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  LLVMBuilderRef builder;
  LLVMTypeRef nothing, i8, i64, ptr;
  bool is_device, is_gpu;
  Table sites;   /* globals, by their contents */
  Table escapes; /* by alloca: itself if it does, and else the instrumenter */
  LLVMValueRef instruction; /* whose place the next site has */
} Instrumenter;

/* checks.c */
/* Sets the instruction, and puts the builder before or after it. */
void ferry_work_at(Instrumenter *in, LLVMValueRef instruction, bool is_after);
/* `more` has `length` bytes, which follow the place and its null character. */
LLVMValueRef ferry_site(Instrumenter *in, int action, const char *more,
                        size_t length);
LLVMValueRef ferry_call_hook(Instrumenter *in, const char *name,
                             LLVMValueRef *arguments, unsigned count);
/* Calls ferry_sanitizer_check. Each value may be null. */
void ferry_emit_check(Instrumenter *in, int action, LLVMValueRef address,
                      LLVMValueRef size, LLVMValueRef base);
/* Checks an access of some bytes, unless they cannot be mapped. */
void ferry_check_bytes(Instrumenter *in, int action, LLVMValueRef address,
                       LLVMValueRef size);

/* objects.c */
/* The pointer that an address is computed from. */
LLVMValueRef ferry_base_of(LLVMValueRef address);
/* False for constants, and for variables that no other code can name. */
bool ferry_may_be_mapped(Instrumenter *in, LLVMValueRef base);
/* Whether a value is the address of a variable that is a Fortran descriptor. */
bool ferry_is_descriptor_variable(LLVMValueRef value);

/* calls.c */
void ferry_instrument_call(Instrumenter *in, LLVMValueRef call);
/* Tells the sanitizer of a call's arguments, and of its return. */
void ferry_expose_arguments(Instrumenter *in, LLVMValueRef call,
                            const char *name);
void ferry_announce_frees(Instrumenter *in, LLVMValueRef call);

/* fortran.c: a call of flang's runtime. */
void ferry_instrument_entry(Instrumenter *in, LLVMValueRef call,
                            const char *name);

static inline const char *ferry_name_of(LLVMValueRef value) {
  size_t length = 0;
  return LLVMGetValueName2(value, &length);
}

static inline bool ferry_is_address(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

#endif
