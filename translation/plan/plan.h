/* A construct's plan: the entries that the runtime gets, the parameters that
 * the kernel gets, and what each block argument stands for. Host and device
 * take the kernel's signature from the same plan. */
#ifndef FERRY_PLAN_PLAN_H
#define FERRY_PLAN_PLAN_H

#include "translation/plan/expr.h"
#include "translation/plan/flags.h"

/* Why an entry exists. */
typedef enum {
  RULE_VARIABLE,      /* a whole variable, or a section of one */
  RULE_BY_COPY,       /* a value that fits in the argument itself */
  RULE_BY_COPY_LARGE, /* a larger one, in storage of the launch's own */
  RULE_PRESENCE,      /* whether an optional by-copy value is there */
  RULE_GLOBAL,        /* a declare-target global */
  RULE_POINTEE,       /* what a pointer points to */
  RULE_POINTER,       /* a pointer member itself, in LLVM 22's rules */
  RULE_ATTACH,        /* points a device pointer at the device's data */
  RULE_REFERENCE, /* sets the reference pointer of what may be a link variable
                   */
  RULE_PARENT,    /* allocates a record for its members */
  RULE_PARENT_BYTES, /* moves a whole parent */
  RULE_GAP,          /* moves a parent's bytes between its members */
  RULE_ALIGNMENT,    /* keeps a record aligned when only a part is allocated */
  RULE_MEMBER,       /* one member of a record */
  RULE_PRIVATE_DESCRIPTOR, /* a per-launch descriptor of the device's data */
  RULE_HOLDER,             /* a per-launch copy of what holds a lone pointee */
  RULE_LOOKUP,             /* finds a device address for the kernel */
  RULE_USE_DEVICE,         /* finds a device address for the host */
  RULE_HAS_DEVICE,         /* an address that is the device's already */
  RULE_HOST_VALUE,         /* a value that the host evaluates for the region */
  RULE_LAUNCH_ENVIRONMENT, /* the place that newer runtimes keep for dyn_ptr */
} Rule;

/* One dimension of a non-contiguous section. */
typedef struct {
  const Expr *count, *stride; /* the stride is in bytes */
} Step;

/* The contiguous pieces of an update that may have gaps. When it has, its entry
 * has size 0, and each piece is updated by itself. Otherwise `count` is 0. */
typedef struct {
  const Expr *first, *size, *count;
  const Step *steps; /* fastest first; their counts multiply to `count` */
  size_t rank;
} Runs;

/* A change to an entry's flags, in a case that shows only at run time. */
typedef struct Amendment Amendment;
struct Amendment {
  const Expr *when;
  uint64_t set, clear;
  const char *cause; /* the case in a word, for the report */
  const Amendment *next;
};

typedef struct {
  const Map *map; /* null for the last two rules */
  Rule rule;
  const Expr *base, *begin, *size;
  uint64_t flags;
  Handle mapper;
  const Runs *runs;
  const Amendment *amendments;
} Entry;

/* What a kernel parameter holds. The host fallback has the same parameters and
 * gets the variable's own address in each, apart from PARAM_VALUE. */
typedef enum {
  PARAM_ADDRESS,  /* the variable's address on the device */
  PARAM_BITS,     /* its value */
  PARAM_PRIVATE,  /* the address of a copy that is the launch's own */
  PARAM_PRESENCE, /* null if the variable of the previous one is absent */
  PARAM_POINTEE, /* the device's value of the pointer that the variable holds */
  PARAM_HOLDER,  /* a copy of that variable, to store the pointer in */
  PARAM_VALUE,   /* an operand's value; the fallback gets it likewise */
} ParamKind;

/* One for each entry with MAP_TARGET_PARAM, in order, apart from the last
 * RULE_LAUNCH_ENVIRONMENT. */
typedef struct {
  ParamKind kind;
  const Map *map;
  Handle operand;       /* for PARAM_VALUE */
  const Expr *device;   /* what the entry passes */
  const Expr *fallback; /* what the fallback is passed */
  /* It points to a copy of the launch's own that the runtime may misalign, so
   * the kernel must copy that again. */
  bool is_misaligned;
} Param;

#define NO_ENTRY SIZE_MAX

/* Where one map's data lies, and how the region reaches it. */
typedef struct {
  const Expr *address; /* var_ptr */
  const Expr *slot;    /* var_ptr_ptr, else the address */
  const Expr *origin;  /* the whole object: the pointee, else the address */
  const Expr *begin;   /* the section within it */
  const Expr *size;
  const Expr *absent; /* made when first needed: see ferry_absent */
  const Expr *stands_in, *has_gaps; /* whether it does; null for never */
  const Runs *runs;
  uint64_t flags;
  bool only_lookup; /* it maps nothing, and only asks for a device address */

  /* In a kernel, its block argument is that of `via` plus `via_offset`. With no
   * `via`, it comes from a parameter or is the map's global. */
  const Map *via;
  int64_t via_offset;
  bool needs_holder; /* the kernel rebuilds the variable around the pointee */

  /* In target data, its device address is left in the base of the entry
   * `returned`, or with NO_ENTRY, has to be looked up. `via` is the map of the
   * same variable on the same directive, if any. */
  size_t returned;
  bool translates_value; /* not its own address is wanted, but its pointer's */
} Place;

typedef struct {
  const Construct *construct;
  Exprs exprs;
  Place *places; /* by Map.index */
  FERRY_LIST(Entry) entries;
  FERRY_LIST(Param) params;
  uint64_t packed_sizes; /* of the launch's own copies so far, or'ed together */
  /* Set when planning fails: a parent too far down the list to be named. */
  const Map *out_of_reach;
} Plan;

/* False if the construct is past a limit: see Plan.out_of_reach. */
bool ferry_plan(Plan *plan, Arena *arena, const Construct *construct);

/* Drops the entries that do nothing, and merges those that touch. Planning does
 * so itself if the construct asks for it. */
void ferry_compact(Plan *plan);

static inline bool ferry_is_pointer_map(const Map *map) {
  return map->slot.handle != NULL;
}

static inline bool ferry_is_attach_map(const Map *map) {
  return (map->flags & MAP_ATTACH) != 0;
}

static inline Place *ferry_place(const Plan *plan, const Map *map) {
  return &plan->places[map->index];
}

/* Whether use_device_addr gives the region a copy of this parent, on the host,
 * whose pointers are the device's. */
bool ferry_is_descriptor(const Map *map);

#endif
