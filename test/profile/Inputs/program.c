/* A program of clang's that ends, or spreads, in the way its argument names. */
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LENGTH = 100, MOST_STEPS = 200000 };

static int numbers[LENGTH + MOST_STEPS];

static void launch(int first) {
#pragma omp target map(tofrom : numbers[first : LENGTH])
  ++numbers[first];
}

static int copy_by_routines(void) {
  int host = omp_get_initial_device(), failures = 0;
  void *first = omp_target_alloc(40, 0), *second = omp_target_alloc(40, 1);
  failures += omp_target_memcpy(first, numbers, 40, 0, 0, 0, host);
  failures += omp_target_memcpy(second, first, 24, 0, 0, 1, 0);
#pragma omp target data map(to : numbers[0 : LENGTH])
  failures += omp_target_memcpy(numbers, omp_get_mapped_ptr(numbers, 0), 8, 0,
                                16, host, 0);
  omp_target_free(first, 0);
  omp_target_free(second, 1);
  return failures;
}

// NOLINTNEXTLINE(misc-use-internal-linkage): a plugin's host calls it too.
int run(const char *way, int number) {
  if (strcmp(way, "idle") == 0)
    return 0;
  if (strcmp(way, "routines") == 0)
    return copy_by_routines();
  launch(0);
  if (strcmp(way, "wander") == 0)
    for (int i = 0; i < number && i < MOST_STEPS; ++i)
      launch(i);
  if (strcmp(way, "fork") == 0) {
    pid_t child = fork();
    launch(0);
    if (child == 0)
      _exit(0);
    waitpid(child, NULL, 0);
  }
  if (strcmp(way, "raise") == 0)
    raise(number);
  if (strcmp(way, "signal-launcher") == 0) {
    kill(getppid(), number);
    pause();
  }
  printf("%d\n", numbers[0]);
  return strcmp(way, "exit") == 0 ? number : 0;
}

int main(int argc, char **argv) {
  return run(argv[1], argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0);
}
