/* The calls of libomptarget, and the kernels that are running. */
#include "runtime/sanitizer/sanitizer.h"

#include "translation/plan/flags.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

_Thread_local const char *ferry_offloading_site;
_Thread_local bool ferry_launches;
_Atomic unsigned ferry_running_kernels;
_Atomic uint64_t ferry_launch_count;

static Construct *running;
static _Atomic bool is_tool;

Construct *ferry_kernels(void) { return running; }

void ferry_stack_bounds(const char **begin, const char **end) {
  static _Thread_local void *lowest;
  static _Thread_local size_t size;
  pthread_attr_t attributes;
  if (!size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  *begin = lowest;
  *end = *begin + size;
}

/* This comes before libomptarget starts a device, even if a library's
 * constructor has that happen before the sanitizer's own. The pool of small
 * blocks would hide their ends, and their release. */
void ferry_on_start(ompt_set_callback_t set) {
  setenv("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "0", 1);
  is_tool = true;
  ferry_watch_waits(set);
}

/* A writer is known by the address of its site, so each label keeps one. */
static const char *site_of_label(const char *label) {
  static struct Known {
    char *site;
    struct Known *next;
  } *known;
  Label fields = ferry_read_label(label);
  char *site = fields.line ? ferry_text("%c%.*s:%u:%u", SITE_OFFLOADS,
                                        fields.first_length, fields.first,
                                        fields.line, fields.column)
                           : ferry_text("%c", SITE_OFFLOADS);
  ferry_lock_all();
  struct Known *found = known;
  while (found && strcmp(found->site, site) != 0)
    found = found->next;
  if (found) {
    free(site);
  } else {
    found = ferry_resize(NULL, sizeof *found);
    *found = (struct Known){site, known};
    known = found;
  }
  ferry_unlock_all();
  return found->site;
}

static bool is_mapped_earlier(const Call *call, size_t index) {
  for (size_t i = 0; i < index; ++i)
    if (!(call->items[i].type & (MAP_PRESENT | MAP_LITERAL)) &&
        (size_t)(call->items[index].begin - call->items[i].begin) <
            call->items[i].size)
      return true;
  return false;
}

/* The runtime would abort too, but with no more than an address. */
static void check_presence(const Call *call, const char *place) {
  for (size_t i = 0; i < call->count && !ferry_has_unified_memory; ++i) {
    const Item *item = &call->items[i];
    if (!(item->type & MAP_PRESENT) || (item->type & MAP_ATTACH) ||
        !item->size ||
        FERRY_NEXT(omp_target_is_present)(item->begin, call->device) ||
        is_mapped_earlier(call, i))
      continue;
    char name[LONGEST_NAME];
    ferry_name_item(call, item, name, sizeof name);
    if (!ferry_report(KIND_NOT_PRESENT, place,
                      "'%s' must be present, but is not on the device", name))
      return;
    ferry_note(place,
               "add 'target enter data map(to: %s)' before this construct",
               name);
    ferry_end_report();
  }
}

void ferry_on_call(Call *call) {
  if (!is_tool)
    ferry_give_up("the sanitizer needs libomp's interface for tools, which is "
                  "turned off or taken; unset OMP_TOOL, and use no other tool");
  const char *site = ferry_offloading_site;
  ferry_offloading_site = NULL;
  Construct *construct = call->data = ferry_resize(NULL, sizeof *construct);
  *construct = (Construct){.call = call,
                           .site = site ? site : site_of_label(call->label),
                           .is_instrumented = site != NULL,
                           .frame = (const char *)call};
  ferry_stack_bounds(&construct->stack_begin, &construct->stack_end);
  ferry_trust_library();
  if (!construct->is_instrumented)
    ferry_note_plain_code(true);
  ferry_name_deferred(construct->site);
  if (call->device >= ferry_host_device())
    return;
  ferry_map_globals(call->device, construct->site);
  check_presence(call, ferry_place_of(construct->site));
}

void ferry_on_return(Call *call) { free(call->data); }

void ferry_on_data(const DataEvent *event) {
  ferry_lock_all();
  if (event->kind == DATA_ALLOCATE)
    ferry_on_allocation(event);
  else if (event->kind == DATA_FREE)
    ferry_on_release(event);
  else
    ferry_on_copy(event);
  ferry_unlock_all();
  if (event->is_done && !event->call)
    ferry_offloading_site = NULL;
}

/* On the CPU device a kernel runs on its launcher's stack. What an earlier one
 * was let to use there may be the host's by now. */
static void reclaim_stack(const Construct *kernel) {
  static _Thread_local const char *highest_frame;
  for (const char *address = kernel->frame; address < highest_frame;
       address += GRANULE)
    if (!(*ferry_shadow_of(address) & (HOST_READ_STOPS | HOST_WRITE_STOPS)))
      *ferry_shadow_of(address) = 0;
  highest_frame = kernel->frame;
}

void ferry_on_launch(Call *call, bool is_done) {
  Construct *kernel = call->data;
  ferry_lock_all();
  ferry_launches = !is_done;
  if (is_done) {
    Construct **link = &running;
    while (*link != kernel)
      link = &(*link)->next_running;
    *link = kernel->next_running;
    --ferry_running_kernels;
    ++ferry_launch_count;
    ferry_watch_kernel(NULL);
    ferry_notice_kernel(kernel);
  } else {
    reclaim_stack(kernel);
    ferry_notice_host(call);
    ferry_watch_kernel(running ? NULL : kernel);
    kernel->next_running = running;
    running = kernel;
    ++ferry_running_kernels;
  }
  ferry_unlock_all();
}
