/* What the files of the optimiser share. Each change has a function that gives
 * the obstacle to it, in words for a remark, or null if there is none. */
#ifndef FERRY_OPTIMIZE_OPTIMIZER_H
#define FERRY_OPTIMIZE_OPTIMIZER_H

#include "translation/analysis/analysis.h"

/* repointing.c */
typedef FERRY_LIST(Data) Repointings;
Repointings ferry_find_repointings(Program *p);
bool ferry_may_be_repointed(Program *p, const Repointings *repointings,
                            const Map *descriptor);

/* descriptors.c */
typedef struct {
  Table roles; /* what the maps of all constructs do with each variable */
  Table
      shared; /* the maps in whose variable another of the kernel may attach */
  Repointings repointings;
} Descriptors;
Descriptors ferry_study_descriptors(Program *p);

/* For a map of a target that holds a mapped pointer. */
/* Why the kernel cannot have a copy of its own, in whatever way. */
const char *ferry_copy_obstacle(const Descriptors *d, const Site *site,
                                const Map *map);
/* Why a resident descriptor may not be left as it is. */
const char *ferry_resident_obstacle(Program *p, const Descriptors *d,
                                    const Map *map);
/* Whether the descriptors in a map need be sent only if the host's change. */
bool ferry_may_refresh(Program *p, const Descriptors *d, const Construct *c,
                       const Map *map);
/* Whether code out of sight may look for it on the device while the kernel
 * runs. */
bool ferry_may_be_linked(const Program *p, const Site *site, const Map *map);

/* copy_back.c: for a map of a target that copies both ways. */
const char *ferry_copy_back_obstacle(Program *p, const Site *site,
                                     const Map *map);

#endif
