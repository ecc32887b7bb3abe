/* A module that is open for reading: its symbols, the sizes of its types, and
 * the words in its attributes. read/module.c opens one. */
#ifndef FERRY_IR_READER_H
#define FERRY_IR_READER_H

#include "translation/ir/ir.h"
#include "translation/support/table.h"

#include "mlir-c/Target/LLVMIR.h"
#include "llvm-c/Target.h"

/* The runtime's bits for `requires` clauses. */
enum {
  REQUIRES_REVERSE_OFFLOAD = 2,
  REQUIRES_UNIFIED_ADDRESS = 4,
  REQUIRES_UNIFIED_MEMORY = 8,
  REQUIRES_DYNAMIC_ALLOCATORS = 16,
};

/* What holds for a whole module, and caches that serve all its constructs. */
typedef struct {
  MlirOperation module;
  MlirStringRef triple;
  bool is_device;
  bool is_gpu;      /* a device module that is not for the CPU device */
  bool has_devices; /* a host module with offload targets */
  bool has_gpus, has_cpu_device; /* among them */
  bool is_sanitized;
  const struct Habits *habits; /* of its front end: see flang/flang.h */
  uint64_t requirements;
  uint64_t pointer_size;

  Arena arena;
  MlirSymbolTable symbols;
  /* Types are measured in a context of their own, so that measuring adds no
   * names to the output. */
  LLVMContextRef context;
  MlirTypeToLLVMIRTranslator translator;
  LLVMTargetDataRef layout;
  LLVMTargetDataRef host_layout; /* in a module for AMD's GPUs, else null */
  Table shapes, words, optionals, components;
} Reader;

/* The op that a symbol reference names in the module, or a null op. */
MlirOperation ferry_find_symbol(Reader *reader, MlirAttribute reference);

typedef struct {
  const char *word;
  uint64_t bits;
} Word;
uint64_t ferry_match_words(const char *text, const Word *vocabulary);
/* The bits of the words in an enum-like attribute, for which the C API has no
 * accessors. The vocabulary ends with a null word. */
uint64_t ferry_read_words(Reader *reader, MlirAttribute attribute,
                          const Word *vocabulary);

/* What a type is in the module's data layout. */
typedef struct {
  LLVMTypeRef type; /* in the reader's context; null if not sized */
  uint64_t size, alignment;
  unsigned pointers;    /* how many it holds, counted up to 2 */
  bool differs_on_host; /* a field lies elsewhere in the host's layout */
} Shape;
const Shape *ferry_shape(Reader *reader, MlirType type);

static inline const Shape *ferry_value_shape(Reader *reader, MlirValue value) {
  return ferry_shape(reader, mlirValueGetType(value));
}

#endif
