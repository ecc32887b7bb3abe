/* What the files of ferry-offload share. Each calls only those above it.
 *
 * The pass has two halves. The first chooses loops, and makes of each a target
 * that copies its memrefs in and out. The second finds the stretches of code
 * over which memrefs can stay on the device instead. It works on memrefs, where
 * views and allocations are still plain to see, and so has no use for
 * translation/analysis, which works on addresses. */
#ifndef FERRY_OFFLOAD_OFFLOADER_H
#define FERRY_OFFLOAD_OFFLOADER_H

#include "dialect-registration/shim/shim.h"
#include "translation/memref/memref.h"
#include "translation/support/table.h"

#include "mlir-c/Pass.h"

/* What an op does to a memref's elements. */
enum {
  READS = EFFECT_READS,
  WRITES = EFFECT_WRITES,
  FREES = EFFECT_FREES,
  OVERWRITES = 8, /* it writes every one, and reads none */
  MAY_MAP = 16,   /* so they must not be on the device meanwhile */
  ESCAPES = 32,   /* from now on, code that is out of sight can reach them */
  ON_DEVICE = 64, /* it is a kernel, or calls a resident function */
  STRAYS = 128,   /* it may reach other elements of the same buffer too */
  COPIES = 256,   /* it only passes them on, so they need not hold a value */
};

typedef enum { RUNS_ALONE, RUNS_ON_THREADS, RUNS_ON_DEVICE } Role;

typedef struct Function Function;
struct Function {
  MlirOperation op;
  Role role;
  bool is_called;
  bool has_doubtful_arguments, has_doubtful_results;
  bool returns_new;                 /* only memrefs that it has allocated */
  FERRY_LIST(Function *) receivers; /* those that it gives its arguments to */
  /* The rest is null until the function has been summarised. */
  unsigned *parameters; /* what it does to each that is a memref */
  unsigned elsewhere;   /* and to memory that it is not given */
  const char *obstacle; /* why it cannot run on a device */
  Function *resident;   /* its body, for callers that map its memrefs */
};

typedef FERRY_LIST(MlirOperation) Operations;

typedef struct {
  Arena arena;
  MlirSymbolTable symbols;
  MlirPassManager conversions;
  FERRY_LIST(Function *) functions; /* each after those that it calls */
  Table function_of;                /* by op */
  size_t reduction_count;
  Table ours; /* the targets that the pass made, with their maps and cells */
  Table wanted_copies; /* each memref.copy that may become a kernel */
  Table copy_kernels;  /* the targets that have come of those */
  Table twins;         /* by constant, the variable that stands in for it */
} Offloader;

/* functions.c */

void ferry_list_functions(Offloader *o, MlirOperation module);
Function *ferry_track_function(Offloader *o, MlirOperation op);
/* Null unless the op is a direct call of a function. */
Function *ferry_callee_of(const Offloader *o, MlirOperation op);
/* Gives a role to all that an op calls, directly or not. */
void ferry_pass_on_role(Offloader *o, MlirOperation op, Role role);
/* The memref.global of a memref.get_global. */
MlirOperation ferry_global_behind(const Offloader *o, MlirOperation op);
/* Whether it is a memref.get_global of a constant that this module defines. */
bool ferry_gets_constant(const Offloader *o, MlirOperation op);

/* survey.c */

enum {
  FROM_ALLOCATION = 1,
  FROM_PARAMETER = 2,
  FROM_GLOBAL = 4,
  FROM_UNKNOWN = 8
};

/* A memref value. Its sources are what it is a view of, or may be chosen from.
 * Those that may be views of one buffer form a family. */
typedef struct Memref Memref;
struct Memref {
  MlirValue value;
  FERRY_LIST(Memref *) sources;
  bool leaves_source; /* it may reach elements that they do not */
  Memref *parent;
  /* These hold for a whole family, and are kept in its head. */
  unsigned origins, effects;
  size_t roots;          /* how many of its memrefs have no source */
  MlirOperation root;    /* what makes one of those, if an op does */
  size_t doubtful_after; /* a position, or 0 for never: see doubts.c */
};

/* With no memref, the op does so to all that code out of sight can reach. */
typedef struct {
  MlirOperation op;
  Memref *memref;
  unsigned effects;
  size_t position;
  MlirOperation map; /* of a target */
} Touch;

typedef struct {
  const Touch *items;
  size_t count;
} Touches;

/* Both lists of touches are in the order of the text. */
typedef struct {
  Offloader *offloader;
  Arena *arena;
  FERRY_LIST(Touch) touches, blind_touches;
  FERRY_LIST(Memref *) memrefs;
  Table memref_of, positions;
  size_t op_count;
  unsigned origins; /* of all its memrefs */
} Survey;

/* Whether each of its regions runs at most once, and perhaps not at all. */
bool ferry_is_choice(MlirOperation op);
/* Of a function or a loop. It has calls go to resident functions. */
Survey ferry_survey_memrefs(Offloader *o, Arena *arena, MlirOperation op);
Memref *ferry_family(Memref *memref);
/* What the surveyed code does to a value's family. */
unsigned ferry_effects_on(const Survey *survey, MlirValue value);
/* The ops are numbered in the order of the text. One that is newer has 0. */
typedef struct {
  size_t own, last; /* the latter of the last op within it */
} Position;
Position ferry_position(const Survey *survey, MlirOperation op);

/* doubts.c */

/* Sets `doubtful_after` in the families of a function. */
void ferry_find_doubts(const Survey *survey, const Function *function);
bool ferry_is_doubtful(const Touch *touch);
/* These two find the functions that may take or return a doubtful memref. The
 * second runs when the first has seen all functions. */
void ferry_note_arguments(const Survey *survey, Function *caller);
void ferry_pass_on_doubts(Offloader *o);

/* summaries.c */

/* Notes in a function what it does to its parameters, and elsewhere. */
void ferry_summarize_function(Offloader *o, Function *function,
                              const Survey *survey);
/* Moves a function's body to one that expects its memrefs on the device, and
 * does this to them. What is left calls that, for those who know the old
 * name. */
void ferry_split_function(Offloader *o, Function *function,
                          unsigned *parameters);

/* alignment.c */

/* Removes what device code assumes about the alignment of its memrefs. */
void ferry_forget_alignment(MlirOperation op);

/* constants.c */

/* Has the code use a variable for each constant that a copy back may reach. */
void ferry_unprotect_constants(Offloader *o, const Survey *survey);
/* Why the surveyed function's constants keep it from a device, or null. */
const char *ferry_constant_obstacle(Offloader *o, const Survey *survey);

/* obstacles.c */

bool ferry_is_constant_op(const Offloader *o, MlirOperation op);
/* Why the code in a function or a loop cannot run on a device, or null. */
const char *ferry_code_obstacle(Offloader *o, MlirOperation op);
/* Why a loop cannot be a kernel, or null. */
const char *ferry_loop_obstacle(Offloader *o, MlirOperation loop);

/* select.c */

/* Lists the loops that are to be kernels, and gives the others a remark. It is
 * false after an error. */
bool ferry_select_loops(Offloader *o, bool marked_only, Operations *loops);
void ferry_leave_on_host(MlirLocation loop, const char *reason);
#define OFFLOAD_ATTRIBUTE "ferry.offload"

/* reductions.c */

/* Whether the op's two operands can be combined in any order. */
bool ferry_is_combiner(MlirOperation op);
typedef struct {
  MlirOperation recipe;
  bool has_flag; /* its variable says too whether it holds a value yet */
} Reducer;
/* Takes the ops of one region of an scf.reduce for an omp.declare_reduction. */
Reducer ferry_declare_reduction(Offloader *o, MlirOperation reduce,
                                intptr_t index);
/* Gives the address of a variable that holds the value. */
MlirValue ferry_begin_reduction(Reducer reduction, MlirValue value,
                                MlirOperation place);
void ferry_accumulate(Reducer reduction, MlirValue cell, MlirValue value,
                      MlirOperation place);
MlirValue ferry_end_reduction(Reducer reduction, MlirValue cell, MlirType type,
                              MlirOperation place);

/* nests.c */

/* Replaces a loop by one scf.parallel with as many dimensions as it can have,
 * and gives that. It is null if there is no such loop, or after an error. */
MlirOperation ferry_flatten_nest(Offloader *o, MlirOperation loop,
                                 bool *failed);

/* kernels.c */

/* Replaces an scf.parallel by a target, and gives that. With `fits_outputs`,
 * its bounds are known to be the sizes of what it stores to. */
MlirOperation ferry_make_kernel(Offloader *o, MlirOperation loop,
                                bool fits_outputs);

/* copies.c */

/* Makes kernels of the surveyed copies between memrefs that other kernels use.
 * If it gives true there were some, and the survey is out of date. */
bool ferry_offload_copies(Offloader *o, const Survey *survey);

/* statements.c */

/* An op of a block, and the touches within it. */
typedef struct {
  MlirOperation op;
  Touches touches;
  unsigned effects;
} Statement;
/* The op of the block that is or holds an op, or null. */
MlirOperation ferry_statement_of(MlirOperation op, MlirBlock block);
/* Takes those of the first statement, or of the first block of a statement,
 * from the front of the touches. */
Statement ferry_take_statement(Touches *touches, MlirBlock block);
Touches ferry_take_block(Touches *touches, MlirOperation statement,
                         MlirBlock *block);
/* Whether its regions run on this thread, before it ends. */
bool ferry_is_transparent(MlirOperation op);

/* covers.c */

/* Memrefs that exist before a statement, and span all the elements of
 * others. */
typedef struct {
  MlirOperation start;
  Values buffers;
  Table seen; /* by value */
} Cover;
/* False if there are none that span this one. */
bool ferry_cover(const Survey *survey, Cover *cover, Memref *memref);
/* Whether its cover at a statement would have buffers that it is no view of. */
bool ferry_is_chosen_later(const Survey *survey, const Memref *memref,
                           MlirOperation start);

/* directives.c. Each directive gets the location of its `cause`. */

MlirOperation ferry_insert_directive(Arena *arena, const char *name,
                                     Values maps, MlirOperation cause,
                                     MlirOperation place);
Bytes ferry_view_bytes(Arena *arena, MlirValue memref, MlirOperation place);
/* Those of a load or a store, computed before it. */
Bytes ferry_element_bytes(Arena *arena, MlirOperation op);
/* Updates the part of each buffer that lies in a range. */
void ferry_insert_updates(Arena *arena, uint64_t direction, Values buffers,
                          Bytes range, MlirOperation cause,
                          MlirOperation place);

/* motion.c */

/* A stretch of a block, from one kernel to another, over which some memrefs
 * are on the device. */
typedef struct {
  const Survey *survey;
  MlirBlock block;
  Touches touches;
  bool starts_empty, ends_unused; /* nothing needs to be copied in, or out */
} Stay;
void ferry_move_data(const Stay *stay);
/* The same for a function's body, whose callers map its parameters. `written`
 * spans all that it writes. Gives what it does to each parameter. */
void ferry_move_within(const Stay *stay, Cover written, unsigned *parameters);

/* stays.c */

/* Plans the stays of a function. If its callers can map what it is given, and
 * `parameters` is not null, that is left to them: it then gives true, and what
 * the function does to each parameter. */
bool ferry_plan_stays(const Survey *survey, MlirOperation function,
                      unsigned *parameters);

#endif
