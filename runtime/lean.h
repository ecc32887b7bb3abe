/* What translation tells the device link about a kernel, which may then do
 * without the OpenMP runtime: see tools/link/lean.c. */
#ifndef FERRY_RUNTIME_LEAN_H
#define FERRY_RUNTIME_LEAN_H

/* An attribute of the call that forks the one parallel region of an SPMD
 * kernel. No thread needs to wait for another, before the region or after
 * it. */
#define FERRY_SELF_CONTAINED "ferry-self-contained"

#endif
