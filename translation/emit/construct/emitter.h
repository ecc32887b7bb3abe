/* The state of emitting one construct, and the steps that constructs share. */
#ifndef FERRY_EMIT_EMITTER_H
#define FERRY_EMIT_EMITTER_H

#include "translation/emit/kernel/kernel.h"

typedef struct {
  Unit *unit;
  Arena arena;
  Plan plan;
  const Construct *construct;
  MlirOperation op;

  LLVMValueRef *values; /* of the plan's expressions, by Expr.index */
  bool *wanted;         /* those that the next ferry_evaluate computes */
  /* Where the values lie that a deferred task takes with it. */
  FERRY_LIST(LLVMValueRef *) live;
  LLVMValueRef anchor; /* allocas go before this instruction */

  LLVMValueRef ident, device;
  LLVMValueRef thread_limit; /* to set for the task, or null */
  bool is_deferred;
} Emitter;

/* emitter.c */
/* Reads and plans the op. The emitter must be closed even if that fails. */
bool ferry_open_emitter(Emitter *e, Unit *unit, MlirOperation op);
/* Makes room for the values of the plan, as it is now. */
void ferry_forget_values(Emitter *e);
void ferry_close_emitter(Emitter *e);
/* Has a value that is no expression go along into a deferred task. */
void ferry_keep(Emitter *e, LLVMValueRef *value);
/* Finds the place for allocas of a construct that begins at the builder. */
void ferry_begin_construct(Emitter *e);
/* An operand's value. */
LLVMValueRef ferry_operand_value(const Emitter *e, Value operand);
LLVMTypeRef ferry_type(const Emitter *e, Type type);
/* Gives a generic pointer, whatever the address space of the stack. */
LLVMValueRef ferry_alloca(Emitter *e, LLVMTypeRef type, const char *name);
/* A new cell on the stack that holds the value. */
LLVMValueRef ferry_spill(Emitter *e, LLVMValueRef value);

/* Where the builder was before it went into another function. */
typedef struct {
  Position position;
  LLVMValueRef anchor;
} Outside;
/* Starts a function's body, with no debug location. */
Outside ferry_enter_function(Emitter *e, LLVMValueRef function);
void ferry_leave_function(Emitter *e, Outside outside);
/* The op's line in a subprogram; null for a null one. */
LLVMMetadataRef ferry_location_in(const Emitter *e, LLVMMetadataRef subprogram);

/* A step of a construct. `data` is the construct's own. */
typedef void (*Action)(Emitter *e, void *data);
/* Emits the construct's `if`, which is false where there is no device. Either
 * action may be null. What one evaluates is forgotten after it. */
void ferry_emit_if(Emitter *e, Action if_true, Action if_false, void *data);

/* values.c */
void ferry_want(Emitter *e, const Expr *expr);
void ferry_want_entries(Emitter *e);
/* Computes what is wanted, in the plan's order. */
void ferry_evaluate(Emitter *e);
/* The value of an expression that has been evaluated, or of a constant. */
LLVMValueRef ferry_value(const Emitter *e, const Expr *expr);

/* arrays.c */
typedef struct {
  LLVMValueRef base, begin, size;
  const Entry *entry;
  uint64_t flags;
} Row;

/* The arguments that describe a list of entries to the runtime. */
typedef struct {
  LLVMValueRef count, bases, begins, sizes, types, names, mappers;
  LLVMValueRef *base_cells;
} Arrays;

/* Applies an entry's amendments to a map type, and adds its mapper's step. */
LLVMValueRef ferry_amend_type(Emitter *e, const Entry *entry,
                              LLVMValueRef type);
Arrays ferry_emit_rows(Emitter *e, const Row *rows, size_t count);
/* The same for all the plan's entries, which have been evaluated. */
Arrays ferry_emit_arrays(Emitter *e);
/* A types array for the plan's entries, without some flags. */
LLVMValueRef ferry_emit_types(Emitter *e, uint64_t without);
void ferry_call_with_arrays(Emitter *e, RuntimeFunction function,
                            const Arrays *arrays);

/* mapper.c */
/* A bit that the runtime hands to a mapper unread. The elements themselves then
 * lose `from`, and their pointees keep it. */
#define MAPPER_STAYS UINT64_C(0x800)
/* Adds the step between a mapper's elements to a map type, in bits that the
 * runtime hands to the mapper unread. For a null step, adds nothing. */
LLVMValueRef ferry_with_step(Emitter *e, LLVMValueRef type, const Expr *step);
/* The mapper's function. Its body is written after the current construct. */
LLVMValueRef ferry_mapper_function(Unit *unit, Handle mapper);
/* Emits a construct with an emitter of its own, and then the mappers it
 * uses. */
bool ferry_with_emitter(Unit *unit, MlirOperation op, bool (*emit)(Emitter *));

/* kept.c */
/* A map type that the runtime gives no mapper. It has the mapper save the
 * descriptors within its pointees, and push nothing. */
#define MAPPER_KEEPS MAP_PRIVATE
void ferry_add_kept(Emitter *e, LLVMValueRef list);
/* Before the runtime's call. Gives a list, or null if nothing is to be kept. */
LLVMValueRef ferry_save_descriptors(Emitter *e);
/* After the call, which must not have been an asynchronous one. */
void ferry_restore_descriptors(Emitter *e, LLVMValueRef list);

/* task.c */
/* Runs the action in a task if the construct needs one: deferred, or at once
 * after its dependences. With `for_helpers`, the runtime's helper threads may
 * run it. */
void ferry_emit_in_task(Emitter *e, bool for_helpers, Action action,
                        void *data);
/* Whether it has `nowait`, in a module whose constructs can be deferred. */
bool ferry_may_defer(const Emitter *e);
LLVMValueRef ferry_thread_id(Emitter *e);

/* strided_update.c */
void ferry_emit_runs(Emitter *e, const Entry *entry);

/* use_device.c */
typedef struct UseDevice UseDevice;
/* The three steps: before the `if`, after the begin call, after the `if`. */
UseDevice *ferry_prepare_use_device(Emitter *e);
void ferry_find_device_addresses(Emitter *e, UseDevice *use,
                                 const Arrays *arrays);
void ferry_bind_use_device(Emitter *e, UseDevice *use);

/* kernel.c */
/* The region as a function for the host: its parameters are the host values
 * that are not constants, and then the plan's. Null on failure. */
LLVMValueRef ferry_emit_fallback(Emitter *e, const char *name);
LLVMValueRef ferry_emit_kernel(Emitter *e, const char *name);

/* bind.c */
/* The values that a function's parameters bring into the region. */
typedef struct {
  LLVMValueRef *variables; /* by Map.index */
  Table operands;          /* of PARAM_VALUE and host values, by handle */
} Bindings;
void ferry_bind_arguments(Emitter *e, LLVMValueRef function, bool is_fallback,
                          Bindings *bindings);
/* Binds a block argument, converting the value to its type. */
void ferry_bind(Emitter *e, MlirValue argument, LLVMValueRef value);

/* rebuild.c */
/* A variable on the kernel's stack, from the parameters that bring its
 * value. */
LLVMValueRef ferry_rebuild(Emitter *e, const Param *params,
                           const LLVMValueRef *values, size_t count);

/* vectorize.c */
/* Translates a target's region at the builder, as the body of its kernel. */
bool ferry_emit_vectorizable(Emitter *e, const Bindings *bindings);

/* private.c */
typedef struct PrivateCopy PrivateCopy;
PrivateCopy *ferry_begin_privates(Emitter *e, const Bindings *bindings);
bool ferry_end_privates(Emitter *e, const PrivateCopy *copies);

/* snapshot.c */
typedef struct Snapshots Snapshots;
/* Whether a nowait target's inputs can all be saved for later. */
bool ferry_can_defer(const Construct *construct);
/* Saves them, and has the plan's expressions use what was saved. Null on
 * failure. */
Snapshots *ferry_take_snapshots(Emitter *e);
bool ferry_has_snapshots(const Snapshots *snapshots);
bool ferry_release_snapshots(Emitter *e, const Snapshots *snapshots);

/* launch.c */
typedef struct {
  LLVMValueRef region_id, teams, threads, trip_count;
  LLVMValueRef *loop_counts;
  bool nowait;
} LaunchValues;
void ferry_count_iterations(Emitter *e, LaunchValues *launch);
void ferry_evaluate_launch(Emitter *e, LaunchValues *launch);
/* Gives the runtime's result, which is not zero if the kernel did not run. */
LLVMValueRef ferry_emit_launch(Emitter *e, const LaunchValues *launch);

#endif
