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
  RULE_POINTER,       /* the pointer itself, in LLVM 22's rules */
  RULE_ATTACH,        /* points a device pointer at the device's data */
  RULE_REFERENCE, /* sets the reference pointer of what may be a link variable
                   */
  RULE_PARENT,    /* allocates a record for its members */
  RULE_PARENT_BYTES, /* moves a whole parent */
  RULE_GAP,          /* moves a parent's bytes between its members */
  RULE_ALIGNMENT,    /* keeps a record aligned when only a part is allocated */
  RULE_NEW_STORAGE,  /* tells attach entries that all of a record is new */
  RULE_MEMBER,       /* one member of a record */
  RULE_PRIVATE_DESCRIPTOR, /* a per-launch descriptor of the device's data */
  RULE_WORD,       /* a piece of a variable that travels in the arguments */
  RULE_REFRESH,    /* sends a resident descriptor if it has changed */
  RULE_STANDBY,    /* takes over where that cannot act */
  RULE_HOLDER,     /* a per-launch copy of what holds a lone pointee */
  RULE_LOOKUP,     /* finds a device address for the kernel */
  RULE_USE_DEVICE, /* finds a device address for the host */
  RULE_HAS_DEVICE, /* an address that is the device's already */
  RULE_HOST_VALUE, /* a value that the host evaluates for the region */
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
  const char *cause;    /* the case in a word, for the report */
  bool spares_pointees; /* those of the entry's mapper keep their flags */
  const Amendment *next;
};

typedef struct {
  const Map *map; /* null for the last two rules */
  Rule rule;
  const Expr *base, *begin, *size;
  uint64_t flags;
  Handle mapper;
  const Expr *step; /* between the mapper's elements, if a descriptor tells */
  const Runs *runs;
  const Amendment *amendments;
  bool is_in_element; /* it has `from`, and lies in what a mapper is given */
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
  /* These bring a variable by value. Its parameters are consecutive. */
  PARAM_SLOT, /* the device's value of the pointer at `offset` */
  PARAM_WORD, /* the host's bytes at `offset` */
  PARAM_MISS, /* what that slot is given if its data are not on the device */
  PARAM_DATA, /* the bytes at `offset` of the data that a descriptor describes
               */
} ParamKind;

static inline bool ferry_brings_by_value(ParamKind kind) {
  return kind == PARAM_SLOT || kind == PARAM_WORD || kind == PARAM_MISS ||
         kind == PARAM_DATA;
}

/* The parameters that so many bytes take. */
static inline size_t ferry_count_words(const Construct *c, uint64_t size) {
  return (size + c->pointer_size - 1) / c->pointer_size;
}

/* One for each entry with MAP_TARGET_PARAM, in order, apart from the last
 * RULE_LAUNCH_ENVIRONMENT. */
typedef struct {
  ParamKind kind;
  const Map *map;
  size_t position; /* among the kernel's arguments, after dyn_ptr */
  uint64_t offset;
  Handle operand;       /* for PARAM_VALUE */
  const Expr *device;   /* what the entry passes */
  const Expr *fallback; /* what the fallback is passed */
  /* It points to a copy of the launch's own that the runtime may misalign, so
   * the kernel must copy that again. */
  bool is_misaligned;
} Param;

/* Records whose descriptors the host saves before the runtime's call and puts
 * back after it. With a mapper, those of the pointees that it maps instead. */
typedef struct {
  Type record;
  Handle mapper;
  const Expr *begin, *size, *step; /* the last two are in bytes */
  const Expr *is_part;   /* they lie in a larger allocation on the device */
  bool has_surroundings; /* the rest of their allocation is kept too */
} Kept;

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
  const Expr *is_unmapped;          /* made when first needed: see refresh.c */
  const Runs *runs;
  uint64_t flags;
  bool only_lookup; /* it maps nothing, and only asks for a device address */
  size_t kept;      /* the position of its records in Plan.kept, from 1 */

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
  size_t argument_count; /* a device may have no use for some of the host's */
  FERRY_LIST(Kept) kept;
  bool may_overwrite;    /* a kept record may come back without being sent */
  uint64_t packed_sizes; /* of the launch's own copies so far, or'ed together */
  bool attaches_if_new;  /* it has an attach map without `always` */
  /* Set when planning fails: a parent too far down the list to be named. */
  const Map *out_of_reach;
} Plan;

/* Applies OpenMP's rules on how a variable is passed to a construct that has
 * been read. Planning takes them as applied. */
void ferry_settle_passing(Construct *construct);

/* False if the construct is past a limit: see Plan.out_of_reach. */
bool ferry_plan(Plan *plan, Arena *arena, const Construct *construct);

/* Drops the entries that do nothing, and merges those that touch. Planning does
 * so itself if the construct asks for it. */
void ferry_compact(Plan *plan);

/* By Map.index, the number of entries of each map that has no parent. */
size_t *ferry_count_entries(Arena *arena, const Plan *plan);

/* No fewer than the parameters that a map takes if it is passed by value. */
size_t ferry_count_word_params(const Construct *construct, const Map *map);

static inline bool ferry_is_pointer_map(const Map *map) {
  return map->slot.handle != NULL;
}

static inline Handle ferry_slot_or_address(const Map *map) {
  return ferry_is_pointer_map(map) ? map->slot.handle : map->address.handle;
}

static inline bool ferry_is_attach_map(const Map *map) {
  return (map->flags & MAP_ATTACH) != 0;
}

/* Whether a pointer map points the device's pointer at the device's data. */
static inline bool ferry_attaches(const Map *map) {
  return map->generation->attaches_pointees || ferry_is_attach_map(map) ||
         map->passing == PASS_DESCRIPTOR;
}

static inline Place *ferry_place(const Plan *plan, const Map *map) {
  return &plan->places[map->index];
}

/* Whether use_device_addr gives the region a copy of this parent, on the host,
 * whose pointers are the device's. */
bool ferry_is_descriptor(const Map *map);

#endif
