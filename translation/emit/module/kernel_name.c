/* Names that host and device must agree on, and that must differ between source
 * files. Where upstream has a file's device and inode numbers, Ferry has the
 * two halves of a hash of its content, so that the output is the same
 * anywhere. */
#include "translation/emit/module/unit.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  uint64_t hash;
  bool is_of_content; /* else it is only of the file's name */
} FileId;

static bool hash_content(const char *path, uint64_t *hash) {
  struct stat status;
  LLVMMemoryBufferRef buffer = NULL;
  char *message = NULL;
  /* A location can name a pipe or a device. */
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
      strcmp(path, "-") == 0 || strncmp(path, "/dev/", 5) == 0)
    return false;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message)) {
    LLVMDisposeMessage(message);
    return false;
  }
  /* Line by line, so that line endings make no difference. */
  const char *text = LLVMGetBufferStart(buffer);
  const char *end = text + LLVMGetBufferSize(buffer);
  *hash = 0;
  while (text < end) {
    const char *stop = memchr(text, '\n', (size_t)(end - text));
    size_t length = (size_t)((stop ? stop : end) - text);
    bool has_return = length && text[length - 1] == '\r';
    uint64_t pair[] = {*hash, ferry_shim_hash(text, length - has_return)};
    *hash = ferry_shim_hash((const char *)pair, sizeof pair);
    text += length + (stop != NULL);
  }
  LLVMDisposeMemoryBuffer(buffer);
  return true;
}

static bool read_unit_id(const Unit *unit, uint64_t *id) {
  MlirAttribute given = ferry_attribute(unit->reader.module, "ferry.unit_id");
  int64_t number = 0;
  if (!given.ptr || !ferry_shim_integer(given, 64, &number))
    return false;
  *id = (uint64_t)number;
  return true;
}

static FileId file_id(Unit *unit, Source source) {
  FileId *id = ferry_table_get(&unit->file_ids, source.file);
  if (id)
    return *id;
  id = FERRY_NEW(&unit->arena, FileId, 1);
  id->is_of_content = read_unit_id(unit, &id->hash) ||
                      (source.line && hash_content(source.file, &id->hash));
  if (!id->is_of_content) {
    const char *name = ferry_base_name(source.file);
    id->hash = ferry_shim_hash(name, strlen(name));
  }
  ferry_table_set(&unit->arena, &unit->file_ids, source.file, id);
  return *id;
}

/* Assemblers for GPUs take only letters, digits and underscores. */
static const char *as_identifier(Arena *arena, const char *name) {
  static const char digits[] = "0123456789abcdef";
  char *text = ferry_allocate(arena, 3 * strlen(name) + 1), *out = text;
  for (const unsigned char *in = (const unsigned char *)name; *in; ++in) {
    if (*in < 0x80 && (isalnum(*in) || *in == '_')) {
      *out++ = (char)*in;
    } else {
      *out++ = '_';
      *out++ = digits[*in >> 4];
      *out++ = digits[*in & 0xf];
    }
  }
  return text;
}

/* LLVM keeps one copy of each metadata string, so its address can be a key. */
static const void *text_key(const Unit *unit, const char *text) {
  return LLVMMDStringInContext2(unit->context, text, strlen(text));
}

static const char *name_tail(Arena *arena, const char *function, unsigned line,
                             unsigned count) {
  return count ? ferry_format(arena, "%s_l%u_%u", function, line, count)
               : ferry_format(arena, "%s_l%u", function, line);
}

/* A device can differ from its host only if its front end makes it apart, or
 * the optimiser has changed the signature. */
static bool needs_signature(const Unit *unit, const Construct *construct) {
  return unit->reader.habits->varies_kernels ||
         ferry_has_attribute(ferry_as_op(construct->op), BY_VALUE_ATTRIBUTE);
}

KernelName ferry_name_kernel(Unit *unit, Arena *arena, const Plan *plan) {
  const Construct *construct = plan->construct;
  MlirOperation op = ferry_as_op(construct->op);
  uint64_t id = 0;
  bool has_unit_id = read_unit_id(unit, &id);
  /* A module with an id of its own may have been printed on other lines. */
  KernelName name = {.function = as_identifier(arena, construct->function),
                     .line = has_unit_id ? 0 : construct->source.line};
  const char *tail = name_tail(arena, name.function, name.line, 0);
  const void *key = text_key(unit, tail);
  unsigned *count = ferry_table_get(&unit->kernel_counts, key);
  if (!count) {
    count = FERRY_NEW(&unit->arena, unsigned, 1);
    ferry_table_set(&unit->arena, &unit->kernel_counts, key, count);
  }
  name.count = (*count)++;
  if (name.count) {
    tail = name_tail(arena, name.function, name.line, name.count);
    key = text_key(unit, tail);
  }

  const KernelName *of_host = ferry_table_get(&unit->host_names, key);
  FileId file =
      of_host ? (FileId){(uint64_t)of_host->device << 32 | of_host->file, true}
              : file_id(unit, construct->source);
  id = file.hash;
  /* Two modules can have local functions of one name, with no source or with
   * the same one, such as a generator. Their kernels are told apart by what
   * they do. Flang's regions differ between host and device, and its sources
   * suffice. */
  if (!of_host && !has_unit_id &&
      (!file.is_of_content || !unit->reader.habits->varies_kernels) &&
      ferry_has_local_linkage(&unit->reader, ferry_ancestor(op, "llvm.func")))
    id ^= ferry_shim_hash_region(mlirOperationGetRegion(op, 0));
  name.device = (uint32_t)(id >> 32);
  name.file = (uint32_t)id;
  name.is_of_host = of_host && of_host->is_of_host;
  if (name.is_of_host)
    name.signature = of_host->signature;
  else if (needs_signature(unit, construct))
    name.signature = ferry_signature_of(arena, plan);
  /* A device that does not follow the signature then has no such kernel. */
  id ^= ferry_hash_signature(&name.signature);
  name.symbol =
      ferry_format(arena, "__omp_offloading_%" PRIx32 "_%" PRIx32 "_%s",
                   (uint32_t)(id >> 32), (uint32_t)id, tail);
  return name;
}

const char *ferry_public_name(Unit *unit, MlirOperation global) {
  MlirStringRef own = ferry_string_attribute(global, "sym_name");
  const char *name = ferry_copy_text(&unit->arena, own.data, own.length);
  if (!ferry_has_local_linkage(&unit->reader, global))
    return name;
  Source source = ferry_read_source(mlirOperationGetLocation(global));
  return ferry_format(&unit->arena, "%s_%" PRIx64,
                      as_identifier(&unit->arena, name),
                      file_id(unit, source).hash);
}

KernelName *ferry_host_name(Unit *unit, const KernelName *name) {
  const void *key = text_key(
      unit, name_tail(&unit->arena, name->function, name->line, name->count));
  KernelName *known = ferry_table_get(&unit->host_names, key);
  if (!known) {
    known = FERRY_NEW(&unit->arena, KernelName, 1);
    *known = *name;
    ferry_table_set(&unit->arena, &unit->host_names, key, known);
  }
  return known;
}
