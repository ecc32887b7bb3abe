#include <omp.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

#ifndef ON_GPU
#define ON_GPU 0
#endif

typedef struct {
  int *data;
  int64_t length;
} Box;

void with_map(int *x, int *seen);
void without_map(int *x, int *seen);
void deferred(void *gate, int *x, int *wide, Box *box, __int128 *big,
              int *seen);
void allocated(omp_allocator_handle_t allocator, int *x, int *seen,
               uintptr_t *where);

static void show_deferred(void) {
  static atomic_int gate;
  int x = 1, wide[40] = {[39] = 20}, data = 300, seen[4] = {0};
  Box box = {&data, 1};
  __int128 big = 4000;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : gate)
    while (!gate) {
    }
    deferred(&gate, &x, wide, &box, &big, seen);
    x = wide[39] = data = 0;
    big = 0;
    gate = 1;
#pragma omp taskwait
  }
  printf("deferred: saw %d + %d + %d + %d, original %s\n", seen[0], seen[1],
         seen[2], seen[3], x || data || big ? "changed" : "cleared");
}

int main(void) {
  int x = 1, seen = 0;
#pragma omp target data map(to : x)
  {
    x = 2;
    with_map(&x, &seen);
  }
  printf("resident: saw %d, original %d\n", seen, x);
  x = 7;
  without_map(&x, &seen);
  printf("unmapped: saw %d, original %d\n", seen, x);
  show_deferred();

  /* A GPU has one heap, whatever allocator the host has made. */
  omp_alloctrait_t page = {omp_atk_alignment, 4096};
  uintptr_t where = 1;
  x = 5;
  allocated(omp_init_allocator(omp_low_lat_mem_space, 1, &page), &x, &seen,
            &where);
  printf("allocated: saw %d, aligned %d\n", seen, ON_GPU || where % 4096 == 0);
  return 0;
}
