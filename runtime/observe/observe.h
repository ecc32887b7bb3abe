/* What a running program asks of libomptarget, and what that then does.
 *
 * A library with this code must come before libomptarget when a symbol is
 * looked up. It takes the program's calls, which have places and names, and
 * passes them on. As an OMPT tool it then hears of each allocation, copy and
 * launch, which have only addresses. Its client gets the two together, by
 * defining the ferry_on_ functions. They run on the thread that does the
 * work. */
#ifndef FERRY_RUNTIME_OBSERVE_OBSERVE_H
#define FERRY_RUNTIME_OBSERVE_OBSERVE_H

#include "runtime/libomptarget.h"

#include <omp-tools.h>
#include <omp.h>
#include <stdbool.h>
#include <stddef.h>

/* An entry of a construct, or one that a mapper has added. */
typedef struct {
  const char *base, *begin;
  uint64_t size, type;
  const char *label; /* ";name;file;line;column;;", or null */
  /* For a mapper's entry, the positions from 1 of the entries for its object,
   * and for the variable that the construct names. Otherwise 0. */
  uint32_t owner, outermost;
} Item;

typedef enum { CALL_KERNEL, CALL_BEGIN, CALL_END, CALL_UPDATE } CallKind;

/* One call of libomptarget. A data region makes two, and an update of a section
 * with gaps one for each piece. */
typedef struct Call {
  CallKind kind;
  const char *label; /* ";file;function;line;column;;", or null */
  const void *code;  /* where it returns to */
  int device;
  /* With `nowait`, a real GPU's work goes on after the call has returned. */
  bool is_nowait;
  Item *items;
  size_t count;
  void *data; /* the client's */

  size_t room, indexed, slot_count;
  uint32_t *slots;
  uint32_t object, outermost;
  bool begins_object;
  const Item *item; /* of the copy or allocation that is under way */
  struct Call *outer;
} Call;

/* The fields of a label. They do not end in a null character. */
typedef struct {
  const char *first, *second;
  int first_length, second_length;
  unsigned line, column;
} Label;
Label ferry_read_label(const char *label);

/* Writes the name of one of the call's entries, such as `tiles%h`, with no
 * subscripts or section bounds. It is cut short to fit. */
void ferry_name_item(const Call *call, const Item *item, char *out,
                     size_t room);
/* The entry for the object whose mapper added this one, or null. */
const Item *ferry_owner_of(const Call *call, const Item *item);
/* A name shows no more of them, or each node of a list would have its own. */
enum { MOST_OWNERS = 8 };
/* Where the user's name begins within one of flang's symbols, or any other. */
const char *ferry_plain_name(const char *symbol, const char *end);

typedef enum {
  DATA_ALLOCATE,
  DATA_TO_DEVICE,
  DATA_FROM_DEVICE,
  DATA_BETWEEN_DEVICES,
  DATA_FREE,
} DataKind;

/* Each is told twice: before it happens, and once it has. A real GPU's copy has
 * then only been queued. */
typedef struct {
  DataKind kind;
  bool is_done;
  int device;
  /* Null for an allocation that is not done, and for `host` where the runtime
   * names none. Between devices, `host` is the source. */
  char *host, *on_device;
  /* An allocation's includes padding before the data. A release has none. */
  size_t size;
  /* Null outside a construct, as in omp_target_memcpy. */
  Call *call;
  /* The entry whose bytes these are. Null for the runtime's own buffers, from
   * which it attaches pointers and sends packed private arguments. */
  const Item *item;
  const void *code; /* where the program's call of the runtime returns to */
} DataEvent;

/* Once, before any other. `set` registers further OMPT callbacks. */
void ferry_on_start(ompt_set_callback_t set);
/* A program's or a library's images and variables come and go. */
void ferry_on_binary(const OffloadBinary *binary, bool is_added);
void ferry_on_call(Call *call);
void ferry_on_return(Call *call);
void ferry_on_data(const DataEvent *event);
/* Around the kernel itself. On a real GPU it has only been queued when done. */
void ferry_on_launch(Call *call, bool is_done);

/* This model spares a call of the loader at each use. A library that is opened
 * late has room for only some hundred bytes of it. */
#define FERRY_THREAD_LOCAL                                                     \
  _Thread_local __attribute__((tls_model("initial-exec")))

extern FERRY_THREAD_LOCAL Call *ferry_innermost_call;
static inline Call *ferry_current_call(void) { return ferry_innermost_call; }

/* For the files of this folder. */
void ferry_add_item(Call *call, Item item);
void ferry_add_component(Call *call, Item item);
/* The entry that attaches these data to their pointer, or null. */
const Item *ferry_find_attach(Call *call, const Item *data);
/* The first entry that begins there, and has from `least` to `most` bytes. An
 * attach entry has none: its size is that of its pointer. */
const Item *ferry_find_item(Call *call, const char *begin, uint64_t least,
                            uint64_t most);

/* The number of the host, which is that of the devices. */
int ferry_host_device(void);
/* New images may bring more devices. */
void ferry_forget_host_device(void);
/* A program or a library is about to register its images. */
void ferry_meet_binary(const OffloadBinary *binary);
/* A symbol as the program or the library that holds `address` sees it. */
void *ferry_find_from(const void *address, const char *name);
/* The definition that this library's own one hides. */
void *ferry_find_next(const char *name, void *_Atomic *cache);
#define FERRY_NEXT(function)                                                   \
  __extension__({                                                              \
    static void *_Atomic cache;                                                \
    void *known = cache;                                                       \
    (__typeof__(function) *)(known ? known                                     \
                                   : ferry_find_next(#function, &cache));      \
  })
/* Like realloc, but ends the program if there is no memory. */
void *ferry_resize(void *block, size_t size);

#endif
