/* What the support library's files share: the few parts of a C library that a
 * kernel has, and the way to the host's output and exit. */
#ifndef FERRY_RUNTIME_LIBC_H
#define FERRY_RUNTIME_LIBC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* heap.c on AMD GPUs. NVIDIA's driver has its own. */
void *malloc(size_t bytes);
void free(void *block);

/* memory.c */
void *memcpy(void *restrict to, const void *restrict from, size_t bytes);
void *memmove(void *to, const void *from, size_t bytes);
void *memset(void *to, int byte, size_t bytes);
int memcmp(const void *left, const void *right, size_t bytes);
size_t strlen(const char *text);
/* Like malloc, but never null: it ends the program if the heap is full. */
void *__ferry_allocate(size_t bytes);

/* assert.c */
int puts(const char *text);
_Noreturn void abort(void);

/* host.c */
typedef struct {
  const char *bytes;
  size_t length;
} Text;

#define LITERAL(text) ((Text){text, sizeof(text) - 1})

typedef enum { STANDARD_OUTPUT, STANDARD_ERROR } Stream;

/* Writes the text in one piece. It has left the process when this returns. */
void __ferry_write(Stream stream, Text text);
/* Writes the pieces to standard error, and ends the whole program. Of several
 * threads that try, one is heard. */
_Noreturn void __ferry_exit(int status, const Text *pieces, int count);
_Noreturn void __ferry_fail(const char *message);

#endif
