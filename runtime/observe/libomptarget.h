/* The records that programs hand to libomptarget 22. */
#ifndef FERRY_RUNTIME_OBSERVE_LIBOMPTARGET_H
#define FERRY_RUNTIME_OBSERVE_LIBOMPTARGET_H

#include <stdint.h>

typedef struct {
  int32_t unused[4];
  const char *label;
} Ident;

/* A launch's arguments begin so. */
typedef struct {
  uint32_t version, count;
  char **bases, **begins;
  int64_t *sizes, *types;
  const char **labels;
  void **mappers;
  uint64_t trip_count, flags;
} LaunchArguments;

enum { LAUNCH_NOWAIT = 1 };

/* A kernel, if it has no size and no flags, or else a variable. */
typedef struct {
  uint64_t reserved;
  uint16_t version, language;
  uint32_t flags;
  char *address;
  const char *name;
  uint64_t size, data;
  void *more;
} OffloadEntry;

typedef struct {
  int32_t image_count;
  void *images;
  const OffloadEntry *entries, *entries_end;
} OffloadBinary;

#endif
