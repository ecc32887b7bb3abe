/* What flang's driver has no option for, changed in the job that it starts. */

#ifndef FERRY_PLUGIN_GPU_JOB_H
#define FERRY_PLUGIN_GPU_JOB_H

#include <stdbool.h>

/* Returns whether these are the arguments of `flang -fc1` for a GPU. */
bool ferry_amend_gpu_job(int argc, char **argv);

#endif
