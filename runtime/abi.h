/* What a simulated image and the simulator agree on.
 *
 * An image is a GPU module compiled for the host as a shared object
 * (tools/link/simulate). It exports one SimImage, which describes its kernels
 * and variables, and it calls the ferry_sim_ functions of the simulator
 * (runtime/simulator) for everything that a GPU does in hardware.
 *
 * The pointers that a kernel computes with are device addresses, at which the
 * process has no memory. Only ferry_sim_access turns one into real bytes. */
#ifndef FERRY_RUNTIME_ABI_H
#define FERRY_RUNTIME_ABI_H

#include <stdint.h>

#define SIM_IMAGE_SYMBOL "ferry_sim_image"

enum {
  /* Bytes of the ELF identification that ELF leaves unused. They hold
   * SIM_VERSION, which changes with this file, and the threads in a warp. */
  SIM_IDENT_VERSION = 14,
  SIM_IDENT_LANES = 15,
  SIM_VERSION = 1,

  SIM_NVIDIA_LANES = 32,
  SIM_AMD_LANES = 64,
  SIM_MOST_THREADS = 1024,

  /* Shared variable N of a team lies N << SIM_SHARED_SHIFT bytes after
   * SIM_SHARED_BASE. Variable 0 is the memory that the launch asks for. */
  SIM_SHARED_SHIFT = 18,
  SIM_MOST_SHARED_VARIABLES = 1 << 14,

  /* As an integer, a real or an address, a run of this byte is huge. */
  SIM_GARBAGE = 0x7b,
};

/* LLVM numbers these address spaces alike for NVIDIA and AMD. */
typedef enum {
  SIM_GENERIC = 0,
  SIM_GLOBAL = 1,
  SIM_SHARED = 3,
  SIM_CONSTANT = 4,
  SIM_LOCAL = 5,
} SimSpace;

/* An access is these flags, with its SimSpace and the logarithm of its
 * alignment shifted above them. */
enum {
  SIM_WRITES = 1,
  SIM_ATOMIC = 2,
  /* ferry_sim_polled follows the access. */
  SIM_POLLS = 4,
  SIM_SPACE_SHIFT = 8,
  SIM_ALIGNMENT_SHIFT = 16,
};

typedef enum {
  SIM_THREAD_X,
  SIM_THREAD_Y,
  SIM_THREAD_Z,
  SIM_THREADS_X,
  SIM_THREADS_Y,
  SIM_THREADS_Z,
  SIM_TEAM_X,
  SIM_TEAM_Y,
  SIM_TEAM_Z,
  SIM_TEAMS_X,
  SIM_TEAMS_Y,
  SIM_TEAMS_Z,
  SIM_LANE,
  SIM_LANES,
  SIM_WARP,
  SIM_NANOSECONDS,
  SIM_TICKS_100_MHZ,
  SIM_SHARED_BASE,
  SIM_DYNAMIC_SHARED_SIZE,
  SIM_PARAMETERS,
  SIM_IMPLICIT_ARGUMENTS,
  SIM_DISPATCH_PACKET,
} SimRegister;

typedef enum {
  /* These wait for the lanes that their first operand names. */
  SIM_SYNC_WARP,
  SIM_SHUFFLE_INDEX,
  SIM_SHUFFLE_UP,
  SIM_SHUFFLE_DOWN,
  SIM_SHUFFLE_XOR,
  SIM_VOTE_BALLOT,
  SIM_VOTE_ALL,
  SIM_VOTE_ANY,
  SIM_MATCH_ANY,
  /* These act on the lanes that reach the instruction together. */
  SIM_ACTIVE_MASK,
  SIM_BALLOT,
  SIM_FIRST_LANE,
  SIM_READ_LANE,
  SIM_PERMUTE,
} SimWarpOp;

typedef enum { SIM_TRAP, SIM_UNREACHABLE } SimStop;

/* An instruction, which the calls below name by its index. The file and the
 * function are offsets into the image's names. The line is 0 without -g. */
typedef struct {
  uint32_t function, file, line;
} SimSite;

/* A running function's record, on the host's stack. The image stores `site`
 * before each call and division, and the simulator keeps the rest. */
typedef struct SimFrame {
  uint32_t site, function;
  uint64_t mark;
  struct SimFrame *caller;
} SimFrame;

/* All members of the records below have 8 bytes, so none has padding. */

typedef struct {
  uint64_t offset, size;
} SimParameter;

typedef struct {
  const char *name;
  /* Takes the parameters' bytes, and the device address of a copy of them. */
  void (*entry)(const void *parameters, uint64_t address);
  const SimParameter *parameters;
  uint64_t parameter_count, most_threads, shared_size;
} SimKernel;

typedef struct {
  const char *name;
  const char *initial;
  uint64_t size, is_constant, is_exported;
} SimGlobal;

/* Global `holder` starts with a pointer into global `target` at `offset`. */
typedef struct {
  uint64_t holder, offset, target;
} SimPointer;

typedef struct {
  const char *name;
  uint64_t size;
} SimShared;

typedef struct {
  const SimKernel *kernels;
  uint64_t kernel_count;
  const SimGlobal *globals;
  uint64_t global_count;
  /* The simulator writes each global's device address here. */
  uint64_t *addresses;
  const SimPointer *pointers;
  uint64_t pointer_count;
  const SimShared *shared;
  uint64_t shared_count;
  const SimSite *sites;
  const char *names;
  const char *code_begin, *code_end;
} SimImage;

#pragma GCC visibility push(default)

void *ferry_sim_access(uint64_t address, uint64_t size, uint32_t access,
                       uint32_t site);
void ferry_sim_polled(void);
void ferry_sim_check_callee(const char *callee, uint32_t site);
/* Every cycle of the control flow passes through this. */
void ferry_sim_loop(uint32_t site);

/* Returns the address of the function's variables of fixed size. */
uint64_t ferry_sim_enter(SimFrame *frame, uint64_t size, uint64_t alignment,
                         uint32_t site);
void ferry_sim_leave(void);
uint64_t ferry_sim_alloca(uint64_t size, uint64_t alignment, uint32_t site);

/* These replace intrinsics and the driver's functions. They have one shape:
 * the site, a constant that selects the operation if there is a choice, and
 * the operands, widened to 64 bits. */
uint64_t ferry_sim_stack_save(void);
void ferry_sim_stack_restore(uint32_t site, uint64_t mark);
uint64_t ferry_sim_register(uint32_t site, SimRegister which);
uint64_t ferry_sim_is_in(uint32_t site, SimSpace space, uint64_t address);
uint64_t ferry_sim_count_lanes(uint32_t site, uint32_t first_lane,
                               uint64_t mask, uint64_t addend);
/* A count of 0 stands for the whole team. */
void ferry_sim_barrier(uint32_t site, uint32_t is_aligned, uint64_t id,
                       uint64_t count);
uint64_t ferry_sim_warp(uint32_t site, SimWarpOp op, uint64_t a, uint64_t b,
                        uint64_t c, uint64_t d);
void ferry_sim_fence(void);
void ferry_sim_sleep(void);
_Noreturn void ferry_sim_exit(void);
_Noreturn void ferry_sim_stop(uint32_t site, SimStop why);
uint64_t ferry_sim_vprintf(uint32_t site, uint64_t format, uint64_t arguments);
uint64_t ferry_sim_malloc(uint32_t site, uint64_t size);
void ferry_sim_free(uint32_t site, uint64_t address);
/* Stands for ferry_sanitizer_check. */
void ferry_sim_sanitize(uint32_t site, const char *address, uint64_t size,
                        const char *base, const char *place);

#pragma GCC visibility pop

#endif
