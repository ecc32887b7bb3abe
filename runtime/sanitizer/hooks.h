/* What instrumented code (plugin/sanitize) and the sanitizer's library agree
 * on.
 *
 * Each four bytes of the address space, a *granule*, have one byte of *shadow*.
 * It says which accesses to them change nothing that the sanitizer knows. Code
 * tests it in line, and calls the library only for the other accesses. A shadow
 * of zero lets the host pass, and stops a kernel. */
#ifndef FERRY_RUNTIME_SANITIZER_HOOKS_H
#define FERRY_RUNTIME_SANITIZER_HOOKS_H

#include <stdint.h>

enum { GRANULE = 4, GRANULE_SHIFT = 2, SHADOW_BITS = 45 };

enum {
  HOST_READ_STOPS = 1,
  HOST_WRITE_STOPS = 2,
  DEVICE_READ_PASSES = 4,
  DEVICE_WRITE_PASSES = 8,
};

/* A *site* is a constant string. Its first byte is one of these, perhaps with
 * the flags below. Then comes "file:line:column". */
enum {
  SITE_READS = 1,
  SITE_WRITES,
  SITE_COPIES, /* reads bytes, of which some may be padding */
  SITE_READS_FIELD,
  SITE_MAY_WRITE, /* input, which can stop early */
  SITE_HAS_WRITTEN,
  SITE_COPIED_IN, /* `base` describes the section that the data are a copy of */
  SITE_LEAVES,    /* a local variable goes out of scope */
  SITE_FREES,     /* the next call may free memory */
  SITE_FREES_LOCALS, /* the same, because its routine returns */
  SITE_OFFLOADS,     /* the next call is libomptarget's */
  SITE_STARTS,       /* the main program is instrumented */
  SITE_CALLS,        /* see ferry_sanitizer_call; a kernel gives the callee */
  SITE_ACTION = 0xf,
  SITE_ATOMIC = 0x10,
  SITE_DESCRIBED = 0x20, /* the address is that of a Fortran descriptor */
  SITE_ON_DEVICE = 0x40,
  SITE_POINTER = 0x80, /* the value is an address */
};

/* The eight bytes before each instrumented function. */
#define FERRY_INSTRUMENTED UINT64_C(0x7a696e6153726546)

/* The module flag of a device's module, which Ferry's translation sets. */
#define FERRY_DEVICE_FLAG "ferry-device"

/* What each argument of a call is. */
enum {
  ARGUMENT_ADDRESS = 'a',
  ARGUMENT_DESCRIPTOR = 'd',
  ARGUMENT_PLACEHOLDER = 'p', /* MPI_IN_PLACE or the like */
  ARGUMENT_OTHER = '-',
};

#pragma GCC visibility push(default)

extern uint8_t *ferry_sanitizer_shadow;

/* `base` is the pointer that the address was computed from. Where described
 * data are read, it is null or the descriptor of a mask. */
void ferry_sanitizer_check(const char *address, uint64_t size, const char *base,
                           const char *site);

/* Around the host's call of a function of another file. After the site's place
 * come two more strings: the callee's name, and a letter for each argument. */
void ferry_sanitizer_call(const char *function, char *const *arguments,
                          const char *site);
void ferry_sanitizer_return(const char *site);

/* Around a `nowait` construct, which then runs at once. */
void ferry_sanitizer_defer(void);
void ferry_sanitizer_resume(void);

/* The simulator has these. The first gives the bytes behind an address that the
 * running thread of a kernel may use, or else null. */
char *ferry_sim_bytes_of(const char *pointer);
int ferry_sim_is_device_address(const char *address);

#pragma GCC visibility pop

#endif
