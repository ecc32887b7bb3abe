/* A module as the analysis sees it.
 *
 * One walk numbers what happens, in the order of the text, as events: reads,
 * writes, maps and calls. A kernel and the regions of a recipe are functions
 * like any other. The walk cuts each function into a graph of straight runs,
 * and merges storage that pointers may confuse into pools. */
#ifndef FERRY_ANALYSIS_PROGRAM_H
#define FERRY_ANALYSIS_PROGRAM_H

#include "translation/prepare/prepare.h"

typedef struct Data Data;
typedef struct Event Event;
typedef struct Function Function;
typedef struct MapUsage MapUsage;
typedef struct Pool Pool;
typedef struct Run Run;
typedef struct Site Site;
typedef struct Summary Summary;

/* In order of position. */
typedef FERRY_LIST(Event *) Events;

/* The first of some events, and whether they are in more than one function. */
typedef struct {
  const Event *first;
  bool is_spread;
} Group;

/* Host and device copies of the same data are in one pool. */
struct Pool {
  Pool *merged;   /* into this one */
  Pool *pointees; /* what the pointers in it point to */
  Events events;
  Group writes;
  Events entries;       /* maps that outlive their construct: see presence.c */
  Group exits;          /* maps of exit data */
  bool is_outside;      /* code that is not in the module can reach it */
  bool is_pointee;      /* a pointer in memory may lead to it */
  bool has_storage;     /* it includes a variable or an allocation */
  bool has_stray_write; /* through an address whose variable is unknown */
  bool is_mapped, is_attached, is_written_by_kernel;
};

/* Ops that run one after another. Runs are numbered in the order of the text,
 * and a loop is the runs from its header to the last that branches there. */
struct Run {
  size_t index;
  size_t first, end; /* positions */
  FERRY_LIST(Run *) next;
  bool returns;
  bool is_bypassed; /* some branch leads from before it to after it */
  bool is_certain;  /* it runs whenever its function does, if each loop turns */
  Run *latch;       /* of the loop that it is the header of */
  Run *loop;        /* the header of the innermost loop around it */
  Run *outer;       /* for a header: that of the loop around its own */
  Run *outermost;   /* and of the outermost */
  Handle op;        /* its first */
};

struct Function {
  MlirOperation op;
  MlirBlock block; /* whose arguments are its parameters */
  Run *entry;
  size_t first, end;
  Pool *results;
  Events callers;
  bool may_offload; /* it has a construct, or a call */
  Summary *summary;
};

typedef enum {
  EVENT_READ,
  EVENT_WRITE, /* or anything else that may change the data */
  EVENT_CALL,  /* of anything but the language's runtime */
  EVENT_MAP,
  EVENT_UNMAP, /* the end of a target data region */
  /* These two come last, and are not filed under a pool. */
  EVENT_KEEP,   /* the address goes into a local variable or an aggregate */
  EVENT_ESCAPE, /* the address goes out of sight */
} EventKind;

/* How a map finds the device. */
typedef struct {
  const Event *holder; /* a map that certainly holds the data */
  Event *only_holder;  /* the one map in the module that may hold any of them */
  uint64_t other_flags; /* of the construct's maps that may share bytes */
  bool may_be_held;     /* by another construct of the module */
  bool shares_object;   /* another of its maps is of the same array or record */
} Presence;

struct Event {
  EventKind kind;
  bool is_doubtful; /* the op may do it, or not */
  size_t position;
  MlirOperation op;
  Run *run;
  Function *function;
  const Site *within; /* the innermost target data region */

  /* The data are `loads` pointers away from the address. */
  MlirValue address;
  int loads;
  int64_t size; /* 0 if unknown */
  Pool *pool;   /* null for what cannot be written */
  Data *data;   /* see ferry_event_data */

  Function *callee; /* null if its body is not in the module */
  const MlirValue *arguments;
  size_t argument_count;

  const Site *site;
  const Map *map;
  Presence presence;
};

/* The calls that have been followed, innermost first. */
typedef struct Frame {
  const Event *call;
  const struct Frame *caller;
  int depth;
} Frame;

/* One chain of calls, whose arguments narrow the ranges in the callees. */
typedef struct {
  const Frame *frame;
  Arena *arena;
  Table ranges;
} Context;

/* A construct where it stands. */
struct Site {
  Plan plan;
  const Construct *construct;
  Event **events; /* by Map.index; null for a map that holds no data */
  const Site *within;
  size_t first, end;
  bool has_calls; /* in its region */
  Function *kernel;
  MapUsage *usage; /* by Map.index: see ferry_study_kernels */
};

typedef struct {
  Reader reader;
  Arena *arena;
  FERRY_LIST(Site *) sites;
  FERRY_LIST(Run *) runs;
  Events events, calls;
  Pool *outside;
  bool is_whole; /* it has `main`, and calls only itself and the runtimes */
  bool is_concurrent; /* two constructs may be in progress at once */
  /* Set by a client that only warns: an optional argument is taken to be
   * there. */
  bool assumes_present;
  bool has_mappers;
  bool has_callbacks; /* the address of one of its functions is taken */

  Table pools;       /* by value, or by a global's op */
  Table functions;   /* by entry block */
  Table blocks;      /* the first run of each */
  Table loads;       /* the Event of each, by op */
  Table writes;      /* the Events of each variable */
  Table privates;    /* the block arguments that are storage of their own */
  Table variables;   /* the Address of each map's var_ptr in its kernel */
  Table host_values; /* by the block argument of a kernel */
  /* What queries have found, by value, and how deep they are at present. */
  Table addresses, ranges, allocatables, record_types;
  int loads_deep, operations_deep;
  Context *context; /* for ranges alone; usually null */
} Program;

/* False if a construct cannot be read. The program must be closed either
 * way. */
bool ferry_open_program(Program *p, MlirOperation module, View view);
void ferry_close_program(Program *p);

/* Null for a value that leads to nothing that can be written. */
Pool *ferry_pool(Program *p, MlirValue value);
Pool *ferry_pointees(Program *p, Pool *pool);

/* The index of the first event at or after a position. */
size_t ferry_first_event(const Events *events, size_t position);
void ferry_add_to_group(Group *group, const Event *event);

/* For a run that is in a loop: whether each turn certainly passes through
 * it. */
bool ferry_is_on_every_turn(const Run *run);

/* The events and runs that one question may look at. */
enum { MAX_STEPS = 1024 };

#endif
