/* Reads offload ops into the structs of plan/model.h, and rejects bad input
 * with a located error. It records what an op says, and decides nothing. */
#ifndef FERRY_READ_READ_H
#define FERRY_READ_READ_H

#include "translation/flang/flang.h"
#include "translation/plan/flags.h"

/* The reader must be closed. */
void ferry_open_reader(Reader *reader, MlirOperation module);
void ferry_close_reader(Reader *reader);

/* Whether `op` is an offload construct or a mapper, and which. */
bool ferry_construct_kind(MlirOperation op, ConstructKind *kind);

/* Reads one such op into `arena`, as it is written. Null after an error. */
Construct *ferry_read_construct(Reader *reader, Arena *arena, MlirOperation op);

typedef enum { GPU_NONE, GPU_NVPTX, GPU_AMDGCN, GPU_SPIRV } Gpu;
/* The kind of GPU that a triple names. It may be null. */
Gpu ferry_gpu_of(const char *triple);

Source ferry_read_source(MlirLocation loc);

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
/* The regions of an omp.declare_reduction. */
enum {
  REDUCTION_ALLOC,
  REDUCTION_INIT,
  REDUCTION_COMBINE,
  REDUCTION_CLEANUP = 4
};

#endif
