/* Ferry's device runtime also serves the kernels of clang, and the loops of the
 * stock flang, whose bodies are callbacks. */
// RUN: ferry build %{device} -DON_GPU=%{on-gpu} %s -o %t
// RUN: %run %t | grep -x PASS
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef ON_GPU
#define ON_GPU 0
#endif

enum { N = 301, SUM = N * (N - 1) / 2 };

static void expect(const char *what, long got, long wanted) {
  if (got == wanted)
    return;
  printf("%s: %ld instead of %ld\n", what, got, wanted);
  exit(EXIT_FAILURE);
}

static void combined(int teams, int threads) {
  long sum = 0;
  double top = -1;
#pragma omp target teams distribute parallel for num_teams(teams)              \
    thread_limit(threads) reduction(+ : sum) reduction(max : top)
  for (int i = 0; i < N; ++i) {
    sum += i;
    top = i > top ? i : top;
  }
  expect("sum", sum, SUM);
  expect("maximum", (long)top, N - 1);
}

static void generic(int threads) {
  long sums[4] = {0};
  int last = 0;
#pragma omp target map(sums, last)
  {
    long sum = 0, order = 0, entries = 0;
#pragma omp parallel num_threads(threads)
    {
#pragma omp for schedule(dynamic, 7) reduction(+ : sum) lastprivate(last)
      for (int i = 0; i < N; ++i) {
        sum += i;
        /* The lastprivate clause reads this, which the linter does not see. */
        // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores)
        last = i;
      }
#pragma omp for schedule(static) reduction(+ : sum)
      for (uint64_t i = 0; i < N; ++i)
        sum += (long)i;
#pragma omp for ordered
      for (int i = 1; i < 6; ++i)
#pragma omp ordered
        order = 10 * order + i;
#pragma omp critical
      ++entries;
#pragma omp single
#pragma omp task shared(sums)
      sums[3] = omp_get_num_threads();
    }
    sums[0] = sum, sums[1] = order, sums[2] = entries;
  }
  expect("two loops", sums[0], 2L * SUM);
  if (ON_GPU) /* On the CPU device it is lost, also without Ferry. */
    expect("lastprivate", last, N - 1);
  expect("ordered", sums[1], 12345);
  expect("critical", sums[2], sums[3]);
}

#if ON_GPU
#pragma omp begin declare target
void __kmpc_distribute_for_static_loop_4u(void *, void (*)(uint32_t, void *),
                                          void *, uint32_t, uint32_t, uint32_t,
                                          uint32_t, uint8_t);

static void visit(uint32_t i, void *visits) { ++((int *)visits)[i]; }
#pragma omp end declare target

static void with_callback(int threads) {
  int visits[N] = {0};
#pragma omp target teams num_teams(3) thread_limit(threads) map(visits)
#pragma omp parallel
  {
    (void)visits; /* The host must capture it too. */
#if defined(__NVPTX__) || defined(__AMDGCN__)
    __kmpc_distribute_for_static_loop_4u(NULL, visit, visits, N, 0, 0, 0, 0);
#endif
  }
  for (int i = 0; i < N; ++i)
    expect("visits", visits[i], 1);
}
#endif

int main(void) {
  static const int sizes[] = {1, 5, 33, 100};
  for (int i = 0; i < 4; ++i) {
    combined(1 + 2 * i, sizes[i]);
    generic(sizes[i]);
#if ON_GPU
    with_callback(sizes[i]);
#endif
  }
  puts("PASS");
  return 0;
}
