/* From a GPU's module to an image, step by step. Nothing is optimised here: the
 * instructions that run are those that the GPU's back end would have got. */
#include "tools/link/simulate/simulate.h"

#include "tools/link/simulate/image.h"

#include "llvm-c/Comdat.h"
#include "llvm-c/DebugInfo.h"
#include "llvm-c/Transforms/PassBuilder.h"

#include <string.h>

/* The linker marks the ends of a section that has a C identifier for a name. */
#define CODE_SECTION "ferry_device_code"

static void find_functions(Image *image) {
  for (LLVMValueRef function = LLVMGetFirstFunction(image->module); function;
       function = LLVMGetNextFunction(function))
    if (!LLVMIsDeclaration(function))
      *FERRY_PUSH(&image->arena, image->functions) = function;
}

/* A second name would hide a variable from the steps that look for them. */
static void resolve_aliases(Image *image) {
  for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(image->module); alias;
       alias = LLVMGetNextGlobalAlias(alias))
    LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
}

/* The new name keeps the host's back end from taking a device function, such as
 * memcpy or fma, for the one in the host's library that it may want to call. */
static void move_to_host(Image *image, LLVMValueRef function) {
  static const char *const keys[] = {"target-cpu", "target-features",
                                     "tune-cpu"};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                     keys[i], strlen(keys[i]));
  if (ferry_serves_back_end(function))
    return;
  const char *name =
      ferry_format(&image->arena, "device.%s", ferry_name(function));
  LLVMSetValueName2(function, name, strlen(name));
  LLVMSetFunctionCallConv(function, LLVMCCallConv);
  LLVMSetLinkage(function, LLVMInternalLinkage);
  LLVMSetComdat(function, NULL);
  LLVMSetSection(function, CODE_SECTION);
}

static LLVMValueRef bytes(Image *image, const void *start, size_t size) {
  return ferry_sim_constant(
      image, LLVMConstStringInContext2(image->context, start, size, true));
}

static LLVMValueRef section_end(Image *image, const char *name) {
  LLVMValueRef end = LLVMAddGlobal(image->module, image->i8, name);
  LLVMSetLinkage(end, LLVMExternalWeakLinkage);
  return end;
}

/* Builds the SimImage. */
static void describe(Image *image, LLVMValueRef kernels) {
  uint64_t pointer_count;
  LLVMValueRef globals = ferry_sim_describe_globals(image);
  LLVMValueRef pointers = ferry_sim_describe_pointers(image, &pointer_count);
  LLVMValueRef shared = ferry_sim_describe_shared(image);
  LLVMValueRef sites =
      bytes(image, image->sites.items, image->sites.count * sizeof(SimSite));
  LLVMValueRef names = bytes(image, image->names.items, image->names.count);
  LLVMValueRef begin = section_end(image, "__start_" CODE_SECTION);
  LLVMValueRef end = section_end(image, "__stop_" CODE_SECTION);
  LLVMValueRef record = ferry_sim_constant(
      image,
      ferry_sim_record(
          image,
          VALUES(kernels, ferry_sim_i64(image, image->kernels.count), globals,
                 ferry_sim_i64(image, image->globals.count), image->addresses,
                 pointers, ferry_sim_i64(image, pointer_count), shared,
                 ferry_sim_i64(image, image->shared.count + 1), sites, names,
                 begin, end)));
  LLVMSetValueName2(record, SIM_IMAGE_SYMBOL, strlen(SIM_IMAGE_SYMBOL));
  LLVMSetLinkage(record, LLVMExternalLinkage);
  LLVMSetVisibility(record, LLVMProtectedVisibility);
}

/* Each lane's access then gets a check of its own. */
static void split_masked_accesses(Image *image) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMCantFail(LLVMRunPasses(image->module, "scalarize-masked-mem-intrin", NULL,
                             options));
  LLVMDisposePassBuilderOptions(options);
}

static void rewrite_module(Image *image) {
  split_masked_accesses(image);
  resolve_aliases(image);
  find_functions(image);
  ferry_sim_find_variables(image);
  ferry_sim_find_kernels(image);
  LLVMValueRef kernels = ferry_sim_describe_kernels(image);
  for (size_t i = 0; i < image->functions.count; i++)
    ferry_sim_rewrite_function(image, image->functions.items[i]);
  for (size_t i = 0; i < image->functions.count; i++)
    move_to_host(image, image->functions.items[i]);
  describe(image, kernels);
  /* The sites have the lines. */
  LLVMStripModuleDebugInfo(image->module);
}

bool ferry_write_simulated_image(LLVMModuleRef optimized, const char *arch,
                                 const char *llvm_bindir, const char *output) {
  LLVMContextRef context = LLVMGetModuleContext(optimized);
  Image image = {
      .arch = arch,
      .is_amd = !strncmp(arch, "gfx", strlen("gfx")),
      .context = context,
      .module = optimized,
      .builder = LLVMCreateBuilderInContext(context),
      .nothing = LLVMVoidTypeInContext(context),
      .i8 = LLVMInt8TypeInContext(context),
      .i32 = LLVMInt32TypeInContext(context),
      .i64 = LLVMInt64TypeInContext(context),
      .pointer = LLVMPointerTypeInContext(context, 0),
  };
  /* From gfx1010 on, a name has four digits and a wavefront 32 lanes. */
  if (image.is_amd && strncmp(arch, "gfx9", strlen("gfx9")) != 0)
    ferry_sim_refuse(&image, NULL,
                     "the simulator has no %s; of AMD's GPUs it has the gfx9 "
                     "series, such as gfx90a",
                     arch);
  LLVMTargetMachineRef machine = ferry_sim_host_machine(&image);
  if (!image.has_failed)
    rewrite_module(&image);
  if (!image.has_failed)
    ferry_sim_compile(&image, machine, llvm_bindir, output);
  if (machine)
    LLVMDisposeTargetMachine(machine);
  LLVMDisposeBuilder(image.builder);
  ferry_free_arena(&image.arena);
  return !image.has_failed;
}
