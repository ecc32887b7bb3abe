/* The code of one check. An access of up to 16 bytes calls a small function of
 * the module's own, which tests the shadow and which LLVM inlines. A GPU has no
 * shadow within reach, so there the simulator gets every check. */
#include "plugin/sanitize/instrumenter.h"

#include "llvm-c/DebugInfo.h"

#include <string.h>

enum { LARGEST_TESTED = 16 };

void ferry_work_at(Instrumenter *in, LLVMValueRef instruction, bool is_after) {
  in->instruction = instruction;
  LLVMPositionBuilderBefore(in->builder,
                            is_after ? LLVMGetNextInstruction(instruction)
                                     : instruction);
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  LLVMMetadataRef function = LLVMGetSubprogram(
      LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)));
  /* LLVM demands a location of any call that it may inline. */
  if (!location && function)
    location =
        LLVMDIBuilderCreateDebugLocation(in->context, 0, 0, function, NULL);
  LLVMSetCurrentDebugLocation2(in->builder, location);
}

/* An instruction without a line takes that of one shortly before it. */
static const char *place_of(Instrumenter *in, LLVMValueRef instruction) {
  enum { FARTHEST = 16 };
  LLVMValueRef function =
      LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
  for (int i = 0; instruction && !LLVMGetDebugLocLine(instruction); ++i)
    instruction = i < FARTHEST ? LLVMGetPreviousInstruction(instruction) : NULL;
  LLVMValueRef located = instruction ? instruction : function;
  unsigned length = 0;
  const char *file = LLVMGetDebugLocFilename(located, &length);
  if (!length)
    return "";
  unsigned column = instruction ? LLVMGetDebugLocColumn(instruction) : 0;
  return ferry_format(&in->arena, "%.*s:%u:%u", (int)length, file,
                      LLVMGetDebugLocLine(located), column ? column : 1);
}

LLVMValueRef ferry_site(Instrumenter *in, int action, const char *more,
                        size_t length) {
  const char *place = place_of(in, in->instruction);
  size_t start = 1 + strlen(place) + 1;
  char *text = ferry_allocate(&in->arena, start + length);
  text[0] = (char)(action | (in->is_device ? SITE_ON_DEVICE : 0));
  memcpy(text + 1, place, start - 1);
  memcpy(text + start, more, length);
  LLVMValueRef value =
      LLVMConstStringInContext2(in->context, text, start + length, true);
  LLVMValueRef site = ferry_table_get(&in->sites, value);
  if (site)
    return site;
  site = LLVMAddGlobalInAddressSpace(in->module, LLVMTypeOf(value),
                                     "ferry.site", in->is_gpu ? 1 : 0);
  LLVMSetInitializer(site, value);
  LLVMSetGlobalConstant(site, true);
  LLVMSetLinkage(site, LLVMPrivateLinkage);
  LLVMSetAlignment(site, 1);
  site = LLVMConstPointerCast(site, in->ptr);
  ferry_table_set(&in->arena, &in->sites, value, site);
  return site;
}

static LLVMAttributeRef attribute(const Instrumenter *in, const char *name,
                                  uint64_t value) {
  return LLVMCreateEnumAttribute(
      in->context, LLVMGetEnumAttributeKindForName(name, strlen(name)), value);
}

static LLVMTypeRef type_for(const Instrumenter *in, LLVMValueRef *arguments,
                            unsigned count) {
  LLVMTypeRef types[4];
  for (unsigned i = 0; i < count; ++i)
    types[i] = LLVMTypeOf(arguments[i]);
  return LLVMFunctionType(in->nothing, types, count, false);
}

LLVMValueRef ferry_call_hook(Instrumenter *in, const char *name,
                             LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef type = type_for(in, arguments, count);
  LLVMValueRef hook = LLVMGetNamedFunction(in->module, name);
  if (!hook) {
    hook = LLVMAddFunction(in->module, name, type);
    LLVMAddAttributeAtIndex(hook, LLVMAttributeFunctionIndex,
                            attribute(in, "nounwind", 0));
  }
  return LLVMBuildCall2(in->builder, type, hook, arguments, count, "");
}

static LLVMValueRef as_pointer(Instrumenter *in, LLVMValueRef address) {
  return address ? LLVMBuildPointerCast(in->builder, address, in->ptr, "")
                 : LLVMConstNull(in->ptr);
}

void ferry_emit_check(Instrumenter *in, int action, LLVMValueRef address,
                      LLVMValueRef size, LLVMValueRef base) {
  LLVMValueRef arguments[4];
  arguments[0] = as_pointer(in, address);
  arguments[1] = size ? LLVMBuildIntCast2(in->builder, size, in->i64, false, "")
                      : LLVMConstNull(in->i64);
  arguments[2] = as_pointer(in, base);
  arguments[3] = ferry_site(in, action, "", 0);
  ferry_call_hook(in, "ferry_sanitizer_check", arguments, 4);
}

static LLVMValueRef emit_passes(Instrumenter *in, LLVMValueRef address,
                                unsigned granules, bool writes) {
  LLVMBuilderRef b = in->builder;
  LLVMValueRef global =
      LLVMGetNamedGlobal(in->module, "ferry_sanitizer_shadow");
  if (!global)
    global = LLVMAddGlobal(in->module, in->ptr, "ferry_sanitizer_shadow");
  LLVMValueRef shadow = LLVMBuildLoad2(b, in->ptr, global, "");
  static const char invariant[] = "invariant.load";
  LLVMSetMetadata(
      shadow,
      LLVMGetMDKindIDInContext(in->context, invariant, strlen(invariant)),
      LLVMMetadataAsValue(in->context,
                          LLVMMDNodeInContext2(in->context, NULL, 0)));
  LLVMValueRef index = LLVMBuildPtrToInt(b, address, in->i64, "");
  index =
      LLVMBuildLShr(b, index, LLVMConstInt(in->i64, GRANULE_SHIFT, false), "");
  index = LLVMBuildAnd(
      b, index, LLVMConstInt(in->i64, (UINT64_C(1) << SHADOW_BITS) - 1, false),
      "");
  LLVMTypeRef type = LLVMIntTypeInContext(in->context, 8 * granules);
  LLVMValueRef flags = LLVMBuildLoad2(
      b, type, LLVMBuildGEP2(b, in->i8, shadow, &index, 1, ""), "");
  LLVMSetAlignment(flags, 1);
  static const uint32_t bits[2][2] = {
      {HOST_READ_STOPS, HOST_WRITE_STOPS},
      {DEVICE_READ_PASSES, DEVICE_WRITE_PASSES}};
  uint32_t each = UINT32_C(0x01010101) >> (32 - 8 * granules);
  LLVMValueRef mask =
      LLVMConstInt(type, (uint64_t)each * bits[in->is_device][writes], false);
  return LLVMBuildICmp(b, LLVMIntEQ, LLVMBuildAnd(b, flags, mask, ""),
                       in->is_device ? mask : LLVMConstNull(type), "");
}

/* The library reads the program's memory, and writes only its own. Saying so
 * lets LLVM keep descriptors and bounds in registers across a check. */
static void define_test(Instrumenter *in, LLVMValueRef test, unsigned granules,
                        bool writes) {
  enum { READS_ARGUMENTS = 1, USES_OWN_MEMORY = 3 << 2 };
  LLVMBuilderRef outer = in->builder;
  in->builder = LLVMCreateBuilderInContext(in->context);
  LLVMBasicBlockRef blocks[3];
  for (int i = 0; i < 3; ++i)
    blocks[i] = LLVMAppendBasicBlockInContext(in->context, test, "");
  LLVMValueRef arguments[4];
  LLVMGetParams(test, arguments);
  LLVMPositionBuilderAtEnd(in->builder, blocks[0]);
  LLVMBuildCondBr(in->builder, emit_passes(in, arguments[0], granules, writes),
                  blocks[2], blocks[1]);
  LLVMPositionBuilderAtEnd(in->builder, blocks[1]);
  LLVMValueRef call =
      ferry_call_hook(in, "ferry_sanitizer_check", arguments, 4);
  LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                           attribute(in, "cold", 0));
  LLVMAddCallSiteAttribute(
      call, LLVMAttributeFunctionIndex,
      attribute(in, "memory", READS_ARGUMENTS | USES_OWN_MEMORY));
  LLVMBuildBr(in->builder, blocks[2]);
  LLVMPositionBuilderAtEnd(in->builder, blocks[2]);
  LLVMBuildRetVoid(in->builder);
  LLVMDisposeBuilder(in->builder);
  in->builder = outer;
  LLVMSetLinkage(test, LLVMInternalLinkage);
  LLVMAddAttributeAtIndex(test, LLVMAttributeFunctionIndex,
                          attribute(in, "inlinehint", 0));
}

void ferry_check_bytes(Instrumenter *in, int action, LLVMValueRef address,
                       LLVMValueRef size) {
  LLVMValueRef base = ferry_base_of(address);
  if (!ferry_may_be_mapped(in, base))
    return;
  uint64_t bytes =
      LLVMIsAConstantInt(size) ? LLVMConstIntGetZExtValue(size) : 0;
  if (in->is_gpu || !bytes || bytes > LARGEST_TESTED ||
      LLVMTypeOf(address) != in->ptr) {
    ferry_emit_check(in, action, address, size, base);
    return;
  }
  unsigned granules = (unsigned)(bytes + GRANULE - 1) / GRANULE;
  bool writes = (action & SITE_ACTION) == SITE_WRITES;
  const char *name = ferry_format(&in->arena, "ferry.test.%s%u",
                                  writes ? "write" : "read", granules);
  bool is_new = !LLVMGetNamedFunction(in->module, name);
  LLVMValueRef arguments[] = {address, LLVMConstInt(in->i64, bytes, false),
                              as_pointer(in, base),
                              ferry_site(in, action, "", 0)};
  ferry_call_hook(in, name, arguments, 4);
  if (is_new)
    define_test(in, LLVMGetNamedFunction(in->module, name), granules, writes);
}
