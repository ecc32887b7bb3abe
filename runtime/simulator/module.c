/* Loading an image on a device. The image is a shared object for the host with
 * a cubin's ELF header. Each device loads a copy with the true header, and
 * gives each global variable a block of its own memory. */
#include "runtime/simulator/machine.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory)
    ferry_stop_host("the host has no memory left to load the kernels");
  return memory;
}

static void check_header(const Elf64_Ehdr *header) {
  if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
      !header->e_ident[SIM_IDENT_VERSION])
    ferry_stop_host("the simulator cannot run kernels that were linked for a "
                    "real GPU; link all of them with `ferry --simulate`");
  if (header->e_ident[SIM_IDENT_VERSION] != SIM_VERSION)
    ferry_stop_host("the kernels were linked for another version of the "
                    "simulator; link them again");
  if (header->e_ident[SIM_IDENT_LANES] != ferry_settings.lanes)
    ferry_stop_host("the simulator runs kernels for NVIDIA or for AMD, but "
                    "not both in one program");
}

static void open_library(Module *module, const char *elf) {
  Elf64_Ehdr header;
  memcpy(&header, elf, sizeof header);
  check_header(&header);
  /* The driver is not told the size. The section headers come last. */
  size_t rest = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize -
                sizeof header;
  memset(header.e_ident + EI_OSABI, 0, EI_NIDENT - EI_OSABI);
  header.e_machine = EM_X86_64;
  header.e_flags = 0;

  /* The file stays open, or the next would get its name and be taken for it. */
  module->file = memfd_create("simulated kernels", MFD_CLOEXEC);
  if (module->file < 0 ||
      write(module->file, &header, sizeof header) != sizeof header ||
      write(module->file, elf + sizeof header, rest) != (ssize_t)rest)
    ferry_stop_host("cannot load the kernels: %s", strerror(errno));
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), module->file);
  module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (module->library)
    module->image = dlsym(module->library, SIM_IMAGE_SYMBOL);
  if (!module->image)
    ferry_stop_host("cannot load the kernels: %s", dlerror());
}

static BlockKind kind_of(const SimGlobal *global) {
  return global->is_constant ? BLOCK_CONSTANT : BLOCK_GLOBAL;
}

static void place_globals(const SimImage *image, Arena *arena) {
  for (uint64_t i = 0; i < image->global_count; i++) {
    const SimGlobal *global = &image->globals[i];
    uint64_t address =
        ferry_allocate(arena, global->size, kind_of(global), global->name);
    if (!address)
      ferry_stop_host("the simulated GPU has no room for '%s'", global->name);
    memcpy(ferry_bytes_at(arena, address), global->initial, global->size);
    image->addresses[i] = address;
  }
  for (uint64_t i = 0; i < image->pointer_count; i++) {
    const SimPointer *pointer = &image->pointers[i];
    char *bytes = ferry_bytes_at(arena, image->addresses[pointer->holder]) +
                  pointer->offset;
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    value += image->addresses[pointer->target] -
             (uintptr_t)image->globals[pointer->target].initial;
    memcpy(bytes, &value, sizeof value);
  }
}

static void lay_out_shared(Module *module) {
  enum { ALIGNMENT = 256 };
  const SimImage *image = module->image;
  module->shared_offsets = allocate(image->shared_count, sizeof(uint64_t));
  uint64_t end = MOST_SHARED;
  for (uint64_t i = 1; i < image->shared_count; i++) {
    module->shared_offsets[i] = end;
    end += (image->shared[i].size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  }
}

Module *ferry_load_module(Device *device, const void *elf) {
  Module *module = allocate(1, sizeof *module);
  module->device = device;
  open_library(module, elf);
  const SimImage *image = module->image;
  place_globals(image, &device->arena);
  lay_out_shared(module);
  module->functions = allocate(image->kernel_count, sizeof(Function));
  for (uint64_t i = 0; i < image->kernel_count; i++)
    module->functions[i] = (Function){module, &image->kernels[i]};
  return module;
}

void ferry_unload_module(Module *module) {
  const SimImage *image = module->image;
  for (uint64_t i = 0; i < image->global_count; i++)
    ferry_release(&module->device->arena, image->addresses[i],
                  kind_of(&image->globals[i]));
  dlclose(module->library);
  close(module->file);
  free(module->shared_offsets);
  free(module->functions);
  free(module);
}
