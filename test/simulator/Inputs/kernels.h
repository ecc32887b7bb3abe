/* Bare kernels, whose threads all run the region, with no runtime between. */
#ifndef KERNELS_H
#define KERNELS_H

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define KERNEL(groups, threads, ...)                                           \
  PRAGMA(omp target teams ompx_bare num_teams(groups) thread_limit(threads)    \
             __VA_ARGS__)

/* The host's side of a kernel is compiled too, but never runs. */
#if defined(__NVPTX__) || defined(__AMDGPU__)
#include <gpuintrin.h>
#define GPU(...) (__VA_ARGS__)
#else
#define GPU(...) 0
#endif

#define THREAD ((int)GPU(__gpu_thread_id(0)))
#define TEAM ((int)GPU(__gpu_block_id(0)))
#define SYNC_TEAM() (void)GPU(__gpu_sync_threads())

#endif
