/* Repairs of what flang 22 makes of offload code. Each sees one op at a time,
 * alike in the host's job and in every device's. */
#ifndef FERRY_FLANG_REPAIRS_REPAIRS_H
#define FERRY_FLANG_REPAIRS_REPAIRS_H

#include "translation/ir/ir.h"

typedef enum {
  STAGE_RAW,        /* as it was lowered, before any pass or verifier */
  STAGE_CONCURRENT, /* right after that, if flang is to offload do concurrent */
  STAGE_FINALIZED,  /* after flang's OpenMP passes */
  STAGE_SETTLED, /* after those repairs, for changes that would mislead them */
  STAGE_LOWERED, /* in the LLVM dialect */
} Stage;

/* Makes the repairs of one stage. False after an error. */
bool ferry_repair(MlirOperation module, Stage stage);

/* What a repair works on. */
typedef struct {
  MlirOperation op, module;
  MlirSymbolTable symbols; /* of the module */
  Arena *arena;            /* dies when the repair returns */
  bool *failed;            /* for it to set once it has reported an error */
  bool warns;              /* only the host's job does, so that it is once */
} Site;

typedef void Repair(const Site *site);

/* The ops that a repair is given. It may not erase or replace one. */
enum {
  ON_TARGET = 1,
  ON_DATA = 2,        /* target data, enter data, exit data and update */
  ON_MAPPER = 4,      /* omp.declare_mapper */
  ON_ROUTINE = 8,     /* a function that is declare target and has a body */
  ON_MODULE = 16,     /* once and last, if the module has any of the above */
  ON_ANY_MODULE = 32, /* once and first, whatever it has; with no symbols */
};

typedef struct {
  Stage stage;
  unsigned on;
  Repair *repair;
} Step;

/* Each folder lists its repairs in their order, and ends with a null one. */
extern const Step ferry_concurrent_steps[], ferry_map_steps[],
    ferry_sharing_steps[], ferry_kernel_steps[];

#endif
