/* LLVM's optimiser and code generator, and the vendor's tools after them. */

#include "plugin/config.h"
#include "tools/link/link.h"

#include "llvm-c/Analysis.h"
#include "llvm-c/DebugInfo.h"
#include "llvm-c/ErrorHandling.h"
#include "llvm-c/Support.h"
#include "llvm-c/Transforms/PassBuilder.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void report(LLVMDiagnosticInfoRef diagnostic, void *unused) {
  (void)unused;
  LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(diagnostic);
  if (severity == LLVMDSError)
    ferry_fail("%s", LLVMGetDiagInfoDescription(diagnostic));
  if (severity == LLVMDSWarning)
    fprintf(stderr, "ferry: warning: %s\n",
            LLVMGetDiagInfoDescription(diagnostic));
}

static void report_fatal(const char *reason) {
  ferry_fail("LLVM cannot compile a kernel for this GPU: %s", reason);
}

void ferry_open_back_end(Program *program) {
  const Request *request = program->request;
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();
  LLVMInitializeAllAsmParsers();
  LLVMInstallFatalErrorHandler(report_fatal);
  if (request->llvm_flags.count) {
    Command flags = {0};
    ferry_add_word(&flags, "ferry");
    ferry_add_words(&flags, request->llvm_flags.words);
    LLVMParseCommandLineOptions((int)flags.count, flags.words, NULL);
  }
  LLVMTargetRef target = NULL;
  char *problem = NULL;
  if (LLVMGetTargetFromTriple(request->triple, &target, &problem))
    ferry_fail("cannot link for %s: %s", request->arch, problem);
  program->machine = LLVMCreateTargetMachine(
      target, request->triple, request->arch, request->features,
      (LLVMCodeGenOptLevel)request->level, LLVMRelocPIC, LLVMCodeModelDefault);
  program->context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(program->context, report, NULL);
  program->module =
      LLVMModuleCreateWithNameInContext("device", program->context);
}

static void set_attribute(LLVMValueRef function, const char *key,
                          const char *value) {
  LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key,
                                   strlen(key));
  if (*value)
    LLVMAddTargetDependentFunctionAttr(function, key, value);
}

/* The libraries are freestanding and for no processor in particular, and each
 * input has the version of PTX of the machine that compiled it. LLVM inlines
 * only between functions that agree. */
static void retarget(Program *program) {
  const Request *request = program->request;
  for (LLVMValueRef function = LLVMGetFirstFunction(program->module); function;
       function = LLVMGetNextFunction(function))
    if (!LLVMIsDeclaration(function)) {
      set_attribute(function, "target-cpu", request->arch);
      set_attribute(function, "target-features", request->features);
      set_attribute(function, "no-builtins", "");
    }
}

/* OpenMPOpt rewrites kernels by what it knows of the insides of LLVM's own
 * runtime. It runs on a module that has these flags, which can be renamed but
 * not removed. */
static void turn_off_openmp_opt(Program *program) {
  unsigned count =
      LLVMGetNamedMetadataNumOperands(program->module, "llvm.module.flags");
  LLVMValueRef *flags = FERRY_NEW(&program->arena, LLVMValueRef, count + 1);
  LLVMGetNamedMetadataOperands(program->module, "llvm.module.flags", flags);
  for (unsigned i = 0; i < count; i++) {
    enum { KEY = 1 };
    unsigned length = 0;
    const char *text = LLVMGetMDString(LLVMGetOperand(flags[i], KEY), &length);
    const char *key = ferry_text("%.*s", (int)length, text);
    const char *renamed = ferry_text("ferry-%s", key);
    if (IS_ONE_OF(key, "openmp", "openmp-device"))
      LLVMReplaceMDNodeOperandWith(
          flags[i], KEY,
          LLVMMDStringInContext2(program->context, renamed, strlen(renamed)));
  }
}

static void run_passes(Program *program, const char *passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopUnrolling(options, program->request->level > 1);
  LLVMErrorRef error =
      LLVMRunPasses(program->module, passes, program->machine, options);
  if (error)
    ferry_fail("cannot optimise: %s", LLVMGetErrorMessage(error));
}

void ferry_optimize_module(Program *program) {
  retarget(program);
  char *problem = NULL;
  if (LLVMVerifyModule(program->module, LLVMReturnStatusAction, &problem))
    ferry_fail("the device's code is not valid LLVM IR: %s", problem);
  if (!program->has_llvms_runtime) {
    turn_off_openmp_opt(program);
    run_passes(program, "always-inline");
    ferry_call_workers_directly(program);
    retarget(program); /* for the functions that were added */
  }
  run_passes(program, "globaldce");
  Values shared = ferry_expose_shared(program);
  run_passes(program, ferry_text("default<O%d>", program->request->level));
  ferry_hide_again(shared);
  run_passes(program, "globaldce");
}

void ferry_prepare_for_back_end(Program *program) {
  if (!program->request->level)
    return;
  ferry_share_addresses_of_neighbours(program);
  run_passes(program, "function(early-cse,dce,loop-mssa(licm))");
  ferry_mark_global_memory(program);
}

static int run(const Request *request, const Command *command) {
  if (request->launcher.verbose)
    ferry_print_command(command->words);
  pid_t child = fork();
  if (child == 0) {
    execv(command->words[0], (char *const *)command->words);
    ferry_fail("cannot run '%s': %s", command->words[0], strerror(errno));
  }
  return ferry_await(child, command->words[0]);
}

static void add_all(Command *command, const Command *more) {
  if (more->count)
    ferry_add_words(command, more->words);
}

static void discard(const Request *request, const char *path) {
  if (!request->save_temps)
    remove(path);
}

/* Returns the file's name. */
static const char *generate(Program *program, LLVMCodeGenFileType type,
                            const char *suffix) {
  const char *path = ferry_text("%s.%s", program->request->output, suffix);
  char *problem = NULL;
  LLVMMemoryBufferRef code = NULL;
  if (LLVMTargetMachineEmitToMemoryBuffer(program->machine, program->module,
                                          type, &problem, &code))
    ferry_fail("cannot generate code: %s", problem);
  size_t size = LLVMGetBufferSize(code);
  char *bytes =
      ferry_copy_text(&program->arena, LLVMGetBufferStart(code), size);
  /* ptxas refuses to optimise PTX that is marked for a debugger. Without the
   * mark it still takes the lines. */
  static const char mark[] = ", debug\n";
  char *marked = type == LLVMAssemblyFile ? strstr(bytes, mark) : NULL;
  if (marked && program->request->level > 0)
    memset(marked, ' ', strlen(mark) - 1);
  FILE *file = fopen(path, "we");
  if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
    ferry_fail("cannot write '%s': %s", path, strerror(errno));
  return path;
}

static const char *cuda_tool(const Request *request, const char *name) {
  Command folders = {0};
  if (request->ptxas_path)
    ferry_add_word(&folders, request->ptxas_path);
  if (request->cuda_path)
    ferry_add_word(&folders, ferry_text("%s/bin", request->cuda_path));
  return ferry_cuda_tool(folders, name);
}

static bool has_debug_info(LLVMModuleRef module) {
  return LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu") > 0;
}

/* ptxas makes better code of a whole program, which then needs no nvlink. */
static int write_cubin(Program *program) {
  const Request *request = program->request;
  bool is_whole = !program->objects.count && !request->linker_flags.count;
  const char *cubin =
      is_whole ? request->output : ferry_text("%s.cubin", request->output);
  Command ptxas = {0}, nvlink = {0};
  ferry_add_word(&ptxas, cuda_tool(request, "ptxas"));
  if (!is_whole) {
    ferry_add_word(&nvlink, cuda_tool(request, "nvlink"));
    ferry_add_word(&ptxas, "-c");
  }
  if (has_debug_info(program->module))
    ferry_add_word(&ptxas, "-lineinfo");
  const char *ptx = generate(program, LLVMAssemblyFile, "ptx");
  ferry_add_words(&ptxas, WORDS("-m64", ferry_text("-O%d", request->level),
                                "--gpu-name", request->arch, "--output-file",
                                cubin, ptx));
  add_all(&ptxas, &request->ptxas_flags);
  int status = run(request, &ptxas);
  discard(request, ptx);
  if (is_whole)
    return status;

  /* The wrapper opens archives, and renames files as nvlink demands. */
  const char *folder = dirname(dirname(ferry_text("%s", nvlink.words[0])));
  nvlink.words[0] = ferry_llvm_tool(&request->launcher, "clang-nvlink-wrapper");
  ferry_add_words(&nvlink, WORDS(ferry_text("--cuda-path=%s", folder), "-arch",
                                 request->arch, "-o", request->output, cubin));
  add_all(&nvlink, &program->objects);
  add_all(&nvlink, &request->linker_flags);
  status = status ? status : run(request, &nvlink);
  discard(request, cubin);
  return status;
}

static int write_code_object(Program *program) {
  const Request *request = program->request;
  Command lld = {0};
  ferry_add_word(&lld, ferry_llvm_tool(&request->launcher, "ld.lld"));
  const char *object = generate(program, LLVMObjectFile, "o");
  ferry_add_words(&lld, WORDS("-o", request->output, object));
  add_all(&lld, &program->objects);
  add_all(&lld, &request->linker_flags);
  int status = run(request, &lld);
  discard(request, object);
  return status;
}

int ferry_write_image(Program *program) {
  return program->request->is_nvidia ? write_cubin(program)
                                     : write_code_object(program);
}
