/* The host side of a generated program. It fills the variables of a case, and
 * after each construct prints what host and device hold. It judges only
 * whether the device keeps their alignment. */
#include <omp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
  unsigned char *bytes;
  int64_t size, alignment;
  unsigned char *fixed_values;
  bool *is_fixed;
} Variable;

enum { MOST_VARIABLES = 4096 };
static Variable variables[MOST_VARIABLES];
static int64_t variable_count, epoch;

void all_cases(void);

/* Hides a constant from the compiler. */
int64_t opaque(int64_t number) { return number; }

/* The model has the same formula. */
static unsigned char pattern(int64_t variable, int64_t offset, int64_t when) {
  return (unsigned char)((variable * 89 + offset * 7 + when * 53) % 251);
}

void declare(unsigned char *bytes, int64_t size, int64_t alignment) {
  if (variable_count == MOST_VARIABLES)
    abort();
  variables[variable_count++] =
      (Variable){bytes, size, alignment, calloc((size_t)size, 1),
                 calloc((size_t)size, sizeof(bool))};
  printf("address %jx\n", (uintmax_t)(uintptr_t)bytes);
}

/* These bytes keep their first values. */
void freeze(int64_t variable, int64_t offset, int64_t size) {
  for (int64_t i = offset; i < offset + size; ++i) {
    variables[variable].is_fixed[i] = true;
    variables[variable].fixed_values[i] = pattern(variable, i, 0);
  }
}

void point(int64_t variable, int64_t offset, void *target) {
  freeze(variable, offset, sizeof target);
  memcpy(variables[variable].fixed_values + offset, (void *)&target,
         sizeof target);
}

/* New values everywhere, so that a copy too many shows as well as one too
 * few. */
void refill(void) {
  ++epoch;
  for (int64_t n = 0; n < variable_count; ++n) {
    const Variable *v = &variables[n];
    for (int64_t i = 0; i < v->size; ++i)
      v->bytes[i] = v->is_fixed[i] ? v->fixed_values[i] : pattern(n, i, epoch);
  }
}

static void print_byte(const unsigned char *byte) {
  static const char digits[] = "0123456789abcdef";
  putchar(byte ? digits[*byte >> 4] : '-');
  putchar(byte ? digits[*byte & 15] : '-');
}

void show(const unsigned char *bytes, int64_t size) {
  fputs("bytes ", stdout);
  for (int64_t i = 0; i < size; ++i)
    print_byte(bytes + i);
  putchar('\n');
}

static void show_on_device(const Variable *v, int64_t offset) {
  int device = omp_get_default_device();
  const unsigned char *host = v->bytes + offset;
  const void *mapped = omp_get_mapped_ptr(host, device);
  unsigned char byte = 0;
  if (((uintptr_t)mapped - (uintptr_t)host) % (uintptr_t)v->alignment &&
      mapped) {
    fprintf(stderr, "variable %td is misaligned\n", v - variables);
    abort();
  }
  if (mapped && omp_target_memcpy(&byte, mapped, 1, 0, 0,
                                  omp_get_initial_device(), device))
    abort();
  print_byte(mapped ? &byte : NULL);
}

void checkpoint(void) {
  for (const Variable *v = variables; v < variables + variable_count; ++v) {
    show(v->bytes, v->size);
    fputs("bytes ", stdout);
    for (int64_t i = 0; i < v->size; ++i)
      show_on_device(v, i);
    putchar('\n');
  }
  fflush(stdout);
  refill();
}

/* In a process of its own, so that a case that fails spoils no other. */
void run_case(void (*body)(void)) {
  fflush(stdout);
  pid_t child = fork();
  if (child == 0) {
    dup2(STDOUT_FILENO, STDERR_FILENO);
    alarm(30);
    body();
    fflush(stdout);
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  printf("\nstatus %d\n", status);
}

int main(void) {
  all_cases();
  return 0;
}
