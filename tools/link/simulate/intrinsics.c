/* What a GPU does in hardware or in its driver. Each such call becomes one of
 * the simulator, or arithmetic that the host has. Anything else that is not
 * LLVM's portable arithmetic is refused, because it would run unchecked. */
#include "tools/link/simulate/image.h"

#include <fnmatch.h>
#include <string.h>

enum { NO_CHOICE = -1, MOST_OPERANDS = 4 };

typedef struct {
  /* A shell pattern for the callee's name, or for the text of inline PTX. */
  const char *pattern;
  /* The simulator's function, or null if the call has no effect here. */
  const char *function;
  int choice;
} Service;

#define REGISTER(pattern, which) {pattern, "ferry_sim_register", which}
#define AXES(prefix, x)                                                        \
  REGISTER(prefix ".x", x), REGISTER(prefix ".y", (x) + 1),                    \
      REGISTER(prefix ".z", (x) + 2)
#define WARP(pattern, op) {pattern, "ferry_sim_warp", op}
#define SREG "llvm.nvvm.read.ptx.sreg."

static const Service services[] = {
    AXES(SREG "tid", SIM_THREAD_X),
    AXES(SREG "ntid", SIM_THREADS_X),
    AXES(SREG "ctaid", SIM_TEAM_X),
    AXES(SREG "nctaid", SIM_TEAMS_X),
    REGISTER(SREG "laneid", SIM_LANE),
    REGISTER(SREG "warpsize", SIM_LANES),
    REGISTER(SREG "warpid", SIM_WARP),
    REGISTER(SREG "clock*", SIM_NANOSECONDS),
    REGISTER(SREG "globaltimer*", SIM_NANOSECONDS),
    REGISTER(SREG "dynamic_smem_size", SIM_DYNAMIC_SHARED_SIZE),
    {"llvm.nvvm.barrier.cta.sync.aligned.*", "ferry_sim_barrier", true},
    {"llvm.nvvm.barrier.cta.sync.*", "ferry_sim_barrier", false},
    WARP("llvm.nvvm.bar.warp.sync", SIM_SYNC_WARP),
    WARP("llvm.nvvm.activemask", SIM_ACTIVE_MASK),
    WARP("llvm.nvvm.shfl.sync.idx.?32", SIM_SHUFFLE_INDEX),
    WARP("llvm.nvvm.shfl.sync.up.?32", SIM_SHUFFLE_UP),
    WARP("llvm.nvvm.shfl.sync.down.?32", SIM_SHUFFLE_DOWN),
    WARP("llvm.nvvm.shfl.sync.bfly.?32", SIM_SHUFFLE_XOR),
    WARP("llvm.nvvm.vote.ballot.sync", SIM_VOTE_BALLOT),
    WARP("llvm.nvvm.vote.all.sync", SIM_VOTE_ALL),
    WARP("llvm.nvvm.vote.any.sync", SIM_VOTE_ANY),
    WARP("llvm.nvvm.match.any.sync.*", SIM_MATCH_ANY),
    {"llvm.nvvm.isspacep.global", "ferry_sim_is_in", SIM_GLOBAL},
    {"llvm.nvvm.isspacep.shared", "ferry_sim_is_in", SIM_SHARED},
    {"llvm.nvvm.isspacep.local", "ferry_sim_is_in", SIM_LOCAL},
    {"llvm.nvvm.membar.*", "ferry_sim_fence", NO_CHOICE},
    {"llvm.nvvm.nanosleep", "ferry_sim_sleep", NO_CHOICE},
    {"nanosleep.u32 *", "ferry_sim_sleep", NO_CHOICE},
    {"llvm.nvvm.exit", "ferry_sim_exit", NO_CHOICE},
    {"vprintf", "ferry_sim_vprintf", NO_CHOICE},
    {"malloc", "ferry_sim_malloc", NO_CHOICE},
    {"free", "ferry_sim_free", NO_CHOICE},
    {"ferry_sanitizer_check", "ferry_sim_sanitize", NO_CHOICE},

    AXES("llvm.amdgcn.workitem.id", SIM_THREAD_X),
    AXES("llvm.amdgcn.workgroup.id", SIM_TEAM_X),
    REGISTER("llvm.amdgcn.wavefrontsize", SIM_LANES),
    REGISTER("llvm.amdgcn.kernarg.segment.ptr", SIM_PARAMETERS),
    REGISTER("llvm.amdgcn.implicitarg.ptr", SIM_IMPLICIT_ARGUMENTS),
    REGISTER("llvm.amdgcn.dispatch.ptr", SIM_DISPATCH_PACKET),
    REGISTER("llvm.amdgcn.s.memrealtime", SIM_TICKS_100_MHZ),
    {"llvm.amdgcn.mbcnt.lo", "ferry_sim_count_lanes", 0},
    {"llvm.amdgcn.mbcnt.hi", "ferry_sim_count_lanes", 32},
    {"llvm.amdgcn.s.barrier", "ferry_sim_barrier", false},
    WARP("llvm.amdgcn.wave.barrier", SIM_ACTIVE_MASK),
    WARP("llvm.amdgcn.ballot.*", SIM_BALLOT),
    WARP("llvm.amdgcn.readfirstlane.*", SIM_FIRST_LANE),
    WARP("llvm.amdgcn.readlane.*", SIM_READ_LANE),
    WARP("llvm.amdgcn.ds.bpermute", SIM_PERMUTE),
    {"llvm.amdgcn.is.shared", "ferry_sim_is_in", SIM_SHARED},
    {"llvm.amdgcn.is.private", "ferry_sim_is_in", SIM_LOCAL},
    {"llvm.amdgcn.s.sleep", "ferry_sim_sleep", NO_CHOICE},
    {"llvm.amdgcn.endpgm", "ferry_sim_exit", NO_CHOICE},

    REGISTER("llvm.readcyclecounter", SIM_NANOSECONDS),
    REGISTER("llvm.readsteadycounter", SIM_TICKS_100_MHZ),
    {"llvm.stacksave.*", "ferry_sim_stack_save", NO_CHOICE},
    {"llvm.stackrestore.*", "ferry_sim_stack_restore", NO_CHOICE},
    {"llvm.*trap", "ferry_sim_stop", SIM_TRAP},
    {"llvm.prefetch.*", NULL, NO_CHOICE},
    {"", NULL, NO_CHOICE},
};

/* Instructions that round to nearest, or approximate, and LLVM's exact ones. */
static const struct {
  const char *pattern, *portable;
} arithmetic[] = {
    {"llvm.nvvm.fma.rn.[fd]", "llvm.fma"},
    {"llvm.nvvm.sqrt.rn.[fd]", "llvm.sqrt"},
    {"llvm.nvvm.sqrt.f", "llvm.sqrt"},
    {"llvm.nvvm.ex2.approx.*", "llvm.exp2"},
    {"llvm.nvvm.lg2.approx.*", "llvm.log2"},
    {"llvm.amdgcn.sqrt.*", "llvm.sqrt"},
    {"llvm.amdgcn.exp2.*", "llvm.exp2"},
    {"llvm.amdgcn.log.*", "llvm.log2"},
};

/* Portable intrinsics that reach memory or the frame behind the checks. */
static const char *const refused[] = {
    "llvm.nvvm.*", "llvm.amdgcn.*",      "llvm.masked.*",      "llvm.vp.*",
    "llvm.va_*",   "llvm.frameaddress*", "llvm.returnaddress", "llvm.mem*",
};

static bool matches(const char *pattern, const char *name) {
  return fnmatch(pattern, name, 0) == 0;
}

static bool is_pointer(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

static LLVMTypeRef integer_like(const Image *image, LLVMTypeRef type) {
  return LLVMIntTypeInContext(image->context,
                              LLVMSizeOfTypeInBits(image->layout, type));
}

static LLVMValueRef widen(Image *image, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (is_pointer(type))
    return value;
  value =
      LLVMBuildBitCast(image->builder, value, integer_like(image, type), "");
  return LLVMBuildIntCast2(image->builder, value, image->i64, false, "");
}

static void call_service(Image *image, LLVMValueRef call,
                         const Service *service) {
  LLVMValueRef arguments[2 + MOST_OPERANDS] = {ferry_sim_site(image, call)};
  unsigned count = 1;
  if (service->choice != NO_CHOICE)
    arguments[count++] = ferry_sim_i32(image, service->choice);
  /* An operand that this spelling lacks is 0, as is a whole team's count. */
  for (unsigned i = 0; i < MOST_OPERANDS; i++)
    arguments[count++] = i < LLVMGetNumArgOperands(call)
                             ? widen(image, LLVMGetOperand(call, i))
                             : ferry_sim_i64(image, 0);

  LLVMTypeRef type = LLVMTypeOf(call);
  bool is_number = type != image->nothing && !is_pointer(type);
  LLVMValueRef result =
      ferry_sim_call(image, service->function, is_number ? image->i64 : type,
                     arguments, count);
  if (is_number) {
    result = LLVMBuildIntCast2(image->builder, result,
                               integer_like(image, type), false, "");
    result = LLVMBuildBitCast(image->builder, result, type, "");
  }
  ferry_sim_replace(call, result);
}

static void make_portable(Image *image, LLVMValueRef call, const char *name) {
  LLVMTypeRef type = LLVMTypeOf(call);
  unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
  LLVMSetOperand(call, LLVMGetNumArgOperands(call),
                 LLVMGetIntrinsicDeclaration(image->module, id, &type, 1));
}

static void divide_by_root(Image *image, LLVMValueRef call) {
  LLVMValueRef root = LLVMInstructionClone(call);
  LLVMInsertIntoBuilder(image->builder, root);
  make_portable(image, root, "llvm.sqrt");
  ferry_sim_replace(call, LLVMBuildFDiv(image->builder,
                                        LLVMConstReal(LLVMTypeOf(root), 1),
                                        root, ""));
}

static const char *name_of(Image *image, LLVMValueRef callee) {
  if (!LLVMIsAInlineAsm(callee))
    return ferry_name(callee);
  size_t length;
  const char *text = LLVMGetInlineAsmAsmString(callee, &length);
  return ferry_copy_text(&image->arena, text, length);
}

void ferry_sim_lower_call(Image *image, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  const char *name = name_of(image, callee);
  for (size_t i = 0; i < sizeof services / sizeof *services; i++) {
    if (!matches(services[i].pattern, name))
      continue;
    if (services[i].function)
      call_service(image, call, &services[i]);
    else if (!LLVMGetFirstUse(call))
      LLVMInstructionEraseFromParent(call);
    return;
  }
  for (size_t i = 0; i < sizeof arithmetic / sizeof *arithmetic; i++)
    if (matches(arithmetic[i].pattern, name)) {
      make_portable(image, call, arithmetic[i].portable);
      return;
    }
  if (matches("llvm.amdgcn.rsq.f*", name)) {
    divide_by_root(image, call);
    return;
  }

  bool is_portable = LLVMIsAIntrinsicInst(call);
  for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
    is_portable &= !matches(refused[i], name);
  if (!is_portable)
    ferry_sim_refuse(image, call, "the simulator does not have %s'%.*s'",
                     LLVMIsAInlineAsm(callee) ? "the inline assembly " : "",
                     (int)strcspn(name, "\n"), name);
}
