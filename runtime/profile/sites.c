/* Finding the record in which to count. One hash table leads to both sites and
 * tallies. Its keys are the addresses of labels where they can be, so that a
 * launch reads no text. Two records may then describe the same thing, and the
 * launcher adds them up. */
#include "runtime/profile/profiler.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { BY_SITE_LABEL, BY_CODE, BY_ADDRESS, BY_TEXT } KeyKind;

typedef struct {
  KeyKind kind;
  uint64_t what, within;
} Key;

typedef struct {
  Key key;
  void *record;
} Slot;

static Slot *slots;
static size_t slot_count, used;

static Slot *slot_of(Key key) {
  for (size_t i = ferry_mix(key.what, key.within << 32);; ++i) {
    Slot *slot = &slots[i & (slot_count - 1)];
    if (!slot->record ||
        (slot->key.what == key.what && slot->key.within == key.within &&
         slot->key.kind == key.kind))
      return slot;
  }
}

static void *get(Key key) { return slots ? slot_of(key)->record : NULL; }

static void grow(void) {
  Slot *old = slots;
  size_t old_count = slot_count;
  slot_count = old ? 2 * old_count : 64;
  slots = ferry_resize(NULL, slot_count * sizeof *slots);
  memset(slots, 0, slot_count * sizeof *slots);
  for (size_t i = 0; old && i < old_count; ++i)
    if (old[i].record)
      *slot_of(old[i].key) = old[i];
  free(old);
}

static void *put(Key key, void *record) {
  if (2 * ++used > slot_count)
    grow();
  *slot_of(key) = (Slot){key, record};
  return record;
}

void ferry_forget_sites(void) {
  free(slots);
  slots = NULL;
  slot_count = used = 0;
}

typedef struct {
  char file[LONGEST_TEXT], function[LONGEST_TEXT];
  unsigned line, column;
} Place;

static void read_place(Place *place, Label label) {
  const char *end = label.second + label.second_length;
  const char *function = ferry_plain_name(label.second, end);
  snprintf(place->file, LONGEST_TEXT, "%.*s", label.first_length, label.first);
  snprintf(place->function, LONGEST_TEXT, "%.*s", (int)(end - function),
           function);
  place->line = label.line;
  place->column = label.column;
}

/* The address is one within the call, in the form that addr2line takes. */
static void locate_code(Place *place, const char *code) {
  Dl_info info;
  struct link_map *library = NULL;
  *place = (Place){.file = "unknown"};
  if (!code || !dladdr1(code - 1, &info, (void **)&library, RTLD_DL_LINKMAP))
    return;
  snprintf(place->file, LONGEST_TEXT, "%s+%#zx", basename(info.dli_fname),
           (size_t)((uintptr_t)code - 1 - library->l_addr));
  const char *symbol = info.dli_sname ? info.dli_sname : "";
  snprintf(place->function, LONGEST_TEXT, "%s",
           ferry_plain_name(symbol, symbol + strlen(symbol)));
}

static SiteRecord *add_site(const Place *place, int device) {
  size_t file = strlen(place->file) + 1, function = strlen(place->function) + 1;
  SiteRecord *site = ferry_append(RECORD_SITE, sizeof *site + file + function);
  site->device = device;
  site->line = place->line;
  site->column = place->column;
  memcpy(site->texts, place->file, file);
  memcpy(site->texts + file, place->function, function);
  return site;
}

/* Without -g, clang gives all constructs one label with no line. */
SiteRecord *ferry_site(const char *label, const void *code, int device) {
  Key by_label = {BY_SITE_LABEL, (uintptr_t)label, (uint64_t)device};
  Key by_code = {BY_CODE, (uintptr_t)code, (uint64_t)device};
  ferry_lock();
  SiteRecord *site = get(by_label);
  site = site || !code ? site : get(by_code);
  ferry_unlock();
  if (site)
    return site;

  Place place;
  Label fields = ferry_read_label(label);
  if (fields.line)
    read_place(&place, fields);
  else
    locate_code(&place, code);
  Key key = fields.line ? by_label : by_code;
  ferry_lock();
  site = get(key);
  site = site ? site : put(key, add_site(&place, device));
  ferry_unlock();
  return site;
}

static TallyRecord *tally_by_text(const SiteRecord *site, const char *name) {
  size_t size = strlen(name) + 1;
  Key key = {BY_TEXT, ferry_digest_host(name, size), site->record.offset};
  TallyRecord *tally = get(key);
  if (tally)
    return tally;
  tally = ferry_append(RECORD_TALLY, sizeof *tally + size);
  tally->site = site->record.offset;
  memcpy(tally->name, name, size);
  return put(key, tally);
}

TallyRecord *ferry_tally_named(const SiteRecord *site, const char *name) {
  Key key = {BY_ADDRESS, (uintptr_t)name, site->record.offset};
  TallyRecord *tally = get(key);
  return tally ? tally : put(key, tally_by_text(site, name));
}

/* A mapper's label has another name under each variable. */
static uint64_t mix_labels(const Call *call, const Item *item) {
  uint64_t mixed = (uintptr_t)call->items[item->outermost - 1].label;
  for (int level = 0; item && level <= MOST_OWNERS; ++level) {
    mixed = ferry_mix(ferry_mix(mixed, 0), (uintptr_t)item->label);
    item = ferry_owner_of(call, item);
  }
  return mixed;
}

static TallyRecord *tally_by_item(const SiteRecord *site, const Call *call,
                                  const Item *item) {
  char name[LONGEST_TEXT];
  ferry_name_item(call, item, name, sizeof name);
  return tally_by_text(site, name);
}

TallyRecord *ferry_tally_of(const SiteRecord *site, const Call *call,
                            const Item *item) {
  Key key = {BY_ADDRESS,
             item->owner ? mix_labels(call, item) : (uintptr_t)item->label,
             site->record.offset};
  TallyRecord *tally = get(key);
  return tally ? tally : put(key, tally_by_item(site, call, item));
}
