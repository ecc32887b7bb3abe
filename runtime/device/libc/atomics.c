/* The atomic operations on objects of any size, which flang calls for complex
 * numbers. They all take one lock, so they are atomic among themselves. */
#include "runtime/device/libc/libc.h"
#include "runtime/device/libc/lock.h"

/* In C these names are the compiler's built-in functions. */
void atomic_load(size_t size, void *object, void *old,
                 int order) __asm__("__atomic_load");
void atomic_store(size_t size, void *object, void *value,
                  int order) __asm__("__atomic_store");
void atomic_exchange(size_t size, void *object, void *value, void *old,
                     int order) __asm__("__atomic_exchange");
bool atomic_compare_exchange(
    size_t size, void *object, void *expected, void *value, int order,
    int failure_order) __asm__("__atomic_compare_exchange");

typedef struct {
  size_t size;
  void *object;
  const void *expected, *value; /* Each may be null. */
  void *old;                    /* Likewise. */
  bool matched;
} Access;

static void perform(void *argument) {
  Access *access = argument;
  access->matched = !access->expected ||
                    memcmp(access->object, access->expected, access->size) == 0;
  if (access->old)
    memcpy(access->old, access->object, access->size);
  if (access->value && access->matched)
    memcpy(access->object, access->value, access->size);
}

static bool atomically(Access access) {
  static uint32_t lock;
  exclusively(&lock, perform, &access);
  return access.matched;
}

void atomic_load(size_t size, void *object, void *old, int order) {
  atomically((Access){.size = size, .object = object, .old = old});
}

void atomic_store(size_t size, void *object, void *value, int order) {
  atomically((Access){.size = size, .object = object, .value = value});
}

void atomic_exchange(size_t size, void *object, void *value, void *old,
                     int order) {
  atomically(
      (Access){.size = size, .object = object, .value = value, .old = old});
}

bool atomic_compare_exchange(size_t size, void *object, void *expected,
                             void *value, int order, int failure_order) {
  return atomically((Access){.size = size,
                             .object = object,
                             .expected = expected,
                             .value = value,
                             .old = expected});
}
