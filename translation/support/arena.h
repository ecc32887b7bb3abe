/* Memory that is freed all at once. An arena lives as long as one piece of
 * work, a construct or a module, so no failure path has anything to free. */
#ifndef FERRY_SUPPORT_ARENA_H
#define FERRY_SUPPORT_ARENA_H

#include <stdarg.h>
#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

/* An all-zero Arena is empty and ready for use. */
typedef struct {
  ArenaBlock *blocks;
  char *next;
  size_t left;
  size_t block_size;
} Arena;

/* Zeroed memory, aligned for pointers and 64-bit integers. Never null. */
void *ferry_allocate(Arena *arena, size_t bytes);
void ferry_free_arena(Arena *arena);

#define FERRY_NEW(arena, type, count)                                          \
  ((type *)ferry_allocate((arena), sizeof(type) * (count)))

char *ferry_copy_text(Arena *arena, const char *text, size_t length);
char *ferry_format(Arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
char *ferry_vformat(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* A growing array in an arena. Growth moves the items. */
#define FERRY_LIST(type)                                                       \
  struct {                                                                     \
    type *items; /* NOLINT(bugprone-macro-parentheses) */                      \
    size_t count, capacity;                                                    \
  }

/* Appends a zeroed item to a FERRY_LIST and gives its address. */
#define FERRY_PUSH(arena, list)                                                \
  ((list).items = (__typeof__((list).items))ferry_grow(                        \
       (arena), (void *)(list).items, (list).count, &(list).capacity,          \
       sizeof(__typeof__(*(list).items))),                                     \
   &(list).items[(list).count++])

/* Gives an empty FERRY_LIST room, so that it leaves no outgrown copies
 * behind. */
#define FERRY_RESERVE(arena, list, room)                                       \
  ((list).capacity = (room),                                                   \
   (list).items = (__typeof__((list).items))ferry_allocate(                    \
       (arena), (list).capacity * sizeof(__typeof__(*(list).items))))

void *ferry_grow(Arena *arena, void *items, size_t count, size_t *capacity,
                 size_t item_size);

#endif
