/* A GPU thread cannot reach another's stack. So a variable of a team's first
 * thread must lie elsewhere if the threads of a parallel region may use it.
 * That holds for any variable whose address is passed on or stored, in any
 * function that may start a parallel region, itself or through its callees.
 *
 * A kernel's variables of fixed size go into the team's shared memory. All
 * others come from the runtime, and are chained so that they can be freed in
 * order. A routine keeps its stack when it runs within a parallel region, since
 * a region that it starts there has one thread.
 *
 * A variable of run-time size also comes from the runtime whenever it is large,
 * because NVIDIA's GPUs have 1 KiB of stack for all such variables. */
#include "translation/emit/kernel/kernel.h"

#include "llvm-c/DebugInfo.h"

#include <string.h>

enum { SHARED_SPACE = 3, KERNEL_BUDGET = 16384, GROWING_STACK_BUDGET = 640 };
/* A block begins with the previous one's address and its own size. */
enum { HEADER_BYTES = 16, SIZE_OFFSET = 8 };

LLVMValueRef ferry_team_variable(Unit *unit, LLVMTypeRef type,
                                 unsigned alignment, const char *name) {
  LLVMValueRef global =
      LLVMAddGlobalInAddressSpace(unit->module, type, name, SHARED_SPACE);
  LLVMSetInitializer(global, LLVMGetUndef(type));
  LLVMSetLinkage(global, LLVMInternalLinkage);
  LLVMSetAlignment(global, alignment);
  return LLVMConstAddrSpaceCast(global, unit->ptr);
}

typedef struct {
  Unit *unit;
  Arena arena;
  LLVMValueRef share, unshare; /* the two functions below */
  bool failed;
  /* Of the function in hand. */
  bool is_kernel;
  bool may_share;
  uint64_t budget, largest_on_stack;
  LLVMValueRef anchor;           /* the end of what is added to its entry */
  LLVMValueRef newest, is_first; /* null until something is chained */
} Mover;

static LLVMValueRef begin_helper(Unit *unit, const char *name,
                                 LLVMTypeRef result, LLVMTypeRef *parameters,
                                 unsigned count) {
  LLVMValueRef function = ferry_add_function(
      unit, name, LLVMFunctionType(result, parameters, count, false));
  LLVMPositionBuilderAtEnd(
      unit->builder,
      LLVMAppendBasicBlockInContext(unit->context, function, "entry"));
  LLVMSetCurrentDebugLocation2(unit->builder, NULL);
  return function;
}

/* ptr share(ptr newest, i1 is_moved, ptr on_stack, i64 size, i64 alignment) */
static void write_share(Mover *m) {
  Unit *unit = m->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMTypeRef types[] = {unit->ptr, LLVMInt1TypeInContext(unit->context),
                         unit->ptr, unit->i64, unit->i64};
  m->share = begin_helper(unit, "ferry.share", unit->ptr, types, 5);
  LLVMValueRef in[5];
  LLVMGetParams(m->share, in);
  LLVMBasicBlockRef keep = ferry_begin_if(unit, in[1]);
  LLVMValueRef size = LLVMBuildAdd(b, in[3], in[4], "");
  LLVMValueRef block = FERRY_CALL(unit, RUNTIME_ALLOC_SHARED, size);
  LLVMBuildStore(b, LLVMBuildLoad2(b, unit->ptr, in[0], ""), block);
  LLVMBuildStore(b, size,
                 ferry_offset(unit, block, ferry_i64(unit, SIZE_OFFSET)));
  LLVMBuildStore(b, block, in[0]);
  LLVMValueRef excess =
      LLVMBuildURem(b, ferry_convert(unit, block, unit->i64), in[4], "");
  LLVMBuildRet(b,
               ferry_offset(unit, block, LLVMBuildSub(b, in[4], excess, "")));
  ferry_start_block(unit, keep);
  LLVMBuildRet(b, in[2]);
}

/* void unshare(ptr newest, ptr until) */
static void write_unshare(Mover *m) {
  Unit *unit = m->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMTypeRef types[] = {unit->ptr, unit->ptr};
  m->unshare = begin_helper(unit, "ferry.unshare",
                            LLVMVoidTypeInContext(unit->context), types, 2);
  LLVMValueRef newest = LLVMGetParam(m->unshare, 0);
  LLVMBasicBlockRef again = ferry_new_block(unit, "again");
  ferry_fall_into(unit, again);
  LLVMValueRef block = LLVMBuildLoad2(b, unit->ptr, newest, "");
  LLVMBasicBlockRef done =
      ferry_begin_if(unit, LLVMBuildICmp(b, LLVMIntNE, block,
                                         LLVMGetParam(m->unshare, 1), ""));
  LLVMBuildStore(b, LLVMBuildLoad2(b, unit->ptr, block, ""), newest);
  LLVMValueRef size = LLVMBuildLoad2(
      b, unit->i64, ferry_offset(unit, block, ferry_i64(unit, SIZE_OFFSET)),
      "");
  FERRY_CALL(unit, RUNTIME_FREE_SHARED, block, size);
  LLVMBuildBr(b, again);
  ferry_start_block(unit, done);
  LLVMBuildRetVoid(b);
}

static void begin_chain(Mover *m) {
  Unit *unit = m->unit;
  LLVMBuilderRef b = unit->builder;
  if (!m->share) {
    write_share(m);
    write_unshare(m);
  }
  LLVMPositionBuilderBefore(b, m->anchor);
  m->newest = ferry_stack_cell(unit, unit->ptr, "shared");
  LLVMBuildStore(b, LLVMConstNull(unit->ptr), m->newest);
  m->is_first =
      LLVMConstInt(LLVMInt1TypeInContext(unit->context), m->may_share, false);
  if (m->may_share && !m->is_kernel)
    m->is_first = LLVMBuildIsNull(
        b, ferry_call_runtime(unit, RUNTIME_LEVEL, NULL, 0), "");
}

static bool is_lifetime_marker(LLVMValueRef user) {
  return ferry_calls(user, "llvm.lifetime.");
}

static bool escapes(Arena *arena, LLVMValueRef cell) {
  FERRY_LIST(LLVMValueRef) addresses = {0};
  for (size_t done = 0;; cell = addresses.items[done++]) {
    for (LLVMUseRef use = LLVMGetFirstUse(cell); use;
         use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user))
        *FERRY_PUSH(arena, addresses) = user;
      else if (LLVMIsAStoreInst(user)
                   ? LLVMGetOperand(user, 0) == cell
                   : !LLVMIsALoadInst(user) && !LLVMIsAICmpInst(user) &&
                         !LLVMIsAMemIntrinsic(user) &&
                         !is_lifetime_marker(user) &&
                         !ferry_calls(user, "__kmpc_parallel_"))
        return true;
    }
    if (done == addresses.count)
      return false;
  }
}

static void rebuild_gep(Mover *m, LLVMValueRef gep, LLVMValueRef base);

/* On AMD the stack has an address space of its own, and `address` is generic.
 * Front ends cast such an address at once, or load and store through it. */
static void replace(Mover *m, LLVMValueRef old, LLVMValueRef address) {
  FERRY_LIST(LLVMValueRef) users = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(old); use; use = LLVMGetNextUse(use))
    *FERRY_PUSH(&m->arena, users) = LLVMGetUser(use);
  bool is_generic = LLVMTypeOf(old) == LLVMTypeOf(address);
  for (size_t i = 0; i < users.count; ++i) {
    LLVMValueRef user = users.items[i];
    if (is_lifetime_marker(user)) {
      LLVMInstructionEraseFromParent(user);
    } else if (is_generic) {
      continue;
    } else if (LLVMIsAAddrSpaceCastInst(user) &&
               LLVMTypeOf(user) == LLVMTypeOf(address)) {
      LLVMReplaceAllUsesWith(user, address);
      LLVMInstructionEraseFromParent(user);
    } else if (LLVMIsAGetElementPtrInst(user)) {
      rebuild_gep(m, user, address);
    } else if (LLVMIsALoadInst(user) ||
               (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != old)) {
      LLVMSetOperand(user, LLVMIsAStoreInst(user) != NULL, address);
    }
  }
  if (is_generic)
    LLVMReplaceAllUsesWith(old, address);
  if (LLVMGetFirstUse(old))
    m->failed = true;
  else
    LLVMInstructionEraseFromParent(old);
}

static void rebuild_gep(Mover *m, LLVMValueRef gep, LLVMValueRef base) {
  unsigned count = LLVMGetNumIndices(gep);
  LLVMValueRef *indices = FERRY_NEW(&m->arena, LLVMValueRef, count);
  for (unsigned i = 0; i < count; ++i)
    indices[i] = LLVMGetOperand(gep, i + 1);
  LLVMPositionBuilderBefore(m->unit->builder, gep);
  replace(m, gep,
          LLVMBuildGEP2(m->unit->builder, LLVMGetGEPSourceElementType(gep),
                        base, indices, count, ""));
}

static void move(Mover *m, LLVMValueRef cell) {
  Unit *unit = m->unit;
  LLVMBuilderRef b = unit->builder;
  LLVMValueRef count = LLVMGetOperand(cell, 0);
  LLVMTypeRef type = LLVMGetAllocatedType(cell);
  uint64_t each =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), type);
  unsigned alignment = LLVMGetAlignment(cell);
  bool is_fixed = LLVMIsAConstantInt(count);
  uint64_t bytes = is_fixed ? each * LLVMConstIntGetZExtValue(count) : 0;
  if (m->is_kernel && is_fixed && bytes <= m->budget) {
    m->budget -= bytes;
    replace(m, cell,
            ferry_team_variable(unit, LLVMArrayType2(unit->i8, bytes),
                                alignment, "ferry.local"));
    return;
  }
  if (!m->newest)
    begin_chain(m);
  LLVMPositionBuilderBefore(b, is_fixed ? m->anchor : cell);
  LLVMValueRef size =
      LLVMBuildMul(b, LLVMBuildIntCast2(b, count, unit->i64, false, ""),
                   ferry_i64(unit, (int64_t)each), "");
  LLVMValueRef is_moved = m->is_first;
  if (!is_fixed) {
    LLVMValueRef is_large = LLVMBuildICmp(
        b, LLVMIntUGT, size, ferry_i64(unit, (int64_t)m->largest_on_stack), "");
    is_moved = escapes(&m->arena, cell) ? LLVMBuildOr(b, is_moved, is_large, "")
                                        : is_large;
    count = LLVMBuildSelect(b, is_moved, LLVMConstNull(LLVMTypeOf(count)),
                            count, "");
  }
  LLVMValueRef on_stack = LLVMConstNull(unit->ptr);
  if (!m->is_kernel || !is_fixed) {
    on_stack = LLVMBuildArrayAlloca(b, type, count, "");
    LLVMSetAlignment(on_stack, alignment);
    on_stack = ferry_convert(unit, on_stack, unit->ptr);
  }
  LLVMValueRef arguments[] = {
      m->newest, is_moved, on_stack, size,
      ferry_i64(unit, alignment > HEADER_BYTES ? alignment : HEADER_BYTES)};
  replace(m, cell, ferry_call_function(unit, m->share, arguments));
}

/* Frees the blocks wherever the stack would have shrunk. */
static void release(Mover *m, LLVMValueRef exit) {
  Unit *unit = m->unit;
  LLVMValueRef until = LLVMConstNull(unit->ptr);
  if (ferry_calls(exit, "llvm.stackrestore")) {
    LLVMValueRef save = LLVMGetOperand(exit, 0);
    if (!ferry_calls(save, "llvm.stacksave"))
      return;
    LLVMPositionBuilderBefore(unit->builder, save);
    until = LLVMBuildLoad2(unit->builder, unit->ptr, m->newest, "");
  }
  LLVMPositionBuilderBefore(unit->builder, exit);
  ferry_call_function(unit, m->unshare, (LLVMValueRef[]){m->newest, until});
}

/* An alloca behind a call would stop being part of the fixed frame when that
 * call is inlined, and a GPU has little stack beyond the frames. */
static void keep_frame_first(const Unit *unit, LLVMValueRef function) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  for (LLVMValueRef at = LLVMGetFirstInstruction(entry), next; at; at = next) {
    next = LLVMGetNextInstruction(at);
    if (!LLVMIsAAllocaInst(at) || !LLVMIsAConstantInt(LLVMGetOperand(at, 0)))
      continue;
    LLVMInstructionRemoveFromParent(at);
    LLVMPositionBuilderBefore(unit->alloca_builder,
                              LLVMGetFirstInstruction(entry));
    size_t length = 0;
    LLVMInsertIntoBuilderWithName(unit->alloca_builder, at,
                                  LLVMGetValueName2(at, &length));
  }
}

static bool is_cast_at_once(LLVMValueRef cell) {
  for (LLVMUseRef use = LLVMGetFirstUse(cell); use; use = LLVMGetNextUse(use))
    if (!LLVMIsAAddrSpaceCastInst(LLVMGetUser(use)))
      return false;
  return true;
}

static bool may_outgrow_stack(const Unit *unit, LLVMValueRef cell) {
  return !LLVMIsAConstantInt(LLVMGetOperand(cell, 0)) &&
         (LLVMTypeOf(cell) == unit->ptr || is_cast_at_once(cell));
}

static void move_locals(Mover *m, LLVMValueRef function, LLVMValueRef start) {
  FERRY_LIST(LLVMValueRef) cells = {0}, exits = {0};
  uint64_t growing = 0;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
         at = LLVMGetNextInstruction(at))
      if (LLVMIsAAllocaInst(at)) {
        growing += may_outgrow_stack(m->unit, at);
        if (may_outgrow_stack(m->unit, at) ||
            (m->may_share && escapes(&m->arena, at)))
          *FERRY_PUSH(&m->arena, cells) = at;
      } else if (ferry_calls(at, "llvm.stackrestore") ||
                 (m->is_kernel ? ferry_calls(at, "__kmpc_target_deinit")
                               : LLVMIsAReturnInst(at) != NULL))
        *FERRY_PUSH(&m->arena, exits) = at;
  /* A placeholder, because the first instruction may itself be moved. */
  LLVMPositionBuilderBefore(m->unit->builder, start);
  m->anchor = LLVMBuildFreeze(m->unit->builder, ferry_i32(m->unit, 0), "");
  m->newest = NULL;
  m->budget = KERNEL_BUDGET;
  m->largest_on_stack = GROWING_STACK_BUDGET / (growing ? growing : 1);
  for (size_t i = 0; i < cells.count; ++i)
    move(m, cells.items[i]);
  for (size_t i = 0; i < exits.count && m->newest; ++i)
    release(m, exits.items[i]);
  LLVMInstructionEraseFromParent(m->anchor);
  if (m->newest)
    keep_frame_first(m->unit, function);
}

bool ferry_share_locals(Unit *unit, const Table *forking) {
  Mover m = {.unit = unit};
  for (LLVMValueRef function = LLVMGetFirstFunction(unit->module);
       function && !m.failed; function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function))
      continue;
    LLVMBasicBlockRef start = ferry_table_get(&unit->generic_kernels, function);
    m.is_kernel = start != NULL;
    m.may_share = ferry_table_get(forking, function) &&
                  !ferry_table_get(&unit->team_functions, function);
    move_locals(&m, function,
                LLVMGetFirstInstruction(
                    start ? start : LLVMGetEntryBasicBlock(function)));
    size_t length = 0;
    if (m.failed)
      ferry_error(
          mlirOperationGetLocation(unit->reader.module),
          "'%s' passes on an address in the stack's address space, which "
          "a parallel region may share; cast it to address space 0 first",
          LLVMGetValueName2(function, &length));
  }
  ferry_free_arena(&m.arena);
  return !m.failed;
}
