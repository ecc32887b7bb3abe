/* Deriving a device's module from the prepared host's. The functions that hold
 * kernels stay whole, so that both translations plan each kernel from the same
 * ops and give it the same name and parameters. */

#include "translation/derive/derive.h"
#include "translation/derive/steps.h"

#include <string.h>

#define RUN_PREPARE                                                            \
  "run ferry-prepare-host first, and translate its result as the host"

static MlirWalkResult check_kernel(MlirOperation op, void *ok) {
  if (ferry_op_is(op, "omp.target") && ferry_needs_host_values(op) &&
      !ferry_has_attribute(op, "ferry.pass_host_eval"))
    *(bool *)ok = ferry_error(mlirOperationGetLocation(op),
                              "the host would not pass this kernel its "
                              "host_eval values; " RUN_PREPARE);
  return MlirWalkResultAdvance;
}

/* The dialects that translate to LLVM IR as they are. */
static bool is_lowered(MlirOperation op) {
  static const char *const prefixes[] = {
      "llvm.", "omp.",  "builtin.",   "ptr.", "nvvm.", "rocdl.",
      "xevm.", "vcix.", "x86vector.", "amx.", "arm_"};
  MlirStringRef name = ferry_op_name(op);
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (name.length > strlen(prefixes[i]) &&
        memcmp(name.data, prefixes[i], strlen(prefixes[i])) == 0)
      return true;
  return false;
}

static MlirWalkResult check_lowered(MlirOperation op, void *ok) {
  if (is_lowered(op))
    return MlirWalkResultAdvance;
  *(bool *)ok =
      ferry_error(mlirOperationGetLocation(op),
                  "'%.*s' is not lowered to the llvm dialect; "
                  "convert it, and any types it uses, first",
                  (int)ferry_op_name(op).length, ferry_op_name(op).data);
  return MlirWalkResultInterrupt;
}

static bool check_host(MlirOperation module) {
  MlirLocation loc = mlirOperationGetLocation(module);
  if (ferry_flag_attribute(module, "omp.is_target_device"))
    return ferry_error(loc, "this is already a device module");
  if (!ferry_has_attribute(module, "ferry.unit_id") ||
      !ferry_string_attribute(module, "llvm.target_triple").length ||
      !ferry_string_attribute(module, "llvm.data_layout").length)
    return ferry_error(loc, "host and device could disagree on the kernels' "
                            "names and types; " RUN_PREPARE);
  bool ok = true;
  mlirOperationWalk(module, check_lowered, &ok, MlirWalkPreOrder);
  mlirOperationWalk(module, check_kernel, &ok, MlirWalkPreOrder);
  return ok;
}

/* The host launches only on the targets that it lists. */
static const char *choose_triple(Arena *arena, MlirOperation module,
                                 const char *wanted) {
  MlirAttribute list = ferry_attribute(module, "omp.target_triples");
  intptr_t count = list.ptr && mlirAttributeIsAArray(list)
                       ? mlirArrayAttrGetNumElements(list)
                       : 0;
  for (intptr_t i = 0; i < count; i++) {
    MlirAttribute item = mlirArrayAttrGetElement(list, i);
    if (!mlirAttributeIsAString(item))
      continue;
    MlirStringRef triple = mlirStringAttrGetValue(item);
    if (*wanted ? ferry_text_is(triple, wanted) : count == 1)
      return ferry_copy_text(arena, triple.data, triple.length);
  }
  MlirLocation loc = mlirOperationGetLocation(module);
  if (*wanted)
    ferry_error(loc,
                "'%s' is not in the host's omp.target_triples; name it in "
                "ferry-prepare-host's 'targets'",
                wanted);
  else
    ferry_error(loc, "the host does not have exactly one target; choose the "
                     "device with 'triple'");
  return NULL;
}

/* A kernel takes its processor from the function that holds it. */
static void set_processor(MlirOperation module, const char *arch,
                          bool is_foreign) {
  for (MlirOperation op = ferry_first_in_module(module); op.ptr;
       op = mlirOperationGetNextInBlock(op)) {
    if (!ferry_op_is(op, "llvm.func"))
      continue;
    if (is_foreign || *arch) {
      ferry_remove_attribute(op, "target_cpu");
      ferry_remove_attribute(op, "target_features");
      ferry_remove_attribute(op, "tune_cpu");
    }
    if (*arch)
      ferry_set_attribute(op, "target_cpu", ferry_new_string(op, arch));
  }
}

static void set_machine(MlirOperation module, const Machine *device,
                        bool is_foreign) {
  ferry_set_attribute(module, "llvm.target_triple",
                      ferry_new_string(module, device->triple));
  ferry_set_parsed(module, "omp.is_target_device", "true");
  ferry_set_parsed(module, "omp.is_gpu", device->is_gpu ? "true" : "false");
  ferry_remove_attribute(module, "omp.target_triples");
  ferry_remove_attribute(module, "llvm.module_asm");
  if (is_foreign) {
    ferry_remove_attribute(module, "dlti.dl_spec");
    ferry_remove_attribute(module, "llvm.target");
    ferry_set_attribute(module, "llvm.data_layout",
                        ferry_new_string(module, device->layout));
  }
  /* LLVM optimises a GPU module's runtime calls only if it has these flags. */
  if (device->is_gpu && !ferry_has_attribute(module, "omp.version"))
    ferry_set_parsed(module, "omp.version", "#omp.version<version = 52>");
  if (device->is_gpu && !ferry_has_attribute(module, "omp.flags"))
    ferry_set_parsed(module, "omp.flags",
                     "#omp.flags<openmp_device_version = 52>");
}

static bool derive(Arena *arena, MlirOperation module, const char *triple,
                   const char *arch) {
  Machine host = {0}, device = {0};
  triple = choose_triple(arena, module, triple);
  if (!triple || !ferry_find_machine(arena, module, triple, &device) ||
      !ferry_find_machine(
          arena, module,
          ferry_module_string(arena, module, "llvm.target_triple"), &host))
    return false;
  if (host.pointer_bytes != device.pointer_bytes)
    return ferry_error(mlirOperationGetLocation(module),
                       "a pointer has %u bytes on '%s' and %u on '%s', so they "
                       "cannot share data",
                       host.pointer_bytes, host.triple, device.pointer_bytes,
                       device.triple);
  if (!ferry_keep_device_code(module))
    return false;
  bool is_foreign = !ferry_same_architecture(host.triple, device.triple);
  set_machine(module, &device, is_foreign);
  set_processor(module, arch, is_foreign);
  ferry_assign_address_spaces(module, &device);
  if (device.is_gpu)
    ferry_track_positions(module);
  return true;
}

bool ferry_derive_device(MlirOperation module, const char *triple,
                         const char *arch) {
  Arena arena = {0};
  bool ok = check_host(module) && derive(&arena, module, triple, arch);
  ferry_free_arena(&arena);
  return ok;
}
