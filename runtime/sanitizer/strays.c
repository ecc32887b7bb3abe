/* Accesses to memory that is not their side's. On the CPU device those work,
 * so the sanitizer has to tell whose memory it is. It stops a kernel only for
 * what is certainly wrong, and lets it pass there from then on otherwise. */
#include "runtime/sanitizer/sanitizer.h"

#include <link.h>
#include <string.h>

/* How much around an address is let pass with it, and how much of each record
 * is searched for a pointer. */
enum { NEIGHBOURHOOD = 64, SEARCHED_BYTES = 1 << 20, SIMULATORS_GAP = 256 };

typedef struct {
  const char *address, *base;
  size_t byte; /* of the pointer that was found */
} Stray;

static const char *verb_of(const Access *access) {
  return access->action == SITE_WRITES ? "writes" : "reads";
}

static bool is_based_on(Record *record, void *data) {
  const Stray *stray = data;
  return stray->base == record->base ||
         (size_t)(stray->base - record->device) < record->size;
}

static bool is_beside(Record *record, void *data) {
  const Stray *stray = data;
  size_t gap = ferry_sim_bytes_of ? SIMULATORS_GAP / 2 : record->gap;
  return stray->address >= record->block - gap &&
         stray->address < record->device + record->size + gap;
}

static bool leads_to(const char *bytes, size_t room, const Stray *stray) {
  const char *pointer = NULL;
  memcpy((void *)&pointer, bytes, sizeof pointer);
  size_t size = 0;
  if (ferry_is_descriptor(bytes, room))
    pointer = ferry_described_range(bytes, &size);
  return pointer == stray->base || (size_t)(stray->address - pointer) < size;
}

/* Whether a record has the pointer, as the host gave it. */
static bool holds_pointer(Record *record, void *data) {
  Stray *stray = data;
  size_t end = record->size < SEARCHED_BYTES ? record->size : SEARCHED_BYTES;
  for (size_t i = -(uintptr_t)record->device % sizeof(void *);
       record->host && i + sizeof(void *) <= end; i += sizeof(void *)) {
    CellState state = ferry_state(record, i / GRANULE);
    if (state != CELL_DEVICE && state != CELL_IGNORED &&
        leads_to(record->bytes + i, record->size - i, stray)) {
      stray->byte = i;
      return true;
    }
  }
  return false;
}

static void report_outside(const Access *access, const Record *record,
                           const char *address) {
  if (!ferry_report(
          KIND_OUT_OF_SECTION, ferry_place_of(access->site),
          "a kernel %s outside the part of '%s' that is on the device",
          verb_of(access), record->name))
    return;
  bool is_before = address < record->device;
  size_t bytes = is_before ? (size_t)(record->device - address)
                           : (size_t)(address - record->device) - record->size;
  size_t unit = access->element ? access->element : 1;
  size_t count = bytes / unit + !is_before;
  ferry_note(record->place,
             "%zu bytes of '%s' were %s here; this is %zu %s%s %s them",
             record->size, record->name, record->host ? "mapped" : "allocated",
             count, access->element ? "element" : "byte", count == 1 ? "" : "s",
             is_before ? "before" : "past");
  ferry_note(record->place,
             "map a wider section, or narrow the kernel's indices");
  ferry_end_report();
}

static void report_pointer(const Access *access, const Record *holder,
                           size_t byte, const Record *target) {
  const char *place = ferry_place_of(access->site), *verb = verb_of(access);
  if (!(holder ? ferry_report(KIND_HOST_POINTER, place,
                              "a kernel %s host memory through a pointer in "
                              "'%s' that is not attached",
                              verb, holder->name)
        : target
            ? ferry_report(KIND_HOST_POINTER, place,
                           "a kernel %s '%s' through the host's address", verb,
                           target->name)
            : ferry_report(KIND_HOST_POINTER, place,
                           "a kernel %s host memory that is not mapped", verb)))
    return;
  if (holder)
    ferry_note_mapping(holder, byte, 0);
  if (target)
    ferry_note(target->place, "its target '%s' was mapped here", target->name);
  const Construct *kernel = ferry_kernels();
  ferry_note(kernel ? ferry_place_of(kernel->site) : NULL,
             holder ? "map the pointer's target through it, as in 'map(r%%p)', "
                      "on this construct or in a 'target enter data' after the "
                      "record's"
                    : "map the data on this construct, or pass it the device's "
                      "address");
  ferry_end_report();
}

typedef enum { UNKNOWN_OWNER, THE_HOSTS, ANYONES } Owner;

typedef struct {
  uintptr_t address;
  Owner owner;
} Segments;

/* libomptarget loads a device's image from a temporary file, or from memory. */
static int find_segment(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  Segments *search = data;
  for (size_t i = 0; i < object->dlpi_phnum; ++i) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (search->address - object->dlpi_addr - segment->p_vaddr >=
        segment->p_memsz)
      continue;
    if (segment->p_type == PT_LOAD && !search->owner)
      search->owner = !*object->dlpi_name && (segment->p_flags & PF_W)
                          ? THE_HOSTS
                          : ANYONES;
    if (segment->p_type == PT_GNU_RELRO)
      search->owner = ANYONES;
  }
  return search->owner != UNKNOWN_OWNER;
}

static Owner owner_on_stack(const char *address) {
  bool is_launchers = false;
  for (const Construct *kernel = ferry_kernels(); kernel;
       kernel = kernel->next_running) {
    if (address >= kernel->stack_begin && address < kernel->frame)
      return ANYONES;
    is_launchers |= address >= kernel->frame && address < kernel->stack_end;
  }
  const char *begin, *end;
  ferry_stack_bounds(&begin, &end);
  if (is_launchers)
    return THE_HOSTS;
  return address >= begin && address < end ? ANYONES : UNKNOWN_OWNER;
}

static Owner owner_of(const char *address) {
  if (ferry_sim_bytes_of) {
    if (ferry_sim_bytes_of(address))
      return ANYONES;
    return ferry_sim_is_device_address(address) ? UNKNOWN_OWNER : THE_HOSTS;
  }
  Segments search = {(uintptr_t)address, owner_on_stack(address)};
  if (!search.owner)
    dl_iterate_phdr(find_segment, &search);
  return search.owner;
}

static bool is_passed(const char *pointer) {
  for (const Construct *kernel = ferry_kernels(); kernel;
       kernel = kernel->next_running)
    for (size_t i = 0; i < kernel->call->count; ++i)
      if (kernel->call->items[i].base == pointer && pointer &&
          (!kernel->call->items[i].size ||
           kernel->call->items[i].begin != pointer))
        return true;
  return false;
}

void ferry_check_stray(const Access *access, const char *address, size_t size) {
  Stray stray = {address, access->base, 0};
  Owner owner = owner_of(address);
  const Record *target = ferry_record_on_host(address);
  if (owner == ANYONES && !target) {
    const Record *source = ferry_record_on_device(stray.base);
    if (source && source->is_global)
      report_outside(access, source, address);
    else if (!ferry_sim_bytes_of)
      ferry_let_kernels_pass(address, size);
    return;
  }
  const Record *record = ferry_find_record(is_based_on, &stray);
  if (!record)
    record = ferry_find_record(is_beside, &stray);
  if (record) {
    report_outside(access, record, address);
    return;
  }
  if (!ferry_has_unified_memory) {
    record = ferry_find_record(holds_pointer, &stray);
    if (record || target || owner == THE_HOSTS || is_passed(stray.base)) {
      report_pointer(access, record, stray.byte,
                     target && target->device ? target : NULL);
      return;
    }
  }
  if (!ferry_sim_bytes_of && !target)
    ferry_let_kernels_pass(address, size + NEIGHBOURHOOD);
}

void ferry_check_device_address(const Access *access, const char *address) {
  const Record *record = ferry_record_on_device(address);
  if (!record) {
    /* A record that has gone may have left the shadow of its edge behind. */
    const char *granule = address - (uintptr_t)address % GRANULE;
    Cursor cursor = ferry_records_in(granule, GRANULE);
    if (!ferry_next_record(&cursor) && !ferry_record_on_device(granule))
      *ferry_shadow_of(address) = 0;
    return;
  }
  if (!ferry_report(KIND_DEVICE_POINTER, ferry_place_of(access->site),
                    "the host %s '%s' through the device's address",
                    verb_of(access), record->name))
    return;
  ferry_note_mapping(record, (size_t)(address - record->device),
                     access->element);
  ferry_note(ferry_place_of(access->site),
             "do this in a target region, or outside the region that has "
             "'use_device_addr' or 'use_device_ptr'");
  ferry_end_report();
}
