/* The log: what the profiler and `ferry profile` agree on.
 *
 * Each process that has offload code maps a file of its own, in a folder that
 * the launcher names, and counts directly in it. So nothing has to be done at
 * exit, and the counts outlive a process that is killed.
 *
 * A file is a series of pages. Each holds records, and then zeros. A record is
 * known by its offset in the file, and the first one is the process's. */
#ifndef FERRY_RUNTIME_PROFILE_LOG_H
#define FERRY_RUNTIME_PROFILE_LOG_H

#include <stdint.h>

#define FERRY_PROFILE_FOLDER "FERRY_PROFILE_FOLDER"
/* Each of these is set or unset. */
#define FERRY_PROFILE_WASTE "FERRY_PROFILE_WASTE"
#define FERRY_PROFILE_TIMELINE "FERRY_PROFILE_TIMELINE"

enum { LOG_PAGE = 1 << 16, LONGEST_TEXT = 1024 };

typedef enum {
  RECORD_NONE,
  RECORD_PROCESS,
  RECORD_SITE,
  RECORD_TALLY,
  RECORD_SPAN,
} RecordKind;

typedef struct {
  uint32_t kind, size;
  uint64_t offset;
} Record;

typedef struct {
  Record record;
  uint32_t id;
  uint32_t is_tool; /* The runtime has accepted the profiler as its tool. */
  uint32_t is_sanitized; /* It was stopped, because it has a tool of its own. */
  uint32_t is_cut_short; /* The file could not grow. */
  char name[];
} ProcessRecord;

/* The first four are those of CallKind. */
typedef enum {
  ACTION_KERNEL,
  ACTION_BEGIN,
  ACTION_END,
  ACTION_UPDATE,
  ACTION_MEMCPY,
  ACTION_ALLOC,
  ACTIONS,
} Action;

/* Times are in nanoseconds. This and TallyCounts hold only numbers that add
 * up. */
typedef struct {
  uint64_t calls[ACTIONS];
  uint64_t launches, time, kernel_time;
  uint64_t load_time; /* of the device's image, which `time` leaves out */
} SiteCounts;

/* A construct, or a call of a routine such as omp_target_memcpy, on one device.
 * If it has no line, its file is an address, as in `libx.so+0x1f2`. */
typedef struct {
  Record record;
  SiteCounts counts;
  int32_t device;
  uint32_t line, column;
  char texts[]; /* the file, and then the function */
} SiteRecord;

typedef struct {
  uint64_t count, bytes;
} Traffic;

typedef enum {
  FLOW_TO_DEVICE,
  FLOW_FROM_DEVICE,
  FLOW_DESCRIPTORS, /* with attached pointers, in either direction */
  FLOWS,
} Flow;

/* waste.c defines each. */
typedef enum {
  WASTE_NO_REGION,
  WASTE_ROUND_TRIP,
  WASTE_SENT_UNCHANGED,
  WASTE_RETURNED_UNCHANGED,
  WASTE_ALLOCATION,
  WASTES,
} Waste;

typedef struct {
  Traffic flows[FLOWS], allocations;
  uint64_t copy_time;
  Traffic wastes[WASTES];
  uint64_t
      bytes_resent; /* of data that had been copied before, changed or not */
} TallyCounts;

/* What one site did with one variable. */
typedef struct {
  Record record;
  TallyCounts counts;
  uint64_t site;
  uint64_t source; /* the site that had last fetched what was sent back, or 0 */
  char name[];
} TallyRecord;

enum { SPAN_SITE, SPAN_KERNEL, SPAN_COPY };

/* A piece of the timeline. Its subject is a tally for a copy, and else a site.
 * All processes read the same monotonic clock. */
typedef struct {
  Record record;
  uint64_t subject, start, end, bytes;
  uint32_t thread;
  uint16_t kind, flow;
} SpanRecord;

#endif
