/* The questions that can be asked of a Program. Each takes a bounded number of
 * steps, and says whether its answer is certain or only possible. A warning
 * needs a certain fact. A transformation needs a thing to be impossible. */
#ifndef FERRY_ANALYSIS_ANALYSIS_H
#define FERRY_ANALYSIS_ANALYSIS_H

#include "translation/analysis/program.h"

/* addresses.c: where an address certainly leads. That is into an object, or
 * into what a pointer in the object points to. Where nothing more is known, the
 * object is the value at which the trail ends. */
typedef struct {
  Handle object;
  MlirValue root;      /* the value that gave it; may be null */
  const Map *variable; /* in a kernel: the object is its copy of this map's */
  int64_t slot;        /* where the object has that pointer */
  Range offset;
  Handle subscripted; /* the last address that an unknown subscript gave */
  bool is_indirect;
  bool in_record;
  bool is_borrowed; /* it came by a pointer that need not own its target */
  bool is_aliased;  /* and that pointer may not be the one at `slot` */
} Address;

/* Some bytes there, from the start of the object or of the pointee. */
struct Data {
  Pool *pool;
  Address at;
  Extent bytes;
};

Address ferry_resolve(Program *p, MlirValue address);
/* The arithmetic of an address, with the range of each subscript. */
Trace ferry_trace_ranges(Program *p, MlirValue address);
/* The other choice of an address that is null for an absent argument, or
 * null. */
MlirValue ferry_if_present(MlirValue address);
/* What the pointer at `slot` points to. */
Address ferry_dereference(Program *p, Address slot);
/* The same bytes, in the terms of the function that makes `call`. */
Data ferry_in_caller(Program *p, Data data, const Event *call);
/* The same, for the function that makes the outermost of some calls. */
Data ferry_through_calls(Program *p, Data data, const Frame *frame);
/* What one of the calls passes for a parameter, or null. */
MlirValue ferry_actual_argument(MlirValue parameter, const Frame *frame);
/* A kernel's bytes in the terms of the host. */
Data ferry_on_host(Program *p, Data data);
/* The pointer through which indirect data are reached. */
Data ferry_slot_of(Program *p, const Address *at);

static inline Frame ferry_enter_call(const Event *call, const Frame *caller) {
  return (Frame){call, caller, caller ? caller->depth + 1 : 1};
}

static inline Address ferry_offset_by(Address at, Range bytes) {
  at.offset = ferry_add_ranges(at.offset, bytes);
  return at;
}

static inline bool ferry_same_object(const Address *a, const Address *b) {
  return a->object == b->object && a->is_indirect == b->is_indirect &&
         a->slot == b->slot;
}

/* contents.c: the value that some bytes certainly hold, if they hold any. `at`
 * is the furthest place that they are known to be a copy of. */
typedef struct {
  MlirValue value;
  Address at;
  MlirValue declared; /* the first variable on the way that is no temporary */
} Content;

typedef enum {
  LOOK_EVERYWHERE,
  LOOK_IN_LOCALS, /* that are set once, even to nothing */
  LOOK_AT_FIRST,  /* write alone, for what never changes */
} Look;

Content ferry_content(Program *p, Address at, int64_t size, Look look);
/* What a local variable that is written many times holds just before an
 * event. */
Content ferry_content_at(Program *p, Address at, int64_t size,
                         const Event *event);
/* For warnings: as ferry_content, but a callee is trusted not to change the
 * temporary in which it gets the value of an expression. */
Content ferry_content_passed(Program *p, Address at, int64_t size);
/* Of the result of an llvm.load or an llvm.extractvalue. */
Content ferry_content_of(Program *p, MlirValue value);
bool ferry_is_allocatable(Program *p, MlirValue root);

/* ranges.c and counters.c: all that an integer can possibly be. */
Range ferry_range(Program *p, MlirValue value);
/* The result of an op with two operands, and that as an integer of a width. */
Range ferry_binary_range(MlirOperation op, Range a, Range b);
Range ferry_fit(Range range, unsigned width);
Range ferry_counter_range(Program *p, MlirValue argument);
/* The magnitude of a counter's step: 0 for any other value, and INT64_MAX if it
 * is unknown. */
int64_t ferry_counter_step(Program *p, MlirValue argument);
/* Whether an op may see a loop's counter one step past the range of its
 * body. */
bool ferry_sees_loop_end(Program *p, MlirValue value, MlirOperation user);

/* The values that a block's argument gets, if the block has two
 * predecessors. */
bool ferry_read_join(MlirValue argument, MlirValue values[2]);
/* An argument of a loop's header that goes from `start` in constant steps. */
typedef struct {
  MlirValue start;
  int64_t step; /* 0 for any other argument */
} Counter;
Counter ferry_read_counter(Program *p, MlirBlock header, MlirValue argument);
/* The loop goes on until the counter reaches or passes the limit. */
typedef struct {
  Counter counter; /* its step is 0 if the header has no such test */
  MlirValue limit;
  bool is_inclusive;
} LoopTest;
LoopTest ferry_read_loop_test(Program *p, MlirBlock header);

/* turns.c: one turn of each loop around an event of a kernel, on which the
 * event certainly happens. */
enum { MAX_COUNTERS = 16, MAX_CHOICES = 4 };
typedef struct {
  Program *p;
  MlirOperation kernel;
  unsigned corner; /* a bit for each choice, which is set for the last turn */
  unsigned choices, most_choices;
  struct {
    Handle argument;
    int64_t number;
  } counters[MAX_COUNTERS];
  size_t count;
  int steps;
} Turns;
/* Goes through the ways to choose first and last turns. `turns` starts as
 * zeros. False after the last. */
bool ferry_next_turns(Program *p, const Event *event, Turns *turns);
/* An integer's value on those turns; ANY_RANGE if it is unknown. */
Range ferry_on_turns(Turns *turns, MlirValue value);

/* names.c: data as the source names them, such as `state` and "%u". */
typedef struct {
  MlirValue root; /* a variable or a parameter, or where the trail ends */
  const char *path;
  bool is_part; /* subscripts follow the path */
} Designator;
/* `name` has the way on from the address; its root does not count. */
Designator ferry_designate(Program *p, MlirValue address, Designator name);
/* Null if the root is no variable that the source names. */
const char *ferry_spell_designator(Program *p, Designator name);
/* A map's name as the source has it, with its section. */
const char *ferry_name_map(Program *p, const Map *map);
/* The name of a firstprivate variable, or null. */
const char *ferry_name_private(Program *p, const Private *private);

/* aliasing.c */
typedef enum {
  OWNER_UNKNOWN,
  OWNER_ARGUMENT, /* noalias: while it runs, the function has it to itself */
  /* From here on, two different objects never share storage. */
  OWNER_LOCAL,
  OWNER_GLOBAL,
  OWNER_HEAP,
} Owner;
/* Whose the data certainly are. An allocatable's are its variable's. */
Owner ferry_owner(Program *p, const Address *at);
/* The same for warnings, where an allocatable component's are its record's. */
Owner ferry_promised_owner(Program *p, const Address *at);
/* Whether Fortran data are a scalar or a descriptor that no array contains, so
 * that no pointer to an array leads to them. */
bool ferry_is_outside_arrays(Program *p, const Data *data);
/* The size of the variable or allocation, or 0 if it is unknown. */
int64_t ferry_object_size(Program *p, const Address *at);

typedef enum {
  SHARING_NONE,
  /* Only if the program breaks a promise such as noalias, or if a pointer leads
   * somewhere for which the module gives no reason. */
  SHARING_UNLIKELY,
  SHARING_POSSIBLE,
  SHARING_CERTAIN, /* they are in one object, and their bytes overlap */
} Sharing;
Sharing ferry_sharing(Program *p, const Data *a, const Data *b);

/* For warnings, which take a program to keep its promises. A transformation
 * must ask for SHARING_NONE. */
static inline bool ferry_may_overlap(Program *p, const Data *a, const Data *b) {
  return ferry_sharing(p, a, b) >= SHARING_POSSIBLE;
}

/* sections.c: the bytes that maps and events are about. */
/* A map's bounds, with every operand that the host's code fixes a constant. */
Bounds *ferry_settle_bounds(Program *p, const Map *map);
typedef struct {
  bool is_known; /* `bytes` is exact; it is EVERYWHERE otherwise */
  Extent bytes;  /* from the map's first element */
  bool has_gaps;
} Span;
Span ferry_measure_map(Program *p, const Map *map, const Bounds *bounds);
bool ferry_maps_array(Program *p, const Map *map);
/* Whether the bounds name every element, however many there are. */
bool ferry_maps_whole(Program *p, const Map *map);
/* All of the object at an address, or of its pointee. */
Data ferry_object_at(Program *p, Handle address, bool is_pointee);
/* All of the object that a map's data lie in. `at` is their array's start. */
Data ferry_mapped_object(Program *p, const Map *map);
/* The size of the contiguous array that a mapped descriptor certainly
 * describes, or 0. */
int64_t ferry_described_size(Program *p, const Map *descriptor);
const Data *ferry_event_data(Program *p, Event *event);

/* effects.c: what a function, with all that it calls, does to each object. */

/* A certain access: one on every run in which each loop turns at least once. */
typedef struct {
  Handle op;
  Extent bytes;
  bool writes;
  bool is_first;                     /* a read that no write can come before */
  bool is_somewhere;                 /* it may touch only a few of the bytes */
  size_t time, inner_end, outer_end; /* its own, and those of its loops */
} Access;

typedef struct Usage Usage;
struct Usage {
  Data data; /* the bytes are all that may be written */
  bool may_escape, may_be_kept;
  bool has_unknown_call; /* code out of sight is among its writers */
  FERRY_LIST(Access) certain;
  size_t first_write, last_write;
  Usage *next; /* of the same variable */

  /* In a kernel. */
  Data on_host;
  const Map *map; /* the first whose data it is, if any */
  bool has_twins; /* another map has the same object, but perhaps other bytes */
  bool is_attached; /* by a map of the kernel's construct */
};

struct Summary {
  FERRY_LIST(Usage *) all;
  FERRY_LIST(const Usage *) writers; /* of a kernel: see ferry_next_writer */
  Table by_object;
  bool is_done;
};

Summary *ferry_summarize(Program *p, Function *function);
/* The usage of the object that some data lie in, which is made if need be. */
Usage *ferry_usage(Program *p, Summary *summary, Data data);
void ferry_note_escape(Usage *usage);

static inline bool ferry_may_write(const Usage *usage) {
  return !ferry_is_empty(usage->data.bytes);
}

/* kernels.c. These speak of accesses through the map's own block argument. */
struct MapUsage {
  const Usage *variable; /* at var_ptr; a member has its record's */
  const Usage *data;     /* of the object that the map's data lie in */
};

/* Fills in Site.usage for each target. */
void ferry_study_kernels(Program *p);
/* The next of a kernel's writes, by whatever route, that shares with some host
 * data at least so much. `cursor` starts at 0. Null after the last. */
const Usage *ferry_next_writer(Program *p, const Site *site, const Data *data,
                               Sharing least, size_t *cursor);
/* A certain write to a map's data, or a certain read that none can come before.
 * Its op is null if there is none, and its bytes are in the host's terms. */
Access ferry_certain_access(Program *p, Event *map, bool writes);

/* presence.c: fills in Event.presence, and which pools are attached. */
void ferry_find_presence(Program *p);
/* A map that certainly holds some of a caller's data during a call, or null. */
const Event *ferry_holder_at_call(Program *p, const Event *call, const Map *map,
                                  const Data *data);
/* A map of the construct that possibly maps the target of a pointer within some
 * data, under whatever name. One that attaches it, or has a mapper, is
 * preferred. */
const Map *ferry_find_pointer_map(Program *p, const Construct *c,
                                  const Data *slot);
/* Whether a map's construct may copy its data to the host. */
bool ferry_may_copy_back(const Event *event);

static inline bool ferry_is_unconditional(const Construct *construct) {
  Value condition = construct->condition;
  return !condition.handle || (condition.is_constant && condition.constant);
}

#endif
