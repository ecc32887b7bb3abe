/* What a kernel does with its variables, and with the data that their pointers
 * lead to. A "may" fact that is false and a "must" fact that is true are both
 * proofs. They speak of accesses through one variable: whether two variables
 * share storage is for the caller to ask. */
#ifndef FERRY_ANALYSIS_ANALYSIS_H
#define FERRY_ANALYSIS_ANALYSIS_H

#include "translation/read/read.h"

/* Bytes from `begin` up to `end`, which are INT64_MIN and INT64_MAX where no
 * bound is known. An all-zero Extent is empty. */
typedef struct {
  int64_t begin, end;
} Extent;

static inline bool ferry_overlaps(Extent a, Extent b) {
  return a.begin < a.end && b.begin < b.end && a.begin < b.end &&
         b.begin < a.end;
}

typedef struct {
  /* May. An object whose address escapes may also be read and written. */
  bool reads, writes, escapes;
  Extent read, written; /* each spans all such accesses */

  /* Must: an op that does so to some part of the object on every run in which
   * each loop turns at least once. Null if none is known. */
  Handle certain_read, certain_write;
  Handle first_read; /* a certain read that no write can come before */
} Effects;

/* The uses of one object. */
typedef struct Usage Usage;

/* The uses of what a pointer within an object points to. The pointer is
 * certainly followed if they have a certain read or write. */
typedef struct {
  int64_t offset; /* of the pointer, or UNKNOWN_OFFSET */
  Usage *usage;
} Pointee;

Effects ferry_effects(const Usage *usage);
/* The effects on what the pointer at `offset` points to, however the pointer
 * is come by. With UNKNOWN_OFFSET, on all that the object leads to. */
Effects ferry_pointee_effects(const Usage *usage, int64_t offset);
/* The pointers that are loaded from the object and used, in a fixed order. */
size_t ferry_pointee_count(const Usage *usage);
Pointee ferry_pointee(const Usage *usage, size_t index);
/* In host code: the omp.map.info ops that name the object or a part of it. A
 * map is no read, write or escape. */
size_t ferry_mention_count(const Usage *usage);
MlirOperation ferry_mention(const Usage *usage, size_t index);

/* What serves all the kernels of a module. Set `reader` and zero the rest. Its
 * memory is the reader's. */
typedef struct {
  Reader *reader;
  Table summaries, moments, verbs;
  int depth;
} Analysis;

typedef struct {
  /* The object at var_ptr. A member has its record's, and maps of one address
   * share one. */
  const Usage *variable;
  /* On the bytes that the map moves: for a pointer map, on the pointee. */
  Effects data;
} MapUsage;

/* For an omp.target: one for each map, by Map.index, in `arena`. */
const MapUsage *ferry_analyze_kernel(Analysis *analysis, Arena *arena,
                                     const Construct *construct);

/* The uses of the object at any address, such as an llvm.alloca, a function's
 * argument or an llvm.mlir.addressof, through that value. It is remembered. */
const Usage *ferry_analyze_address(Analysis *analysis, MlirValue address);

/* Whether a function is known to keep no address and to offload nothing: it
 * belongs to the runtime of Fortran, or of C, or only asks about OpenMP. */
bool ferry_is_runtime_function(MlirStringRef name);

#endif
