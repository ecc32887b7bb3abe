/* From an op to its plan. It changes nothing and needs no translation in
 * progress, so the report, the checker and the optimiser see what emit sees. */
#ifndef FERRY_PREPARE_PREPARE_H
#define FERRY_PREPARE_PREPARE_H

#include "translation/plan/plan.h"
#include "translation/read/read.h"

/* Whether to heed what ferry-optimize decided. */
typedef enum { AS_WRITTEN, AS_OPTIMIZED } View;

/* For an offload construct or a mapper. Everything made lives in `arena`. */
bool ferry_plan_op(Reader *reader, Arena *arena, MlirOperation op, View view,
                   Plan *plan);

/* The last of those steps alone. It reports a limit that is passed. */
bool ferry_plan_construct(Plan *plan, Arena *arena, const Construct *construct);

/* Where ferry-optimize records its decisions on a construct. */
#define BY_VALUE_ATTRIBUTE "ferry.by_value"
#define DATA_SIZES_ATTRIBUTE "ferry.data_sizes"
#define PRIVATE_DESCRIPTORS_ATTRIBUTE "ferry.private_descriptors"
#define REFRESHED_ATTRIBUTE "ferry.refreshed"
#define NO_COPY_BACK_ATTRIBUTE "ferry.no_copy_back"
#define COMPACT_ATTRIBUTE "ferry.compact"
bool ferry_has_decisions(MlirOperation op);
bool ferry_apply_decisions(Arena *arena, Construct *construct);
/* The map that a decision's position names, or null: the operands of
 * map_entries are followed by those of has_device_addr. */
Map *ferry_map_at(const Construct *construct, size_t position);

/* Whether a map has the shape for a decision. */
/* It is one object that begins with a pointer. */
bool ferry_can_pass_privately(const Construct *construct, const Map *map);
/* It is small, and all that is mapped with it lies behind its pointers. */
bool ferry_can_pass_by_value(const Construct *construct, const Map *map);
/* It describes plain data that are only sent. */
bool ferry_can_pass_data(const Map *map);
/* It is a Fortran descriptor that is always sent and attached. It may be a
 * member. */
bool ferry_can_refresh(const Construct *construct, const Map *map);

/* signature.c */
/* One variable of a kernel, and a letter for each of its parameters. */
typedef struct {
  const char *name, *kinds;
  const Map *map; /* null for the host's values, and in the host's IR */
} Passed;
typedef FERRY_LIST(Passed) Signature;
Signature ferry_signature_of(Arena *arena, const Plan *plan);
/* It is 0 if no variable is passed by value. */
uint64_t ferry_hash_signature(const Signature *signature);
/* Has a device's plan take its parameters as and where the host passes them. It
 * may be planned anew. */
bool ferry_follow_signature(Reader *reader, Arena *arena, Plan *plan,
                            const Signature *host);

#endif
