/* Translating a module into a file, as mlir-translate -o does.
 *
 * One run of mlir-opt can bring several modules to one file: the parts of a
 * split input, or nested modules on several threads. They follow each other in
 * it, and if any fails there is no file. That takes a record of the process's
 * outputs. */

#include "plugin/translate_to_file.h"

#include "plugin/include/ferry.h"

#include "mlir-c/Diagnostics.h"
#include "mlir-c/Target/LLVMIR.h"
#include "llvm-c/Core.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Output {
  struct Output *next;
  bool started, failed;
  char path[];
} Output;

static pthread_mutex_t outputs_lock = PTHREAD_MUTEX_INITIALIZER;
static Output *outputs;

static Output *find_output(const char *path) {
  for (Output *output = outputs; output; output = output->next)
    if (strcmp(output->path, path) == 0)
      return output;
  size_t size = strlen(path) + 1;
  Output *output = calloc(1, sizeof *output + size);
  if (!output)
    return NULL;
  memcpy(output->path, path, size);
  output->next = outputs;
  outputs = output;
  return output;
}

static bool append(const Output *output, const char *text) {
  FILE *file = fopen(output->path, output->started ? "ae" : "we");
  if (!file)
    return false;
  bool written = fputs(text, file) >= 0;
  return fclose(file) == 0 && written;
}

/* Only a regular file: the path may be /dev/null. */
static void discard(Output *output) {
  struct stat status;
  if (lstat(output->path, &status) == 0 && S_ISREG(status.st_mode))
    remove(output->path);
  output->failed = true;
}

/* Takes a module's text, or NULL if it has none. Returns errno's value or 0. */
static int deliver(const char *path, const char *text) {
  if (strcmp(path, "-") == 0)
    return !text || (fputs(text, stdout) >= 0 && fflush(stdout) == 0) ? 0
                                                                      : errno;
  Output *output = find_output(path);
  if (!output)
    return ENOMEM;
  int problem = text && !output->failed && !append(output, text) ? errno : 0;
  output->started = true;
  if (!text || problem)
    discard(output);
  return problem;
}

void ferry_discard_outputs(void) {
  for (Output *output = outputs; output; output = output->next)
    discard(output);
}

LLVMModuleRef ferry_translate(MlirOperation module, LLVMContextRef context) {
  return mlirTranslateModuleToLLVMIR(module, context);
}

bool ferry_translate_to_file(MlirOperation module, const char *path) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef translated = ferry_translate(module, context);
  char *text = translated ? LLVMPrintModuleToString(translated) : NULL;
  bool ok = translated != NULL;
  LLVMContextDispose(context);

  pthread_mutex_lock(&outputs_lock);
  int problem = deliver(path, text);
  pthread_mutex_unlock(&outputs_lock);
  LLVMDisposeMessage(text);

  if (problem) {
    char message[BUFSIZ];
    snprintf(message, sizeof message, "cannot write '%s': %s", path,
             strerror(problem));
    mlirEmitError(mlirOperationGetLocation(module), message);
  }
  return ok && !problem;
}
