/* An offload construct as plain structs: what read produces and plan consumes.
 * Spelling differences are gone, and what can be known when compiling (sizes,
 * offsets, constants) is a number. The rest is a handle that only read and emit
 * look behind. */
#ifndef FERRY_PLAN_MODEL_H
#define FERRY_PLAN_MODEL_H

#include "translation/plan/generations.h"

#include <stddef.h>
#include <stdint.h>

/* The `ptr` of an MLIR op, value or type. */
typedef const void *Handle;

/* An operand. Its handle is null if the op does not have it. */
typedef struct {
  Handle handle;
  bool is_constant;
  int64_t constant;
} Value;

typedef struct {
  Handle handle;
  uint64_t size; /* with padding, as an array element */
  uint64_t alignment;
} Type;

/* A position in the user's source. The file is "unknown" if there is none. */
typedef struct {
  const char *file;
  unsigned line, column;
} Source;

#define UNKNOWN_OFFSET INT64_MIN

/* One dimension of a section, zero-based. */
typedef struct {
  Value lower, upper, extent, stride;
  Handle start; /* the array's own lower bound, in the source's terms */
  bool stride_in_bytes;
  uint64_t pitch; /* bytes between neighbours if the type tells, else 0 */
} Bounds;

/* How the device reaches a global. */
typedef enum {
  GLOBAL_NONE,    /* not declare target: like any other variable */
  GLOBAL_COPY,    /* to or enter: the device has its own */
  GLOBAL_UNIFIED, /* to or enter under unified shared memory: by reference */
  GLOBAL_LINK,    /* by a reference that is set when it is mapped */
} GlobalKind;

/* What holds the pointer of a pointer map. */
typedef struct {
  Type type;         /* the object at var_ptr; a null handle if unknown */
  int64_t offset;    /* of the slot within it, or UNKNOWN_OFFSET */
  bool has_slot;     /* the slot is known to lie within it */
  bool has_siblings; /* it holds other pointers that may be attached */
  bool is_fortran;   /* it is a Fortran descriptor */
  bool is_the_hosts; /* no construct copies it back */
} Holder;

/* Which clause a map is in. The last two only ask for an address. */
typedef enum { PURPOSE_MAP, PURPOSE_HAS_DEVICE, PURPOSE_USE_DEVICE } Purpose;

typedef enum {
  PASS_REFERENCE,
  PASS_COPY,
  PASS_DESCRIPTOR, /* the kernel gets a copy that points at the device's data */
} Passing;

/* Whether the mapped object is one pointer, or Fortran's type(c_ptr). */
typedef enum { HOLDS_DATA, HOLDS_POINTER, HOLDS_C_PTR } Holding;

/* The variable that a map's address lies in. */
typedef struct {
  Handle global;
  GlobalKind kind;
  Value guard;       /* a pointer that is null when the variable is absent */
  bool is_whole;     /* the address is its start */
  bool may_be_link;  /* it is another file's, which may have declared it link */
  bool is_temporary; /* a descriptor that flang made for this construct */
  bool is_fleeting;  /* a descriptor that its mapped data will outlive */
  bool has_descriptors; /* though the map, of a field, does not show them */
  bool is_element;      /* it is the object that a mapper is given */
} Variable;

/* What a map's bounds count. */
typedef struct {
  uint64_t element_size;
  Value
      layout; /* a Fortran descriptor with the true strides and element size */
  bool is_typed;       /* the map's type covers every element that they name */
  bool length_is_last; /* the last bounds are in truth the fastest */
} Array;

typedef struct Map Map;

/* Where a member lies in its parent. */
typedef struct {
  const int64_t *path;
  size_t depth;
  Map *encloser;  /* the nearest member whose path is a prefix */
  bool is_remote; /* it lies behind a pointer member, not in the parent */
} Membership;

struct Map {
  Handle op;
  size_t index; /* in Construct.maps */
  const char *name;
  Source source;
  const Generation *generation;

  uint64_t flags; /* what the map itself asks for, as runtime bits */
  /* The rest of what it says. The name may be its parent's. */
  struct {
    bool name, partial, is_device_ptr, ref_ptr, ref_ptee;
  } says;
  Purpose purpose;
  Passing passing;
  bool is_used; /* the region uses a block argument of it */
  /* What the optimiser decided. The second is set on a descriptor and on its
   * pointees: see words.c and refresh.c. */
  bool by_value, is_refreshed;
  uint64_t data_size; /* if not 0, a descriptor's data go by value with it */

  Value address; /* var_ptr */
  Value slot;    /* var_ptr_ptr. A map that has one is a pointer map */
  Variable variable;
  Holder holder;
  Type type;   /* of the mapped object: the pointee, given a slot */
  Type record; /* of it or its elements, if they may hold Fortran descriptors */
  Holding holds;
  const Bounds *bounds; /* fastest dimension first */
  size_t rank;
  Array array;
  Handle mapper; /* an omp.declare_mapper */

  /* Members are flat: those of a member are its parent's, with longer paths. */
  Map *parent;
  Membership position;
  int64_t offset;         /* of its slot, else its address, in the parent */
  int64_t address_offset; /* of its address in the parent */
  Map **members;          /* each after the members that enclose it */
  size_t member_count;
  Map **top_members; /* those that no other encloses, in storage order */
  size_t top_count;
  const Map *base_address; /* its pointer member, if it is a descriptor */
  bool holds_slot;         /* it encloses the slot of a pointer member */
};

static inline const Map *ferry_root(const Map *map) {
  return map->parent ? map->parent : map;
}

/* The maps of one clause, one for each operand and block argument. */
typedef struct {
  Map **items;
  size_t count;
} Clause;

typedef struct {
  Value address;
  uint8_t kind; /* as the runtime encodes it */
} Dependence;

/* A private or firstprivate variable of a target. */
typedef struct {
  Handle recipe; /* an omp.private */
  Handle argument;
  Type type;
  Value variable;
  Map *mold; /* the map that brings the original, if one is needed */
  bool is_first;
} Private;

/* A value that the host evaluates for use in a target's region. */
typedef struct {
  Value value;
  Handle argument;
} HostValue;

typedef struct {
  Value variable, allocator;
} Allocation;

typedef struct {
  Map *map;
  Handle argument;
} Reduction;

typedef struct {
  Value lower, upper, step;
} Loop;

/* The values are those of the device runtime. */
typedef enum {
  MODE_BARE = 0,
  MODE_GENERIC = 1,
  MODE_SPMD = 2,
  MODE_NO_LOOP = 6,
} KernelMode;

/* What one more thread costs, beside its iterations. */
typedef enum {
  COSTS_NOTHING,
  COSTS_COPIES,     /* it makes private copies, or reduces values */
  COSTS_ARRAY,      /* it reduces an array */
  COSTS_HEAP_ARRAY, /* whose copy is on the heap */
} ThreadCost;

/* The shape of a launch. Each Value here is a constant or the host's. */
typedef struct {
  KernelMode mode; /* that is asked for; a GPU's kernel may need another */
  bool is_mode_stated;
  Handle teams; /* the omp.teams of the region */
  Value num_teams, target_limit, teams_limit, num_threads;
  /* The target has a limit, which its teams inherit unless they have their own.
   * Flang gives them their own on the device alone, so that may not count. */
  bool teams_inherit_limit;
  ThreadCost cost;
  /* Bounds that hold for every launch: -1 for none, 0 for unknown. */
  int32_t min_teams, max_teams, max_threads;
  const Loop *loops; /* whose iterations are spread over the teams */
  size_t loop_count;
  bool is_inclusive;
} Launch;

/* The first three can map data. */
typedef enum {
  CONSTRUCT_TARGET,
  CONSTRUCT_DATA,
  CONSTRUCT_ENTER,
  CONSTRUCT_EXIT,
  CONSTRUCT_UPDATE,
  CONSTRUCT_MAPPER,
} ConstructKind;

typedef struct {
  ConstructKind kind;
  Handle op;
  Source source;
  const char *function; /* the enclosing function, or the mapper's symbol */
  const Generation *generation;
  uint64_t pointer_size;
  bool unified_memory;
  bool compact; /* entries that do nothing are dropped, and neighbours merged */

  Map **maps; /* every map, members too, in the order of evaluation */
  size_t map_count;
  /* `implied` holds the maps that other clauses need and the op lacks. */
  Clause mapped, implied, has_device_addr, use_device_addr, use_device_ptr;

  Type mapped_type; /* of a mapper */

  Value condition, device;
  bool nowait;
  const Dependence *dependences;
  size_t dependence_count;

  /* The rest is for omp.target. */
  size_t first_map_argument; /* of the region; has_device_addr's are from 0 */
  const HostValue *host_values;
  size_t host_value_count;
  bool passes_host_values; /* the device gets them as parameters */
  const Private *privates;
  size_t private_count;
  const Allocation *allocations;
  size_t allocation_count;
  const Reduction *reductions;
  size_t reduction_count;
  Launch launch;
} Construct;

#endif
