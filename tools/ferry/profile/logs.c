/* Reading the logs of a run, and adding up the records that describe the same
 * construct or variable. A log lay in the memory of a program that may have
 * crashed, or may still run, so each size and offset in it is checked. */
#include "tools/ferry/profile/profile.h"

#include <dirent.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static void *checked(void *memory) {
  if (!memory)
    ferry_fail("out of memory");
  return memory;
}

/* Makes room for one more element, by doubling. */
static void *extend(void *array, size_t count, size_t size) {
  return count & (count - 1)
             ? array
             : checked(reallocarray(array, count ? 2 * count : 1, size));
}

static const Record *record_at(const Log *log, uint64_t offset) {
  static const size_t least[] = {[RECORD_PROCESS] = sizeof(ProcessRecord),
                                 [RECORD_SITE] = sizeof(SiteRecord),
                                 [RECORD_TALLY] = sizeof(TallyRecord),
                                 [RECORD_SPAN] = sizeof(SpanRecord)};
  if (offset % sizeof(uint64_t) || offset >= log->size ||
      log->size - offset < sizeof(Record))
    return NULL;
  const Record *record = (const Record *)(log->bytes + offset);
  bool is_sound = record->kind > RECORD_NONE && record->kind <= RECORD_SPAN &&
                  record->offset == offset &&
                  record->size >= least[record->kind] &&
                  record->size <= log->size - offset;
  return is_sound ? record : NULL;
}

const Record *ferry_next_record(const Log *log, const Record *record) {
  for (uint64_t offset = record ? record->offset + record->size : 0;
       offset < log->size; offset += LOG_PAGE - offset % LOG_PAGE) {
    record = record_at(log, offset);
    if (record)
      return record;
  }
  return NULL;
}

Construct *ferry_construct_at(const Log *log, uint64_t offset) {
  return offset < log->size ? log->constructs[offset / sizeof(uint64_t)] : NULL;
}

const TallyRecord *ferry_tally_at(const Log *log, uint64_t offset) {
  const Record *record = record_at(log, offset);
  return record && record->kind == RECORD_TALLY ? (const TallyRecord *)record
                                                : NULL;
}

static void add_numbers(void *sum, const void *more, size_t size) {
  for (size_t i = 0; i < size / sizeof(uint64_t); ++i)
    ((uint64_t *)sum)[i] += ((const uint64_t *)more)[i];
}

void ferry_add_tally(TallyCounts *sum, const TallyCounts *more) {
  add_numbers(sum, more, sizeof *sum);
}

static int by_place(const void *left, const void *right) {
  const Construct *a = left, *b = right;
  int order = strcmp(a->file, b->file);
  order = order ? order : ORDER(a->line, b->line);
  order = order ? order : ORDER(a->column, b->column);
  order = order ? order : strcmp(a->function, b->function);
  return order ? order : ORDER(a->device, b->device);
}

static Construct *add_site(Profile *profile, void **tree,
                           const SiteRecord *site) {
  Construct *construct = checked(malloc(sizeof *construct));
  *construct = (Construct){.file = site->texts,
                           .function = strchr(site->texts, '\0') + 1,
                           .line = site->line,
                           .column = site->column,
                           .device = site->device};
  Construct *known = *(Construct **)checked(tsearch(construct, tree, by_place));
  if (known == construct) {
    profile->constructs =
        (Construct **)extend((void *)profile->constructs,
                             profile->construct_count, sizeof(Construct *));
    profile->constructs[profile->construct_count++] = construct;
  } else {
    free(construct);
  }
  add_numbers(&known->counts, &site->counts, sizeof site->counts);
  return known;
}

static void add_variable(const Log *log, const TallyRecord *tally) {
  Construct *construct = ferry_construct_at(log, tally->site);
  if (!construct)
    return;
  size_t i = 0;
  while (i < construct->variable_count &&
         strcmp(construct->variables[i].name, tally->name) != 0)
    ++i;
  if (i == construct->variable_count) {
    construct->variables = extend(construct->variables, i, sizeof(Variable));
    construct->variables[construct->variable_count++] =
        (Variable){.name = tally->name};
  }
  Variable *variable = &construct->variables[i];
  ferry_add_tally(&variable->counts, &tally->counts);
  if (!variable->source)
    variable->source = ferry_construct_at(log, tally->source);
}

/* Two zeros follow the bytes, so that a site's two texts end whatever
 * happened. */
static Log load(const char *path) {
  Log log = {0};
  struct stat status;
  FILE *file = fopen(path, "re");
  if (!file)
    return log;
  size_t size = fstat(fileno(file), &status) == 0 ? (size_t)status.st_size : 0;
  log.bytes = checked(calloc(size + 2, 1));
  log.size = fread(log.bytes, 1, size, file);
  fclose(file);
  log.constructs = (Construct **)checked(
      calloc(size / sizeof(uint64_t) + 1, sizeof(Construct *)));
  const Record *first = record_at(&log, 0);
  if (first && first->kind == RECORD_PROCESS)
    log.process = (const ProcessRecord *)first;
  return log;
}

static void add_log(Profile *profile, void **tree, Log log) {
  profile->logs = extend(profile->logs, profile->log_count, sizeof log);
  profile->logs[profile->log_count++] = log;
  profile->is_sanitized |= log.process->is_sanitized != 0;
  profile->is_cut_short |= log.process->is_cut_short != 0;
  for (const Record *r = NULL; (r = ferry_next_record(&log, r));) {
    if (r->kind != RECORD_SITE)
      continue;
    log.constructs[r->offset / sizeof(uint64_t)] =
        add_site(profile, tree, (const SiteRecord *)r);
    profile->has_other_tool |= !log.process->is_tool;
  }
  /* A tally's source may be a later site. */
  for (const Record *r = NULL; (r = ferry_next_record(&log, r));)
    if (r->kind == RECORD_TALLY)
      add_variable(&log, (const TallyRecord *)r);
}

static int by_time(const void *left, const void *right) {
  const Construct *a = *(Construct *const *)left;
  const Construct *b = *(Construct *const *)right;
  int order = ORDER(b->counts.time, a->counts.time);
  return order ? order : by_place(a, b);
}

static uint64_t data_bytes(const Variable *variable) {
  return variable->counts.flows[FLOW_TO_DEVICE].bytes +
         variable->counts.flows[FLOW_FROM_DEVICE].bytes;
}

static int by_bytes(const void *left, const void *right) {
  const Variable *a = left, *b = right;
  int order = ORDER(data_bytes(b), data_bytes(a));
  return order ? order : strcmp(a->name, b->name);
}

static int by_process(const void *left, const void *right) {
  const Log *a = left, *b = right;
  return ORDER(a->process->id, b->process->id);
}

static void sort(void *array, size_t count, size_t size,
                 int (*compare)(const void *, const void *)) {
  if (count)
    qsort(array, count, size, compare);
}

void ferry_read_logs(Profile *profile, const char *folder) {
  void *tree = NULL;
  DIR *entries = opendir(folder);
  profile->is_cut_short = !entries;
  if (!entries)
    return;
  for (const struct dirent *entry; (entry = readdir(entries));) {
    if (entry->d_name[0] == '.')
      continue;
    Log log = load(ferry_text("%s/%s", folder, entry->d_name));
    if (log.process) {
      add_log(profile, &tree, log);
      continue;
    }
    profile->is_cut_short = true;
    free(log.bytes);
    free((void *)log.constructs);
  }
  closedir(entries);

  sort(profile->logs, profile->log_count, sizeof(Log), by_process);
  sort((void *)profile->constructs, profile->construct_count,
       sizeof(Construct *), by_time);
  for (size_t i = 0; i < profile->construct_count; ++i) {
    Construct *construct = profile->constructs[i];
    construct->rank = i;
    sort(construct->variables, construct->variable_count, sizeof(Variable),
         by_bytes);
  }
}
