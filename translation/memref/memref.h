/* Memrefs in offload ops: code that takes their descriptors apart, and the maps
 * of their elements. Both ferry-legalize and ferry-offload build on this. Each
 * file calls only those above it. */
#ifndef FERRY_MEMREF_MEMREF_H
#define FERRY_MEMREF_MEMREF_H

#include "translation/ir/build.h"
#include "translation/ir/offload_ops.h"
#include "translation/ir/target_maps.h"
#include "translation/plan/flags.h"

#include "mlir-c/BuiltinTypes.h"
#include "mlir-c/Dialect/LLVM.h"

/* views.c */

static inline bool ferry_is_memref(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  return mlirTypeIsAMemRef(type) || mlirTypeIsAUnrankedMemRef(type);
}
/* Why a memref's elements cannot be mapped, or null if they can. */
const char *ferry_view_obstacle(MlirType type);
/* Whether the type promises that there are no gaps between its elements. */
bool ferry_is_dense(MlirType type);
/* Whether it is a memref.alloc or a memref.alloca. */
bool ferry_makes_buffer(MlirOperation op);
/* Whether an op's first result is a view of its first operand's storage. */
bool ferry_makes_view(MlirOperation op);
/* Whether a buffer may still be in use after its block, and so when the next
 * turn of a loop makes another. */
bool ferry_may_outlast_block(Arena *arena, MlirValue buffer);
/* A name for reports: that of the value's location, or else one made up. */
const char *ferry_value_name(Arena *arena, MlirValue value);

/* The fields of a memref's descriptor. The numbers are i64s. */
typedef struct {
  MlirType type, element; /* the latter in the llvm dialect */
  size_t rank;
  MlirValue address, offset, *sizes, *strides;
} View;
View ferry_open_view(Arena *arena, MlirValue memref, MlirOperation place);
MlirValue ferry_close_view(const View *view, MlirOperation place);
MlirValue ferry_element_address(const View *view, MlirValue index,
                                MlirOperation place);

/* The elements from a view's lowest to its highest, counted from `address`. */
typedef struct {
  MlirValue first, count;
} Span;
Span ferry_span_of(const View *view, MlirOperation place);

/* A range of the host's addresses, as i64s. */
typedef struct {
  MlirValue begin, end;
} Bytes;
Bytes ferry_bytes_of(const View *view, Span span, MlirOperation place);

/* frames.c */

/* The first op of the function or outlined region that holds an op. */
MlirOperation ferry_frame_start(MlirOperation op);
/* A new variable there. The type is one of the llvm dialect. */
MlirValue ferry_new_cell(MlirType type, MlirOperation place);
/* Has a block give back the stack that it takes, each time that it runs. */
void ferry_confine_allocas(MlirBlock block);
void ferry_inline_scope(MlirOperation scope);

/* maps.c */

/* Of a map type, these know its direction and `always`. The first also reads
 * `present`. */
uint64_t ferry_read_map_type(MlirOperation map);
void ferry_write_map_type(MlirOperation map, uint64_t flags);
/* An omp.map.info by reference, with no bounds. */
MlirOperation ferry_insert_map(Arena *arena, MlirValue address, MlirType type,
                               uint64_t flags, const char *name,
                               MlirOperation place);
/* `stride` is in bytes. It and `first` may be null. */
MlirValue ferry_insert_bounds(Arena *arena, MlirValue first, MlirValue count,
                              MlirValue stride, MlirOperation place);
void ferry_set_bounds(Arena *arena, MlirOperation map, Values bounds);
MlirOperation ferry_map_bytes(Arena *arena, Bytes bytes, uint64_t flags,
                              const char *name, MlirOperation place);

/* values.c */

/* Gives the address of a new variable that holds the value. */
MlirValue ferry_store_in_cell(MlirValue value, MlirOperation place);
/* Gives the value as the region has it, at its start. */
MlirValue ferry_pass_by_value(Target *target, MlirValue value,
                              const char *name);

/* overlaps.c */

/* One memref that a construct maps. */
typedef struct {
  MlirOperation map;
  MlirValue memref;
  const char *name;
  uint64_t flags;
  bool is_resident; /* it must lie within data that are on the device */
  View view;
  Span span;
} MappedView;
/* The maps that must go before those of the views, in case some overlap. */
Values ferry_map_overlaps(Arena *arena, MlirSymbolTable symbols,
                          const MappedView *views, size_t count,
                          MlirOperation construct);

/* expansion.c */

/* On the map of a memref that certainly lies within data on the device. */
#define RESIDENT_ATTRIBUTE "ferry.resident"
/* Turns each map of a memref into maps of addresses. False after an error. */
bool ferry_expand_memref_maps(MlirOperation module);

/* loops.c */

/* The groups of an scf.parallel's operands. The first three are its bounds. */
enum { LOOP_LOWER, LOOP_UPPER, LOOP_STEP, LOOP_INITIAL, LOOP_GROUPS };
/* Its body has the indices, and an scf.reduce of the initial values whose
 * regions are still empty. */
MlirOperation ferry_insert_parallel(Arena *arena,
                                    const Values groups[LOOP_GROUPS],
                                    MlirOperation place);
/* Replaces a memref.copy of ranked memrefs by an scf.parallel, and gives that.
 * A copy of rank 0 needs no loop, and gives null. */
MlirOperation ferry_expand_copy(MlirOperation copy);

#endif
