/* flang's driver compiles each file for NVIDIA to PTX and assembles it alone,
 * so nothing could be linked into a kernel, or inlined, before the back end
 * sees it. The job writes bitcode instead, which the stand-in for ptxas passes
 * on. */

#include "plugin/preload/gpu_job.h"

#include "plugin/protocol/options.h"

#include <stdlib.h>
#include <string.h>

bool ferry_amend_gpu_job(int argc, char **argv) {
  /* The driver starts every job with: flang -fc1 -triple TRIPLE ACTION. */
  enum { MODE = 1, TRIPLE = 3, ACTION = 4 };
  if (argc <= ACTION || strcmp(argv[MODE], "-fc1") != 0)
    return false;
  if (strncmp(argv[TRIPLE], "nvptx64", strlen("nvptx64")) != 0)
    return strncmp(argv[TRIPLE], "amdgcn", strlen("amdgcn")) == 0;
  if (getenv(FERRY_BITCODE_VARIABLE) && strcmp(argv[ACTION], "-S") == 0)
    argv[ACTION] = "-emit-llvm-bc";
  /* With no toolkit the driver asks for a PTX too old for any current GPU, and
   * LLVM aborts. Left to itself, LLVM takes the oldest that will do. */
  for (int i = ACTION; i < argc; i++)
    if (strcmp(argv[i - 1], "-target-feature") == 0 &&
        strcmp(argv[i], "+ptx42") == 0)
      argv[i] = "-ptx42";
  return true;
}
