/* What Ferry knows about flang. Its marks, such as a fir attribute or the type
 * of a descriptor, speak for themselves. What leaves no mark is a habit. */
#ifndef FERRY_FLANG_FLANG_H
#define FERRY_FLANG_FLANG_H

#include "translation/flang/descriptor.h"
#include "translation/ir/address.h"
#include "translation/plan/model.h"

/* habits.c. Flang has them all, and other front ends have none. */
typedef struct Habits {
  bool describes_arrays;    /* descriptors hold their true strides and owners */
  bool bounds_strings;      /* a string is bytes, with its length as bounds */
  bool states_extents;      /* an array's, or 1 for a single subscript */
  bool maps_wide_scalars;   /* `to`, where a narrow one goes by copy */
  bool forgets_link;        /* module files do not record declare target */
  bool names_its_variables; /* so one without a name is a temporary */
  bool counts_from_one;     /* the components of a record */
  bool appends_underscore;  /* to the name of an external procedure */
  bool types_pointers;      /* none travels as an integer without a cast */
  bool varies_kernels;      /* a region differs between host and device */
} Habits;
const Habits *ferry_habits_of(MlirOperation module);

/* A repair gives these to the recipe that reduces an array by its descriptor:
 * the symbol of one for its elements, and its extents, each -1 if not fixed. */
#define ELEMENT_RECIPE_ATTRIBUTE "ferry.element_recipe"
#define EXTENTS_ATTRIBUTE "ferry.extents"

/* variables.c */
/* The rank of a descriptor's type; -1 for any other type. */
int ferry_descriptor_rank(const Shape *shape);
bool ferry_is_c_ptr(MlirType type);
/* The name of a local, a dummy argument or a global's symbol; else null. */
const char *ferry_variable_name(MlirValue root);
/* The Fortran name in one of flang's symbols; any other symbol as it is. */
const char *ferry_source_name(const char *symbol);
/* Whether it is a local variable that the user did not declare. */
bool ferry_is_temporary(MlirValue root);
/* Whether other names may lead to what a dummy argument describes. */
bool ferry_is_target(MlirValue parameter);
/* Whether it is the parameter that brings an internal procedure the variables
 * of its host. */
bool ferry_is_host_record(MlirValue value);
/* Whether a function is the main program, which runs once. */
bool ferry_is_main_program(const char *symbol);

/* spelling.c */
/* A map's name without what flang adds to it, such as the kind in a(1_8). */
const char *ferry_written_name(const Reader *reader, Arena *arena,
                               const char *name);
/* Drops the subscripts that end a name. The same pointer if there are none. */
const char *ferry_without_section(Arena *arena, const char *name);
const char *ferry_function_name(const Reader *reader, Arena *arena,
                                const char *symbol);
/* The variable that a firstprivate recipe's symbol is for, or null. */
const char *ferry_private_name(Arena *arena, const char *recipe);
/* Whether a recipe's symbol is that of an array of numbers with a fixed shape.
 * A GPU has its copy on the stack, though the host's recipe may use the
 * heap. */
bool ferry_is_for_fixed_array(const char *recipe);
/* Whether a global is a saved local of the function that has this name. */
bool ferry_is_saved_in(const char *symbol, const char *function);

/* components.c */
typedef struct {
  const char *name; /* null if the module does not tell */
  bool is_allocatable;
  bool is_parent; /* it holds the components of the type that is extended */
} Component;
bool ferry_is_derived_type(LLVMTypeRef type);
Component ferry_component(Reader *reader, LLVMTypeRef record, unsigned field);
/* Whether an allocatable component begins at an offset, at whatever depth. */
bool ferry_is_allocatable_at(Reader *reader, LLVMTypeRef type, uint64_t offset);
/* What was put into one field of an aggregate, or else the aggregate that the
 * field was last part of. Null if that is too far back. */
MlirValue ferry_inserted_field(MlirValue aggregate, int64_t field);

/* elements.c */
typedef struct {
  MlirValue subscript, lower_bound;
} Index;
/* Gives the rank, or 0 if the op does not compute an element's address. */
size_t ferry_read_subscripts(MlirOperation address,
                             Index indices[DESCRIPTOR_HIGHEST_RANK]);
/* The step of the section that has this extent. Null if it is no section's. */
MlirValue ferry_triplet_step(MlirValue extent);

/* records.c: the record that a type is or has as its elements, if that may hold
 * descriptors. Else a type with a null handle. */
Type ferry_record_within(Reader *reader, MlirType type);

/* maps.c: amends a map that has been read, to what flang means by it. False
 * after an error. */
bool ferry_interpret_map(Reader *reader, const Construct *construct, Map *map);
/* Whether the bounds mix up a string's length with an array's shape. */
bool ferry_is_string(const Reader *reader, const Map *map);

/* runtime.c */
/* Whether it belongs to Fortran's runtime, or to the mathematics that flang
 * calls. Such a function keeps no address, and offloads nothing. */
bool ferry_is_flang_runtime(MlirOperation function);

/* What the runtime does with one argument, which may be a descriptor. */
enum {
  RUNTIME_READS = 1,
  RUNTIME_READS_DATA = 2,
  RUNTIME_WRITES = 4,
  RUNTIME_WRITES_DATA = 8,
  RUNTIME_WRITES_COMPONENTS = 16, /* what pointers in the data lead to */
  RUNTIME_FILLS_DATA = 32,        /* the write of the data is certain */
  RUNTIME_ALLOCATES = 64,
  RUNTIME_SHARES_DATA = 128, /* with the other such arguments of the call */
  RUNTIME_IS_SHARED = 256,   /* the argument itself is those data */
  RUNTIME_COPIES_DATA = 512, /* between them, with the pointers in the data */
  RUNTIME_USES_TYPE = 1024,  /* its default values, and its procedures */
  RUNTIME_REACHES_FURTHER = 2048, /* than any of these says */
};
/* 0 if the callee is no entry point of Fortran's runtime. */
unsigned ferry_runtime_use(Reader *reader, MlirOperation call,
                           const char *callee, intptr_t argument);

#endif
