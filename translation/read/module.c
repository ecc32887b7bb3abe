/* What a module says about itself and its symbols. */
#include "translation/read/reading.h"

#include "dialect-registration/shim/shim.h"

#include "mlir-c/Dialect/LLVM.h"
#include "llvm-c/Core.h"

#include <inttypes.h>
#include <string.h>

Value ferry_read_value(MlirValue value) {
  Value result = {.handle = value.ptr};
  if (value.ptr)
    result.is_constant = ferry_constant_integer(value, &result.constant);
  return result;
}

Source ferry_read_source(MlirLocation loc) {
  if (!mlirLocationIsAFileLineColRange(loc))
    loc = ferry_shim_file_location(loc);
  if (mlirLocationIsNull(loc))
    return (Source){"unknown", 0, 0};
  /* The context ends each of its strings with a zero. */
  MlirStringRef file =
      mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(loc));
  return (Source){file.length ? file.data : "unknown",
                  (unsigned)mlirLocationFileLineColRangeGetStartLine(loc),
                  (unsigned)mlirLocationFileLineColRangeGetStartColumn(loc)};
}

bool ferry_read_type(Reader *reader, MlirOperation op, MlirType type,
                     const char *what, Type *result) {
  const Shape *shape = ferry_shape(reader, type);
  *result = (Type){type.ptr, shape->size, shape->alignment};
  if (shape->differs_on_host)
    return ferry_error(mlirOperationGetLocation(op),
                       "cannot offload '%s': this GPU lays out its record "
                       "otherwise than the host; "
                       "pad the record so that each 128-bit integer in it, and "
                       "its end, lie at a multiple of 16 bytes",
                       what);
  if (shape->type)
    return true;
  return ferry_error(mlirOperationGetLocation(op),
                     "cannot offload '%s': its type %s has no fixed size in "
                     "LLVM IR",
                     what, ferry_type_text(&reader->arena, type));
}

uint64_t ferry_read_declare_target(Reader *reader, MlirOperation op) {
  static const Word words[] = {{"any", DECLARED_ANY},
                               {"host", DECLARED_HOST},
                               {"nohost", DECLARED_NOHOST},
                               {"link", DECLARED_LINK},
                               {0}};
  return ferry_read_words(reader, ferry_attribute(op, "omp.declare_target"),
                          words);
}

GlobalKind ferry_read_global_kind(Reader *reader, MlirOperation global) {
  uint64_t declared = ferry_read_declare_target(reader, global);
  if (declared & DECLARED_NOHOST)
    return GLOBAL_COPY;
  if (!(declared & DECLARED_ANY))
    return GLOBAL_NONE;
  if (declared & DECLARED_LINK)
    return GLOBAL_LINK;
  return reader->requirements & REQUIRES_UNIFIED_MEMORY ? GLOBAL_UNIFIED
                                                        : GLOBAL_COPY;
}

bool ferry_has_local_linkage(Reader *reader, MlirOperation symbol) {
  static const Word words[] = {{"internal", 1}, {"private", 1}, {0}};
  return ferry_read_words(reader, ferry_attribute(symbol, "linkage"), words);
}

Gpu ferry_gpu_of(const char *triple) {
  static const char *const prefixes[] = {
      [GPU_NVPTX] = "nvptx", [GPU_AMDGCN] = "amdgcn", [GPU_SPIRV] = "spirv"};
  for (Gpu gpu = GPU_NVPTX; triple && gpu <= GPU_SPIRV; ++gpu)
    if (strncmp(triple, prefixes[gpu], strlen(prefixes[gpu])) == 0)
      return gpu;
  return GPU_NONE;
}

/* A device module that names no triple is taken for a GPU's, as upstream takes
 * it, unless it says otherwise. */
static bool is_for_gpu(const Reader *reader) {
  if (ferry_flag_attribute(reader->module, "omp.is_gpu"))
    return true;
  if (!reader->triple.length)
    return !ferry_has_attribute(reader->module, "omp.is_gpu");
  return ferry_gpu_of(reader->triple.data) != GPU_NONE;
}

/* The part of a dlti.dl_spec that decides where fields lie. */
static const char *layout_of_spec(Reader *reader) {
  static const char *const types[] = {"i16", "i32", "i64", "i128",
                                      "f32", "f64", "f80", "f128"};
  MlirContext context = mlirOperationGetContext(reader->module);
  FerryMeasure pointer =
      ferry_shim_measure(reader->module, mlirLLVMPointerTypeGet(context, 0));
  const char *text = ferry_format(&reader->arena, "p:%" PRIu64 ":%" PRIu64,
                                  pointer.size, pointer.alignment);
  for (size_t i = 0; i < sizeof types / sizeof *types; ++i) {
    MlirType type =
        mlirTypeParseGet(context, mlirStringRefCreateFromCString(types[i]));
    text = ferry_format(&reader->arena, "%s-%s:%" PRIu64, text, types[i],
                        ferry_shim_measure(reader->module, type).alignment);
  }
  return text;
}

static LLVMTargetDataRef layout_of_triple(MlirStringRef triple) {
  char *text = ferry_shim_data_layout(triple);
  LLVMTargetDataRef layout = LLVMCreateTargetData(text);
  LLVMDisposeMessage(text);
  return layout;
}

/* A module without a layout of its own will be compiled with its triple's. */
static LLVMTargetDataRef read_layout(Reader *reader) {
  MlirStringRef own =
      ferry_string_attribute(reader->module, "llvm.data_layout");
  if (own.length)
    return LLVMCreateTargetData(own.data);
  LLVMTargetDataRef stated =
      !reader->triple.length &&
              ferry_has_attribute(reader->module, "dlti.dl_spec")
          ? ferry_shim_parse_layout(layout_of_spec(reader))
          : NULL;
  return stated ? stated : layout_of_triple(reader->triple);
}

void ferry_open_reader(Reader *reader, MlirOperation module) {
  static const Word requirements[] = {
      {"reverse_offload", REQUIRES_REVERSE_OFFLOAD},
      {"unified_address", REQUIRES_UNIFIED_ADDRESS},
      {"unified_shared_memory", REQUIRES_UNIFIED_MEMORY},
      {"dynamic_allocators", REQUIRES_DYNAMIC_ALLOCATORS},
      {0}};
  *reader = (Reader){
      .module = module,
      .triple = ferry_string_attribute(module, "llvm.target_triple"),
      .is_device = ferry_flag_attribute(module, "omp.is_target_device"),
      .habits = ferry_habits_of(module)};
  MlirAttribute targets = ferry_attribute(module, "omp.target_triples");
  reader->has_devices = !reader->is_device && targets.ptr &&
                        mlirAttributeIsAArray(targets) &&
                        mlirArrayAttrGetNumElements(targets) > 0;
  for (intptr_t i = 0;
       reader->has_devices && i < mlirArrayAttrGetNumElements(targets); ++i) {
    MlirAttribute triple = mlirArrayAttrGetElement(targets, i);
    bool is_gpu = mlirAttributeIsAString(triple) &&
                  ferry_gpu_of(mlirStringAttrGetValue(triple).data) != GPU_NONE;
    reader->has_gpus |= is_gpu;
    reader->has_cpu_device |= !is_gpu;
  }
  reader->is_gpu = reader->is_device && is_for_gpu(reader);
  reader->is_sanitized = ferry_has_attribute(reader->module, "ferry.sanitize");
  reader->requirements = ferry_read_words(
      reader, ferry_attribute(module, "omp.requires"), requirements);
  reader->layout = read_layout(reader);
  if (reader->is_gpu && ferry_gpu_of(reader->triple.data) == GPU_AMDGCN)
    reader->host_layout = layout_of_triple((MlirStringRef){0});
  reader->pointer_size = LLVMPointerSize(reader->layout);
}

void ferry_close_reader(Reader *reader) {
  LLVMDisposeTargetData(reader->layout);
  if (reader->host_layout)
    LLVMDisposeTargetData(reader->host_layout);
  if (reader->context) {
    mlirTypeToLLVMIRTranslatorDestroy(reader->translator);
    LLVMContextDispose(reader->context);
  }
  if (!mlirSymbolTableIsNull(reader->symbols))
    mlirSymbolTableDestroy(reader->symbols);
  ferry_free_arena(&reader->arena);
}
