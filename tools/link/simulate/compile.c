/* Compiling the rewritten module for the host, and giving the shared object the
 * ELF header of an sm_90 cubin, by which libomptarget chooses its plugin. */
#include "tools/link/simulate/image.h"

#include "llvm-c/Analysis.h"

#include <elf.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOST_TRIPLE "x86_64-pc-linux-gnu"

enum {
  CUBIN_OS_ABI = 0x41,
  CUBIN_ABI_VERSION = 8,
  CUBIN_FLAGS_SM_90 = 0x6005a04,
};

/* Also gives the module the host's triple and layout. That moves no member of a
 * record, except around AMD's 32-bit pointers, which host data never holds. */
LLVMTargetMachineRef ferry_sim_host_machine(Image *image) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMTargetRef target;
  char *message;
  if (LLVMGetTargetFromTriple(HOST_TRIPLE, &target, &message)) {
    ferry_sim_refuse(image, NULL, "%s", message);
    LLVMDisposeMessage(message);
    return NULL;
  }
  /* The time goes into the checks, so a better level would gain little. */
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      target, HOST_TRIPLE, "x86-64", "+cx16", LLVMCodeGenLevelNone,
      LLVMRelocPIC, LLVMCodeModelSmall);
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
  LLVMSetTarget(image->module, HOST_TRIPLE);
  LLVMSetModuleDataLayout(image->module, layout);
  LLVMDisposeTargetData(layout);
  image->layout = LLVMGetModuleDataLayout(image->module);
  return machine;
}

static void emit_object(Image *image, LLVMTargetMachineRef machine,
                        const char *object) {
  char *message = NULL;
  bool is_broken =
      LLVMVerifyModule(image->module, LLVMReturnStatusAction, &message);
  if (!is_broken) {
    LLVMDisposeMessage(message);
    message = NULL;
    is_broken = LLVMTargetMachineEmitToFile(machine, image->module, object,
                                            LLVMObjectFile, &message);
  }
  if (is_broken)
    ferry_sim_refuse(image, NULL, "cannot compile for the simulator: %s",
                     message);
  LLVMDisposeMessage(message);
}

static void link_object(Image *image, const char *llvm_bindir,
                        const char *object, const char *output) {
  const char *clang = ferry_format(&image->arena, "%s/clang", llvm_bindir);
  const char *words[] = {
      clang,  "-shared", "-nostartfiles", "-Wl,-Bsymbolic", object, "-lm", "-o",
      output, NULL};
  pid_t child;
  int status;
  int error =
      posix_spawn(&child, clang, NULL, NULL, (char *const *)words, environ);
  if (error)
    ferry_sim_refuse(image, NULL, "cannot run '%s': %s", clang,
                     strerror(error));
  else if (waitpid(child, &status, 0) != child || status != 0)
    ferry_sim_refuse(image, NULL, "cannot link the kernels for the simulator");
}

static void disguise(Image *image, const char *output) {
  Elf64_Ehdr header;
  FILE *file = fopen(output, "r+b");
  bool is_done = file && fread(&header, sizeof header, 1, file) == 1;
  if (is_done) {
    header.e_ident[EI_OSABI] = CUBIN_OS_ABI;
    header.e_ident[EI_ABIVERSION] = CUBIN_ABI_VERSION;
    header.e_ident[SIM_IDENT_VERSION] = SIM_VERSION;
    header.e_ident[SIM_IDENT_LANES] =
        image->is_amd ? SIM_AMD_LANES : SIM_NVIDIA_LANES;
    header.e_machine = EM_CUDA;
    header.e_flags = CUBIN_FLAGS_SM_90;
    is_done = fseek(file, 0, SEEK_SET) == 0 &&
              fwrite(&header, sizeof header, 1, file) == 1;
  }
  if ((file && fclose(file) != 0) || !is_done)
    ferry_sim_refuse(image, NULL, "cannot write '%s': %s", output,
                     strerror(errno));
}

void ferry_sim_compile(Image *image, LLVMTargetMachineRef machine,
                       const char *llvm_bindir, const char *output) {
  const char *object = ferry_format(&image->arena, "%s.host.o", output);
  emit_object(image, machine, object);
  if (!image->has_failed)
    link_object(image, llvm_bindir, object, output);
  if (!image->has_failed)
    disguise(image, output);
  unlink(object);
  if (image->has_failed)
    unlink(output);
}
