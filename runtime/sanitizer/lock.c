/* A lock that is cheap for readers. Each thread has one of several flags, on a
 * cache line of its own, and a writer takes them all. */
#include "runtime/sanitizer/sanitizer.h"

#include <pthread.h>
#include <sched.h>

enum { FLAGS = 64, CACHE_LINE = 64 };

static struct {
  _Alignas(CACHE_LINE) atomic_bool is_taken;
} flags[FLAGS];

static _Atomic unsigned threads;
static _Thread_local atomic_bool *own;
static _Thread_local bool is_within;

/* The writer's. It also keeps a thread from getting its first flag
 * meanwhile. */
static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;

static void take(atomic_bool *flag) {
  while (atomic_exchange_explicit(flag, true, memory_order_acquire))
    sched_yield();
}

static void give_back(atomic_bool *flag) {
  atomic_store_explicit(flag, false, memory_order_release);
}

bool ferry_lock(void) {
  if (is_within)
    return false;
  is_within = true;
  if (!own) {
    pthread_mutex_lock(&writing);
    own = &flags[threads++ % FLAGS].is_taken;
    pthread_mutex_unlock(&writing);
  }
  take(own);
  return true;
}

void ferry_unlock(void) {
  give_back(own);
  is_within = false;
}

void ferry_lock_all(void) {
  is_within = true;
  pthread_mutex_lock(&writing);
  for (unsigned i = 0; i < threads && i < FLAGS; ++i)
    take(&flags[i].is_taken);
}

void ferry_unlock_all(void) {
  for (unsigned i = 0; i < threads && i < FLAGS; ++i)
    give_back(&flags[i].is_taken);
  pthread_mutex_unlock(&writing);
  is_within = false;
}
