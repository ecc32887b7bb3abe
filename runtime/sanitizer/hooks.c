/* Where a program enters the sanitizer: at its start and end, and from the
 * checks in its code. */
#include "runtime/sanitizer/sanitizer.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void access_part(const char *address, size_t size, void *access) {
  ferry_access(access, address, size);
}

static void doubt_part(const char *address, size_t size, void *unused) {
  (void)unused;
  ferry_doubt(address, size);
}

static void notice_part(const char *address, size_t size, void *site) {
  ferry_notice_host_writes(address, size, site);
}

static void check_described(Access access, const char *address) {
  enum { START = 24 }; /* the bytes that every descriptor has */
  if (!address)
    return;
  ferry_access(&(Access){access.side, SITE_READS, access.site, address, 0},
               address, START);
  const char *descriptor = ferry_readable(address, access.side);
  size_t size = 0;
  const char *second = access.base;
  access.base = ferry_described_range(descriptor, &size);
  access.element = ferry_element_size(descriptor);
  if (!size || (access.side == HOST && !ferry_host_records &&
                ferry_passes(access.base, 1, HOST, false)))
    return;
  if (access.action == SITE_COPIED_IN)
    ferry_follow_copy_in(descriptor, second, access.site);
  else if (access.action == SITE_MAY_WRITE)
    ferry_visit_described(descriptor, doubt_part, NULL);
  else if (access.action == SITE_HAS_WRITTEN)
    ferry_visit_described(descriptor, notice_part, (void *)access.site);
  else {
    if (access.action == SITE_READS && ferry_describes_padding(descriptor))
      access.action = SITE_COPIES;
    if (second)
      ferry_visit_masked(descriptor, second, access.side, access_part, &access);
    else
      ferry_visit_described(descriptor, access_part, &access);
  }
}

void ferry_sanitizer_check(const char *address, uint64_t size, const char *base,
                           const char *site) {
  Access access = {*site & SITE_ON_DEVICE ? DEVICE : HOST, *site & SITE_ACTION,
                   site, base, 0};
  if (*site & SITE_DESCRIBED) {
    check_described(access, address);
    return;
  }
  switch (access.action) {
  case SITE_MAY_WRITE:
    ferry_doubt(address, size);
    break;
  case SITE_HAS_WRITTEN:
    ferry_notice_host_writes(address, size, site);
    break;
  case SITE_LEAVES:
    if (ferry_stack_records)
      ferry_end_host_memory(address, size, site);
    break;
  case SITE_FREES:
  case SITE_FREES_LOCALS:
    ferry_freeing_site = size ? site : NULL;
    break;
  case SITE_OFFLOADS:
    ferry_offloading_site = site;
    break;
  case SITE_CALLS:
    if (!ferry_is_instrumented(address) && !ferry_kernel_calls_plain_code)
      ferry_kernel_calls_plain_code = true;
    break;
  case SITE_READS_FIELD:
    access.action = SITE_READS;
    ferry_access(&access, address, size);
    break;
  case SITE_STARTS:
    ferry_sees_main = true;
    break;
  default:
    access.element = access.action == SITE_COPIES ? 0 : size;
    ferry_access(&access, address, size);
  }
}

static void finish(int status, void *unused) {
  (void)unused;
  ferry_warn_of_mappings();
  if (!status && ferry_has_reported()) {
    fflush(NULL);
    _exit(EXIT_FAILURE);
  }
}

static void require_first_place(void) {
  Dl_info own, first;
  dladdr((void *)&ferry_sees_main, &own);
  void *entry = dlsym(RTLD_DEFAULT, "__tgt_register_lib");
  void *next = dlsym(RTLD_NEXT, "__tgt_register_lib");
  /* The simulator's loader passes the calls on, and may come first. */
  if (!next && dladdr(entry, &first) && first.dli_fbase != own.dli_fbase)
    ferry_give_up("a library was built with --sanitize, but the program was "
                  "not linked with it; link it so, or run it with "
                  "LD_PRELOAD=%s",
                  own.dli_fname);
}

__attribute__((constructor)) static void start(void) {
  ferry_read_settings();
  require_first_place();
  size_t size = ((size_t)1 << SHADOW_BITS) + (size_t)sysconf(_SC_PAGESIZE);
  void *shadow = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (shadow == MAP_FAILED)
    ferry_give_up(
        "the sanitizer cannot reserve its address space (%s); it "
        "needs `ulimit -v unlimited` and vm.overcommit_memory below 2",
        strerror(errno));
  madvise(shadow, size, MADV_NOHUGEPAGE);
  madvise(shadow, size, MADV_DONTDUMP);
  ferry_sanitizer_shadow = shadow;
  pthread_atfork(ferry_lock_all, ferry_unlock_all, ferry_unlock_all);
  on_exit(finish, NULL);
}
