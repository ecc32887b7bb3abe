/* Reads offload ops into the structs of plan/model.h, and rejects bad input
 * with a located error. Reading changes nothing and needs no translation in
 * progress, so the report, the checker and the optimiser see what emit sees. */
#ifndef FERRY_READ_READ_H
#define FERRY_READ_READ_H

#include "translation/ir/ir.h"
#include "translation/plan/plan.h"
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
  bool from_flang;
  bool ignores_decisions; /* plans as if ferry-optimize had not run */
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
  Table shapes, words, optionals;
} Reader;

/* The reader must be closed. */
void ferry_open_reader(Reader *reader, MlirOperation module);
void ferry_close_reader(Reader *reader);

/* Whether `op` is an offload construct or a mapper, and which. */
bool ferry_construct_kind(MlirOperation op, ConstructKind *kind);

/* Reads and plans one such op. Everything made lives in `arena`. */
bool ferry_read_plan(Reader *reader, Arena *arena, MlirOperation op,
                     Plan *plan);

/* Where ferry-optimize records its decisions on a construct. */
#define PRIVATE_DESCRIPTORS_ATTRIBUTE "ferry.private_descriptors"
#define NO_COPY_BACK_ATTRIBUTE "ferry.no_copy_back"
#define COMPACT_ATTRIBUTE "ferry.compact"
bool ferry_has_decisions(MlirOperation op);
/* Whether a map has the shape for it: one object that begins with a pointer. */
bool ferry_can_pass_privately(const Construct *construct, const Map *map);

typedef enum { GPU_NONE, GPU_NVPTX, GPU_AMDGCN, GPU_SPIRV } Gpu;
/* The kind of GPU that a triple names. It may be null. */
Gpu ferry_gpu_of(const char *triple);

/* The op that a symbol reference names in the module, or a null op. */
MlirOperation ferry_find_symbol(Reader *reader, MlirAttribute reference);
Source ferry_read_source(MlirLocation loc);

typedef struct {
  const char *word;
  uint64_t bits;
} Word;
/* The bits of the words in an enum-like attribute, for which the C API has no
 * accessors. The vocabulary ends with a null word. */
uint64_t ferry_read_words(Reader *reader, MlirAttribute attribute,
                          const Word *vocabulary);

/* The words of an omp.declare_target attribute; 0 if the op has none. */
enum {
  DECLARED_ANY = 1,
  DECLARED_HOST = 2,
  DECLARED_NOHOST = 4,
  DECLARED_LINK = 8,
};
uint64_t ferry_read_declare_target(Reader *reader, MlirOperation op);
GlobalKind ferry_read_global_kind(Reader *reader, MlirOperation global);
/* Whether a function or global is internal or private. */
bool ferry_has_local_linkage(Reader *reader, MlirOperation symbol);

/* The regions of an omp.private. */
enum { RECIPE_INIT, RECIPE_COPY, RECIPE_DEALLOC };

/* What a type is in the module's data layout. */
typedef struct {
  LLVMTypeRef type; /* in the reader's context; null if not sized */
  uint64_t size, alignment;
  unsigned pointers;    /* how many it holds, counted up to 2 */
  bool differs_on_host; /* a field lies elsewhere in the host's layout */
  int descriptor_rank;  /* of a Fortran descriptor, else -1 */
} Shape;
const Shape *ferry_shape(Reader *reader, MlirType type);

/* An address, as far back as constant offsets lead and as far as any do. The
 * address of a global is known by its symbol, not by its value. */
typedef struct {
  Handle base; /* the address is this plus `offset` */
  int64_t offset;
  Handle object;  /* the address lies within this */
  MlirValue root; /* the value that gave `object` */
} Trace;
Trace ferry_trace_address(Reader *reader, MlirValue address);

static inline MlirValue ferry_as_value(Handle handle) {
  return (MlirValue){handle};
}
static inline MlirType ferry_as_type(Handle handle) {
  return (MlirType){handle};
}
static inline MlirOperation ferry_as_op(Handle handle) {
  return (MlirOperation){(void *)handle};
}
static inline MlirLocation ferry_location(Handle op) {
  return mlirOperationGetLocation(ferry_as_op(op));
}

#endif
