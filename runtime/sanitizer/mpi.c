/* What MPI's routines do with their buffers, from their names and arguments.
 * Fortran passes the integers by reference, and C by value. */
#include "runtime/sanitizer/sanitizer.h"

#include <dlfcn.h>
#include <string.h>
#include <strings.h>

enum { NONE = -1 };

/* The positions of a buffer's arguments. Its datatype follows its count. */
typedef struct {
  int8_t buffer, count, rank;
} Positions;

/* A routine with an `i` before its name does the same, only later. */
static const struct {
  const char *names;
  Positions sent, received;
} routines[] = {
    {"send bsend ssend rsend ", {0, 1, 3}, {NONE, NONE, NONE}},
    {"recv mrecv ", {NONE, NONE, NONE}, {0, 1, NONE}},
    {"sendrecv ", {0, 1, 3}, {5, 6, NONE}},
    {"sendrecv_replace ", {0, 1, 3}, {0, 1, NONE}},
    {"allreduce reduce scan exscan ", {0, 2, NONE}, {1, 2, NONE}},
    {"gather gatherv allgather allgatherv alltoall ",
     {0, 1, NONE},
     {3, NONE, NONE}},
    {"bcast ", {0, 1, 3}, {0, 1, NONE}},
    {"file_write file_write_all ", {1, 2, NONE}, {NONE, NONE, NONE}},
    {"file_write_at file_write_at_all ", {2, 3, NONE}, {NONE, NONE, NONE}},
};

typedef struct {
  const Callee *callee;
  bool is_fortran;
} Routine;

static bool is_among(const char *name, size_t length, const char *words) {
  for (; *words; words += strcspn(words, " ") + 1)
    if (strcspn(words, " ") == length && strncasecmp(name, words, length) == 0)
      return true;
  return false;
}

static int integer(const Routine *routine, int position) {
  const char *argument = routine->callee->arguments[position];
  int value = (int)(intptr_t)argument;
  if (routine->is_fortran)
    memcpy(&value, argument, sizeof value);
  return value;
}

/* The size of a datatype without gaps. It is unknown for any other, and where
 * the library cannot be asked. */
static size_t size_of_type(const Routine *routine, char *type) {
  typedef void Size(void *type, int *size, int *error);
  typedef void Extent(void *type, intptr_t *lower, intptr_t *extent,
                      int *error);
  Size *get_size = (Size *)dlsym(
      RTLD_DEFAULT, routine->is_fortran ? "mpi_type_size_" : "MPI_Type_size");
  Extent *get_extent = (Extent *)dlsym(
      RTLD_DEFAULT,
      routine->is_fortran ? "mpi_type_get_extent_" : "MPI_Type_get_extent");
  if (!get_size || !get_extent)
    return UNKNOWN_SIZE;
  int size = 0, error = 0;
  intptr_t lower = 0, extent = 0;
  get_size(type, &size, &error);
  get_extent(type, &lower, &extent, &error);
  return !lower && extent == size ? (size_t)size : UNKNOWN_SIZE;
}

static Buffer buffer_at(const Routine *routine, Positions at) {
  int arguments = (int)strlen(routine->callee->kinds);
  if (at.buffer == NONE || at.buffer >= arguments ||
      at.count + 1 >= arguments || at.rank >= arguments)
    return (Buffer){NONE, 0};
  if (at.count == NONE)
    return (Buffer){at.buffer, UNKNOWN_SIZE};
  int count = integer(routine, at.count);
  /* MPI_PROC_NULL is negative in every implementation. */
  if (count <= 0 || (at.rank != NONE && integer(routine, at.rank) < 0))
    return (Buffer){at.buffer, 0};
  size_t size = size_of_type(routine, routine->callee->arguments[at.count + 1]);
  return (Buffer){at.buffer,
                  size == UNKNOWN_SIZE ? size : size * (size_t)count};
}

static bool is_root(const Routine *routine) {
  enum { ROOT = 3, COMMUNICATOR };
  typedef void Rank(void *communicator, int *rank, int *error);
  Rank *get_rank = (Rank *)dlsym(
      RTLD_DEFAULT, routine->is_fortran ? "mpi_comm_rank_" : "MPI_Comm_rank");
  int rank = NONE, error = 0;
  if (!get_rank || strlen(routine->callee->kinds) <= COMMUNICATOR)
    return false;
  get_rank(routine->callee->arguments[COMMUNICATOR], &rank, &error);
  return rank == integer(routine, ROOT);
}

bool ferry_read_mpi_call(const Callee *callee, Buffer *sent, Buffer *received) {
  if (strncasecmp(callee->name, "mpi_", strlen("mpi_")) != 0)
    return false;
  const char *name = callee->name + strlen("mpi_");
  name += *name == 'i' || *name == 'I';
  size_t length = strlen(name);
  Routine routine = {callee, length && name[length - 1] == '_'};
  const char *binding = strstr(name, "_f08");
  length = binding ? (size_t)(binding - name) : length - routine.is_fortran;
  for (size_t i = 0; i < sizeof routines / sizeof *routines; ++i) {
    if (!is_among(name, length, routines[i].names))
      continue;
    *received = buffer_at(&routine, routines[i].received);
    if (callee->kinds[0] != ARGUMENT_PLACEHOLDER)
      *sent = buffer_at(&routine, routines[i].sent);
    else if (received->size != UNKNOWN_SIZE)
      *sent = *received;
    if (is_among(name, length, "bcast "))
      (is_root(&routine) ? received : sent)->size = 0;
  }
  return true;
}
