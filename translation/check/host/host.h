/* What the host does around a module's constructs.
 *
 * One walk numbers what happens, in the order of the text, as events: reads,
 * writes, maps and calls. It cuts each function into a graph of straight runs,
 * and merges storage that pointers may confuse into pools. A pool answers "may
 * these be the same data?", and a reference answers "must they be?". Every
 * later question takes a bounded number of steps, or is answered "unknown". */
#ifndef FERRY_CHECK_HOST_HOST_H
#define FERRY_CHECK_HOST_HOST_H

#include "translation/analysis/analysis.h"

/* The events and runs that one question may look at. */
enum { MAX_STEPS = 1024 };
/* The calls that it may follow, inwards or outwards. */
enum { MAX_CALL_DEPTH = 4 };

typedef struct Event Event;
typedef struct Function Function;
typedef struct Pool Pool;
typedef struct Run Run;
typedef struct Site Site;

/* In order of position. */
typedef FERRY_LIST(Event *) Events;

/* The values that an integer can have. A bound that is unknown is INT64_MIN or
 * INT64_MAX. */
typedef struct {
  int64_t low, high;
} Range;

#define ANY_RANGE ((Range){INT64_MIN, INT64_MAX})

/* An address: within an object, or within what a pointer in it points to. */
typedef struct {
  Handle object; /* a global's symbol, else the root */
  MlirValue root;
  bool is_indirect;
  int64_t slot; /* where the object has that pointer */
  Range offset;
} Reference;

/* Some bytes there. */
typedef struct {
  Pool *pool;
  Reference at;
  Extent bytes; /* from the start of the object, or of the pointee */
} Data;

struct Pool {
  Pool *merged;   /* into this one */
  Pool *pointees; /* what the pointers in it point to */
  Events events;
  bool is_outside;       /* code that is not in the module can reach it */
  bool has_storage;      /* it includes a variable or a host allocation */
  bool is_attached;      /* some map points a device pointer at it */
  bool is_set_on_device; /* some kernel may store a pointer in it */
  bool has_stray_write;  /* through an address whose variable is unknown */
};

/* Ops that run one after another. Runs are numbered in the order of the text,
 * and a loop is the runs from its header to the last that branches there. */
struct Run {
  size_t index;
  size_t first, end; /* positions */
  FERRY_LIST(Run *) next;
  bool returns;
  bool is_bypassed; /* some branch leads from before it to after it */
  Run *latch;       /* of the loop that it is the header of */
  Run *loop;        /* the header of the innermost loop around it */
  Handle op;        /* its first */
};

struct Function {
  MlirOperation op;
  Run *entry; /* null for a declaration */
  size_t first, end;
  Pool *results;
  Events callers;
};

typedef enum {
  EVENT_READ,
  EVENT_WRITE, /* or anything else that may change the data */
  EVENT_CALL,  /* of anything but the language's runtime */
  EVENT_MAP,
  EVENT_UNMAP, /* the end of a target data region */
} EventKind;

/* How a map finds the device. */
typedef struct {
  bool may_be_held;     /* by another construct of the module */
  const Event *holder;  /* a map that certainly holds the data */
  bool is_brought_back; /* by an enclosing target data region */
  uint64_t other_flags; /* of the construct's maps that may share bytes */
  bool shares_object;   /* another of its maps is of the same array or record */
  bool others_write;    /* the kernel may write through one of those */
} Presence;

struct Event {
  EventKind kind;
  size_t position;
  MlirOperation op;
  Run *run;
  Function *function;
  const Site *within; /* the innermost target data region */

  /* The data are `loads` pointers away from the address. */
  MlirValue address;
  int loads;
  int64_t size; /* 0 if unknown */
  Data data;    /* see ferry_event_data */

  Function *callee; /* null if its body is not in the module */

  const Site *site;
  const Map *map;
  Presence presence;
  bool is_reported;
};

/* A construct where it stands. */
struct Site {
  const Construct *construct;
  const MapUsage *usage; /* of a target */
  Event **events;        /* by Map.index; null for a map that holds no data */
  bool
      *only_asks; /* by Map.index: it is in a use_device or has_device clause */
  const Site *within;
  size_t first, end;
  bool has_calls; /* in its region */
};

typedef struct {
  Reader *reader;
  Arena *arena;
  Analysis analysis;
  FERRY_LIST(Site *) sites;
  FERRY_LIST(Run *) runs;
  Events events, calls;
  Pool *outside;
  bool calls_outside;
  Table pools;     /* by value, or by a global's op */
  Table functions; /* by op */
  Table blocks;    /* the first run of each */
  Table writes;    /* the Events of each variable */
  Table ranges;    /* by value */
  Table arguments; /* the host's value for a kernel's block argument */
  int depth;

  /* Where the walk is. */
  Function *function;
  Run *run;
  Site *within;
} Host;

static inline bool ferry_is_unconditional(const Construct *construct) {
  Value condition = construct->condition;
  return !condition.handle || (condition.is_constant && condition.constant);
}

/* survey.c */
/* False if a construct cannot be read. Memory is the reader's. */
bool ferry_survey_host(Host *host, Reader *reader);
Function *ferry_function(Host *host, MlirOperation op);

/* events.c */
Event *ferry_add_event(Host *host, EventKind kind, MlirOperation op,
                       MlirValue address, int loads);
/* Files each event under its pool, once no more pools will merge. */
void ferry_index_events(Host *host);
/* The index of the first event at or after a position. */
size_t ferry_first_event(const Events *events, size_t position);
const Data *ferry_event_data(Host *host, Event *event);

/* pools.c */
/* Null for a value that leads to nothing that can be written. */
Pool *ferry_pool(Host *host, MlirValue value);
Pool *ferry_global_pool(Host *host, MlirOperation global);
Pool *ferry_pointees(Host *host, Pool *pool);
void ferry_define_pool(Host *host, MlirValue value, Pool *pool);
/* Either may be null. Gives the pool that stands for both. */
Pool *ferry_merge(Pool *a, Pool *b);
bool ferry_holds_addresses(MlirValue value);

/* ops.c, calls.c and maps.c: what one op does to pools, and its events. */
void ferry_survey_op(Host *host, MlirOperation op);
void ferry_survey_copy(Host *host, MlirOperation op);
void ferry_survey_call(Host *host, MlirOperation op);
bool ferry_is_allocation(MlirOperation op);
/* Null if the construct cannot be read. */
Site *ferry_open_site(Host *host, MlirOperation op);
void ferry_close_site(Host *host, Site *site);

/* loops.c */
void ferry_find_loops(Host *host);
/* For a run that is in a loop: whether each turn passes through it. */
bool ferry_is_on_every_turn(const Run *run);

/* ranges.c */
Range ferry_range(Host *host, MlirValue value);
Range ferry_add_ranges(Range a, Range b);
Range ferry_multiply_ranges(Range a, Range b);
static inline Range ferry_exactly(int64_t number) {
  return (Range){number, number};
}
static inline bool ferry_is_exact(Range range) {
  return range.low == range.high && range.low != INT64_MIN &&
         range.low != INT64_MAX;
}

/* counters.c */
Range ferry_counter_range(Host *host, MlirValue argument);

/* contents.c */
/* The one value that some bytes can hold. Failing that, `at` is the furthest
 * place that they are known to be a copy of. */
typedef struct {
  MlirValue value;
  Reference at;
} Content;
Content ferry_content(Host *host, Reference at, uint64_t size);

/* Whether a value is the address of a variable, rather than a copy of one. */
bool ferry_is_variable(MlirValue root);

/* loads.c */
Content ferry_loaded_content(Host *host, MlirOperation load);

/* references.c */
Reference ferry_reference(Host *host, MlirValue address);
/* What the pointer at `slot` points to. */
Reference ferry_dereference(Host *host, Reference slot);
Reference ferry_offset_by(Reference at, Range bytes);
/* The same bytes, in the terms of the function that makes `call`. */
Data ferry_in_caller(Host *host, Data data, const Event *call);
bool ferry_same_object(const Reference *a, const Reference *b);
bool ferry_may_overlap(Host *host, const Data *a, const Data *b);
/* The size of the variable or allocation, or 0 if it is unknown. */
int64_t ferry_object_size(Host *host, const Reference *at);

/* sections.c */
/* A map's bounds, with every operand that the host's code fixes a constant. */
Bounds *ferry_settle_bounds(Host *host, const Map *map);
typedef struct {
  bool is_known; /* `bytes` is exact; it is ANY_RANGE's span otherwise */
  Extent bytes;  /* from the map's first element */
  bool has_gaps;
} Span;
Span ferry_measure_map(Host *host, const Map *map, const Bounds *bounds);
bool ferry_maps_array(Host *host, const Map *map);
/* Whether the bounds name every element, however many there are. */
bool ferry_maps_whole(Host *host, const Map *map);
/* Where the map's array, or its whole object, starts. */
Reference ferry_map_origin(Host *host, const Map *map);
/* Whether flang's bounds mix up a string's length with an array's shape. */
bool ferry_is_character_map(const Host *host, const Map *map);

/* presence.c */
void ferry_find_presence(Host *host);
/* Whether a map's construct may copy its data to the host. */
bool ferry_may_copy_back(const Event *event);

/* accesses.c */
/* On the map's data or, for a field, on its record. */
Effects ferry_map_effects(const Site *site, const Map *map);
/* What one op of a kernel touches of a map's data. */
typedef struct {
  Extent bytes;
  bool is_somewhere;             /* it may touch only a few of them */
  bool is_from_start, is_to_end; /* of what is mapped */
} Access;
/* The bytes are empty unless it certainly touches this map's. `span` is what
 * the analysis knows of it. */
Access ferry_kernel_access(Host *host, Event *event, Handle handle,
                           Extent span);

/* later_read.c */
/* An op with which the host reads what a kernel has written, when nothing can
 * have overwritten it or copied it back in between. Null if there is none. */
Handle ferry_find_later_read(Host *host, const Event *event, Access written);

#endif
