/* The records that programs hand to libomptarget 22. */
#ifndef FERRY_RUNTIME_LIBOMPTARGET_H
#define FERRY_RUNTIME_LIBOMPTARGET_H

#include <stdbool.h>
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

static inline bool ferry_requires_unified_memory(const OffloadEntry *entry) {
  enum { IS_REQUIREMENT = 0x10, UNIFIED_SHARED_MEMORY = 0x8 };
  return entry->flags == IS_REQUIREMENT &&
         (entry->data & UNIFIED_SHARED_MEMORY);
}

typedef struct {
  const char *begin, *end;
  const OffloadEntry *entries, *entries_end;
} DeviceImage;

typedef struct {
  int32_t image_count;
  const DeviceImage *images;
  const OffloadEntry *entries, *entries_end;
} OffloadBinary;

#endif
