/* The kernels of launches.f90 as a C programmer would write them, for clang's
 * own offloading. It takes the same arguments and prints the same figure. */
#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void triad(double *a, const double *b, const double *c, double s,
                  int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i)
    a[i] = b[i] + s * c[i];
}

static void jacobi(double *a, const double *b, long n) {
#pragma omp target teams distribute parallel for
  for (long j = 1; j < n - 1; ++j)
    for (long i = j * n + 1; i < j * n + n - 1; ++i)
      a[i] = 0.25 * (b[i - 1] + b[i + 1] + b[i - n] + b[i + n]);
}

static double dot(const double *b, const double *c, int n) {
  double total = 0;
#pragma omp target teams distribute parallel for simd reduction(+ : total)
  for (int i = 0; i < n; ++i)
    total += b[i] * c[i];
  return total;
}

static void fill(double *array, int n, double value) {
  for (int i = 0; i < n; ++i)
    array[i] = value;
}

static bool all_are(const double *array, long n, double value) {
  for (long i = 0; i < n; ++i)
    if (array[i] != value)
      return false;
  return true;
}

static int number(const char *text) { return (int)strtol(text, NULL, 10); }

int main(int argc, char **argv) {
  if (argc != 5)
    return 2;
  bool is_jacobi = strcmp(argv[1], "jacobi") == 0;
  bool is_dot = strcmp(argv[1], "dot") == 0;
  int n = number(argv[2]), count = number(argv[3]);
  long side = lround(sqrt(n));
  double *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b),
         *c = calloc(n, sizeof *c);
  double total = 0, best = INFINITY;
  fill(b, n, 1);
  fill(c, n, 2);
#pragma omp target data map(to : b[0 : n], c[0 : n]) map(from : a[0 : n])
  {
    for (int batch = 0; batch < number(argv[4]); ++batch) {
      double start = omp_get_wtime();
      for (int k = 0; k < count; ++k) {
        if (is_jacobi)
          jacobi(a, b, side);
        else if (is_dot)
          total = dot(b, c, n);
        else
          triad(a, b, c, 3, n);
      }
      best = fmin(best, (omp_get_wtime() - start) / count);
    }
  }
  bool is_right = is_jacobi ? all_are(a + side + 1, side - 2, 1)
                  : is_dot  ? total == 2.0 * n
                            : all_are(a, n, 7);
  free(a);
  free(b);
  free(c);
  printf("%e\n", best);
  return !is_right;
}
