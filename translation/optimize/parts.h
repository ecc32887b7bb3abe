/* What the files of the optimiser share. Each change has a function that gives
 * the obstacle to it, in words for a remark, or null if there is none. */
#ifndef FERRY_OPTIMIZE_PARTS_H
#define FERRY_OPTIMIZE_PARTS_H

#include "translation/analysis/analysis.h"

/* What holds for the host code of a whole module. */
typedef struct {
  FERRY_LIST(MlirOperation) constructs;
  Table addresses; /* by a global's name: its Addresses */
  bool has_main;
  bool calls_out;     /* to code that is not in sight, and might offload */
  bool is_concurrent; /* two constructs may be in progress at once */
} Survey;

typedef FERRY_LIST(MlirValue) Addresses;

typedef struct {
  Reader reader;
  Analysis analysis;
  Survey survey;
  Table roles;       /* by omp.map.info: see descriptors.c */
  Table descriptors; /* by variable: the same, for all its maps together */
  Table origins;     /* by a descriptor's address: the Origin of its data */
  Table exposed;     /* by variable: whether other files can get its address */
} Optimizer;

/* survey.c */
Survey ferry_survey(Reader *reader);

/* Whether the module is a whole program, apart from runtime libraries. */
static inline bool ferry_is_whole_program(const Survey *survey) {
  return survey->has_main && !survey->calls_out;
}

/* storage.c: the variable that some data is, or belongs to. */
typedef enum {
  ORIGIN_UNKNOWN,
  ORIGIN_LOCAL,
  ORIGIN_GLOBAL,
  ORIGIN_ARGUMENT, /* noalias: while it runs, the function has it to itself */
} OriginKind;

typedef struct {
  OriginKind kind;
  Trace variable;
  bool is_allocated; /* it is behind the variable's descriptor */
} Origin;

Origin ferry_origin_of_address(Optimizer *o, MlirValue address);
Origin ferry_origin_of_data(Optimizer *o, const Map *map);

/* The values through which this module reaches a local or a global. */
Addresses ferry_addresses_of(Optimizer *o, const Origin *origin);
/* Whether a global can be named in another file. */
bool ferry_is_exported(Optimizer *o, const Origin *origin);

/* descriptors.c */
/* Whether the map is of something that holds a mapped pointer. */
bool ferry_holds_pointee(const Map *map);
/* Notes what a construct does with descriptors, and for a target gives the
 * obstacles that it raises itself, by Map.index. `usage` is a target's. */
const char **ferry_note_descriptors(Optimizer *o, Arena *arena,
                                    const Construct *construct,
                                    const MapUsage *usage);
/* Once all constructs are noted: the obstacle that the others raise. */
const char *ferry_shared_descriptor_obstacle(Optimizer *o, MlirValue address);

/* copy_back.c */
/* Whether the map copies data both ways. */
bool ferry_goes_both_ways(const Map *map);
/* For each such map of a target, by Map.index. */
const char **ferry_copy_back_obstacles(Optimizer *o, Arena *arena,
                                       const Plan *plan, const MapUsage *usage);

#endif
