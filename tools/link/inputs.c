/* Joining the inputs into one module, by a linker's rules: a file is taken
 * whole, and a member of an archive only if it defines something that is still
 * undefined. Machine code, which stock flang and Ferry 0.1 leave in objects for
 * NVIDIA, cannot join. It is set aside for the vendor's linker, and the module
 * must define what it needs. */

#include "plugin/config.h"
#include "tools/link/link.h"

#include "llvm-c/BitReader.h"
#include "llvm-c/Linker.h"
#include "llvm-c/Object.h"

#include <ar.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A file, or a member of an archive. */
typedef struct {
  const char *path;
  const char *bytes;
  size_t size;
  LLVMModuleRef module; /* Null for machine code. Bodies are read when used. */
  Command defined, needed;
  bool is_taken;
} Piece;

typedef FERRY_LIST(Piece) Pieces;

static Piece read_file(const char *path) {
  LLVMMemoryBufferRef buffer = NULL;
  char *problem = NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &problem))
    ferry_fail("cannot read '%s': %s", path, problem);
  return (Piece){.path = path,
                 .bytes = LLVMGetBufferStart(buffer),
                 .size = LLVMGetBufferSize(buffer)};
}

static bool has_magic(const Piece *piece, const char *magic) {
  return piece->size >= strlen(magic) &&
         memcmp(piece->bytes, magic, strlen(magic)) == 0;
}

static LLVMMemoryBufferRef buffer_of(const Piece *piece) {
  return LLVMCreateMemoryBufferWithMemoryRangeCopy(piece->bytes, piece->size,
                                                   piece->path);
}

static void list_machine_symbols(Program *program, Piece *piece) {
  char *problem = NULL;
  LLVMBinaryRef binary =
      LLVMCreateBinary(buffer_of(piece), program->context, &problem);
  if (!binary)
    ferry_fail("cannot read '%s': %s", piece->path, problem);
  LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
  LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
  for (; section && symbol &&
         !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol);
       LLVMMoveToNextSymbol(symbol)) {
    LLVMMoveToContainingSection(section, symbol);
    bool is_needed = LLVMObjectFileIsSectionIteratorAtEnd(binary, section);
    ferry_add_word(is_needed ? &piece->needed : &piece->defined,
                   LLVMGetSymbolName(symbol));
  }
}

/* Returns whether the piece is code. */
static bool open_piece(Program *program, Piece *piece) {
  if (has_magic(piece, ELFMAG)) {
    list_machine_symbols(program, piece);
    return true;
  }
  if (!has_magic(piece, "BC\xC0\xDE"))
    return false;
  if (LLVMGetBitcodeModuleInContext2(program->context, buffer_of(piece),
                                     &piece->module))
    ferry_fail("cannot read '%s'", piece->path);
  Values globals = ferry_globals(program, piece->module);
  for (size_t i = 0; i < globals.count; i++)
    if (!LLVMIsDeclaration(globals.items[i]) &&
        !ferry_is_local(globals.items[i]))
      ferry_add_word(&piece->defined, ferry_name(globals.items[i]));
  return true;
}

static void take_machine_code(Program *program, const Piece *piece) {
  if (!program->objects.count ||
      !ferry_is_one_of(piece->path, program->objects.words))
    ferry_add_word(&program->objects, piece->path);
  for (size_t i = 0; i < piece->defined.count; i++)
    ferry_table_set(&program->arena, &program->defined_by_objects,
                    ferry_symbol(program, piece->defined.words[i]),
                    piece->path);
  LLVMTypeRef any =
      LLVMFunctionType(LLVMVoidTypeInContext(program->context), NULL, 0, false);
  for (size_t i = 0; i < piece->needed.count; i++) {
    const char *name = piece->needed.words[i];
    ferry_add_word(&program->needed_by_objects, name);
    if (*name && !ferry_find(program->module, name))
      LLVMAddFunction(program->module, name, any);
  }
}

static void take(Program *program, Piece *piece) {
  piece->is_taken = true;
  if (!piece->module) {
    take_machine_code(program, piece);
    return;
  }
  ferry_check_flangs_allocations(piece->module);
  if (LLVMLinkModules2(program->module, piece->module))
    exit(EXIT_FAILURE);
}

static bool is_wanted(const Program *program, const Piece *piece) {
  for (size_t i = 0; i < piece->defined.count; i++) {
    LLVMValueRef global = ferry_find(program->module, piece->defined.words[i]);
    if (global && ferry_is_undefined(program, global))
      return true;
  }
  return false;
}

/* LLVM's C API cannot open an archive. */
static void add_members(Program *program, const Piece *archive,
                        Pieces *members) {
  for (size_t at = SARMAG; at + sizeof(struct ar_hdr) <= archive->size;) {
    const struct ar_hdr *header = (const struct ar_hdr *)(archive->bytes + at);
    at += sizeof *header;
    Piece member = {.path = archive->path,
                    .bytes = archive->bytes + at,
                    .size = strtoul(header->ar_size, NULL, 10)};
    if (member.size > archive->size - at)
      ferry_fail("cannot read '%s': the archive is cut short", archive->path);
    if (open_piece(program, &member))
      *FERRY_PUSH(&program->arena, *members) = member;
    at += member.size + member.size % 2;
  }
}

static void add_file(Program *program, const char *path, Pieces *members) {
  Piece file = read_file(path);
  if (has_magic(&file, ARMAG))
    add_members(program, &file, members);
  else if (open_piece(program, &file))
    take(program, &file);
  else
    ferry_fail("cannot link '%s' for %s: it is neither bitcode, an object file "
               "nor an archive of them",
               path, program->request->arch);
}

static const char *find_library(const Request *request, const char *name) {
  const char *file = *name == ':' ? name + 1 : ferry_text("lib%s.a", name);
  Command folders = {0};
  if (request->folders.count)
    ferry_add_words(&folders, request->folders.words);
  ferry_add_word(&folders, ferry_text("%s/%s", request->launcher.llvm_libdir,
                                      request->triple));
  for (size_t i = 0; i < folders.count; i++) {
    const char *path = ferry_text("%s/%s", folders.words[i], file);
    if (access(path, R_OK) == 0)
      return path;
  }
  return NULL;
}

static const char *own_library(const Request *request, const char *name) {
  return ferry_installed_file(
      &request->launcher,
      ferry_text(FERRY_DEVICE_LIBDIR "/%s/%s", request->triple, name));
}

void ferry_link_inputs(Program *program) {
  const Request *request = program->request;
  Pieces members = {0};
  for (size_t i = 0; i < request->files.count; i++)
    add_file(program, request->files.words[i], &members);
  for (size_t i = 0; i < request->libraries.count; i++) {
    const char *name = request->libraries.words[i];
    const char *path = find_library(request, name);
    if (strcmp(name, "ompdevice") == 0)
      continue;
    if (!path)
      ferry_fail("cannot find the library -l%s for %s", name, request->arch);
    add_file(program, path, &members);
  }
  if (request->is_for_shared_library)
    add_file(program, own_library(request, "shared.bc"), &members);
  /* Also under -nogpulib, where it costs nothing unless a kernel needs it. */
  const char *runtime = find_library(request, "ompdevice");
  program->has_llvms_runtime = runtime != NULL;
  add_file(program, runtime ? runtime : own_library(request, "libompdevice.a"),
           &members);

  for (bool took = true; took;) {
    took = false;
    for (size_t i = 0; i < members.count; i++)
      if (!members.items[i].is_taken && is_wanted(program, &members.items[i])) {
        take(program, &members.items[i]);
        took = true;
      }
  }
}

bool ferry_link_library(Program *program, const char *name) {
  Piece library = read_file(own_library(program->request, name));
  if (!open_piece(program, &library) || !library.module)
    ferry_fail("%s is damaged; rebuild or reinstall Ferry", library.path);
  if (!is_wanted(program, &library))
    return false;
  /* With this linkage a definition is taken only if it is needed, and yields to
   * any other. */
  for (size_t i = 0; i < library.defined.count; i++)
    LLVMSetLinkage(ferry_find(library.module, library.defined.words[i]),
                   LLVMLinkOnceAnyLinkage);
  if (LLVMLinkModules2(program->module, library.module))
    exit(EXIT_FAILURE);
  return true;
}
