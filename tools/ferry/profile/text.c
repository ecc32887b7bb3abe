/* The report for people: the totals, a table of constructs with their
 * variables, and the waste. It fits one screen unless all is asked for. The
 * waste has the first claim on the lines, and the table gets the rest. */
#include "tools/ferry/profile/profile.h"
#include "tools/ferry/profile/words.h"

#include <stdlib.h>
#include <string.h>

enum { SCREEN = 40, MOST_VARIABLES = 4, MOST_PLACES = 6, NAMES_WIDTH = 40 };

typedef struct {
  FILE *out;
  const Profile *profile;
  bool is_whole, names_devices;
} Page;

static TallyCounts sum_variables(const Construct *construct, size_t first) {
  TallyCounts sum = {0};
  for (size_t i = first; i < construct->variable_count; ++i)
    ferry_add_tally(&sum, &construct->variables[i].counts);
  return sum;
}

static char *place_of(const Page *page, const Construct *construct) {
  char *place = ferry_printable(ferry_construct_place(construct));
  return page->names_devices
             ? ferry_text("%s (device %d)", place, construct->device)
             : place;
}

static void write_totals(const Page *page) {
  const Profile *profile = page->profile;
  uint64_t launches = 0, time = 0, load_time = 0;
  TallyCounts sum = {0};
  for (size_t i = 0; i < profile->construct_count; ++i) {
    const Construct *construct = profile->constructs[i];
    TallyCounts own = sum_variables(construct, 0);
    ferry_add_tally(&sum, &own);
    launches += construct->counts.launches;
    time += construct->counts.time;
    load_time += construct->counts.load_time;
  }
  fprintf(page->out, "ferry profile: %s, %s to the device and %s from it",
          ferry_spell_noun(launches, "launch", "launches").text,
          ferry_spell_bytes(sum.flows[FLOW_TO_DEVICE].bytes).text,
          ferry_spell_bytes(sum.flows[FLOW_FROM_DEVICE].bytes).text);
  if (profile->log_count > 1)
    fprintf(page->out, ", in %zu processes", profile->log_count);
  fprintf(page->out, "\nThe run took %s, and its constructs %s",
          ferry_spell_time(profile->end - profile->start).text,
          ferry_spell_time(time).text);
  if (load_time)
    fprintf(page->out, ", after %s to load the device's code",
            ferry_spell_time(load_time).text);
  fputs(".\n", page->out);
}

/* The table */

#define TIME_COLUMNS "%8s %8s %7s"
#define COPY_COLUMNS " %7s %8s %7s %8s %8s  "

static void write_copies(const Page *page, const TallyCounts *counts) {
  Word numbers[FLOWS] = {0}, bytes[FLOWS] = {0};
  for (Flow flow = 0; flow < FLOWS; ++flow) {
    if (!counts->flows[flow].count)
      continue;
    numbers[flow] = ferry_spell_count(counts->flows[flow].count);
    bytes[flow] = ferry_spell_bytes(counts->flows[flow].bytes);
  }
  fprintf(page->out, COPY_COLUMNS, numbers[FLOW_TO_DEVICE].text,
          bytes[FLOW_TO_DEVICE].text, numbers[FLOW_FROM_DEVICE].text,
          bytes[FLOW_FROM_DEVICE].text, numbers[FLOW_DESCRIPTORS].text);
}

static void write_variable(const Page *page, const TallyCounts *counts,
                           const char *name) {
  fprintf(page->out, TIME_COLUMNS,
          counts->copy_time ? ferry_spell_time(counts->copy_time).text : "", "",
          "");
  write_copies(page, counts);
  fprintf(page->out, "  %s\n", ferry_printable(name));
}

static bool moves_data(const Variable *variable) {
  return variable->counts.flows[FLOW_TO_DEVICE].count ||
         variable->counts.flows[FLOW_FROM_DEVICE].count;
}

/* On a screen, only those that move data, and one line for any beyond a few. */
static size_t variable_lines(const Page *page, const Construct *construct,
                             bool *ends_in_sum) {
  size_t count = 0;
  while (count < construct->variable_count &&
         (page->is_whole || moves_data(&construct->variables[count])))
    ++count;
  *ends_in_sum = !page->is_whole && count > MOST_VARIABLES;
  return *ends_in_sum ? MOST_VARIABLES : count;
}

static void write_construct(const Page *page, const Construct *construct) {
  const SiteCounts *counts = &construct->counts;
  TallyCounts sum = sum_variables(construct, 0);
  fprintf(page->out, TIME_COLUMNS, ferry_spell_time(counts->time).text,
          counts->launches ? ferry_spell_time(counts->kernel_time).text : "",
          ferry_spell_count(ferry_construct_runs(construct)).text);
  write_copies(page, &sum);
  fprintf(page->out, "%s: %s", place_of(page, construct),
          ferry_construct_kind(construct));
  if (*construct->function)
    fprintf(page->out, " in %s", ferry_printable(construct->function));
  if (counts->calls[ACTION_KERNEL] > counts->launches &&
      !page->profile->has_other_tool)
    fprintf(page->out, ", %s not launched",
            ferry_spell_count(counts->calls[ACTION_KERNEL] - counts->launches)
                .text);
  fputc('\n', page->out);

  bool ends_in_sum = false;
  size_t named = variable_lines(page, construct, &ends_in_sum);
  named -= ends_in_sum;
  for (size_t i = 0; i < named; ++i)
    write_variable(page, &construct->variables[i].counts,
                   construct->variables[i].name);
  if (!ends_in_sum)
    return;
  sum = sum_variables(construct, named);
  write_variable(page, &sum,
                 ferry_text("%zu others", construct->variable_count - named));
}

static void write_table(const Page *page, size_t lines) {
  enum { HEADING_AND_REST = 4 };
  const Profile *profile = page->profile;
  fprintf(page->out, "\n" TIME_COLUMNS " %16s %16s %8s\n", "", "", "",
          "to the device", "from the device", "descr.");
  fprintf(page->out, TIME_COLUMNS COPY_COLUMNS "construct and variables\n",
          "time", "kernel", "runs", "copies", "bytes", "copies", "bytes",
          "copies");
  size_t shown = 0;
  for (size_t used = HEADING_AND_REST; shown < profile->construct_count;
       ++shown) {
    bool ends_in_sum = false;
    used += 1 + variable_lines(page, profile->constructs[shown], &ends_in_sum);
    if (!page->is_whole && shown && used > lines)
      break;
    write_construct(page, profile->constructs[shown]);
  }
  uint64_t time = 0;
  for (size_t i = shown; i < profile->construct_count; ++i)
    time += profile->constructs[i]->counts.time;
  if (shown < profile->construct_count)
    fprintf(page->out, TIME_COLUMNS COPY_COLUMNS "%s; see --all\n",
            ferry_spell_time(time).text, "", "", "", "", "", "", "",
            ferry_spell_noun(profile->construct_count - shown, "more construct",
                             "more constructs")
                .text);
}

/* The waste */

typedef struct {
  const Construct *construct;
  Traffic sum; /* over the variables that deserve the advice */
} Place;

typedef struct {
  Place *items;
  size_t count;
} Places;

static int by_waste(const void *left, const void *right) {
  const Place *a = left, *b = right;
  if (a->sum.bytes != b->sum.bytes)
    return a->sum.bytes > b->sum.bytes ? -1 : 1;
  return a->construct->rank < b->construct->rank ? -1 : 1;
}

/* The constructs with one kind of waste, the most bytes first. */
static Places find_places(const Profile *profile, Waste waste) {
  Places places = {calloc(profile->construct_count, sizeof(Place)), 0};
  if (!places.items)
    ferry_fail("out of memory");
  for (size_t i = 0; i < profile->construct_count; ++i) {
    Place place = {.construct = profile->constructs[i]};
    for (size_t v = 0; v < place.construct->variable_count; ++v) {
      const Variable *variable = &place.construct->variables[v];
      if (!ferry_deserves_advice(variable, waste))
        continue;
      place.sum.count += variable->counts.wastes[waste].count;
      place.sum.bytes += variable->counts.wastes[waste].bytes;
    }
    if (place.sum.count)
      places.items[places.count++] = place;
  }
  qsort(places.items, places.count, sizeof(Place), by_waste);
  return places;
}

static void write_place(const Page *page, Place place, Waste waste) {
  const Construct *construct = place.construct;
  Traffic sum = place.sum;
  const Construct *source = NULL;
  size_t width = 0, unnamed = 0;
  fprintf(page->out, "  %s:", place_of(page, construct));
  for (size_t i = 0; i < construct->variable_count; ++i) {
    const Variable *variable = &construct->variables[i];
    if (!ferry_deserves_advice(variable, waste))
      continue;
    source = source ? source : variable->source;
    if (width > NAMES_WIDTH && !page->is_whole)
      ++unnamed;
    else
      width += (size_t)fprintf(page->out, "%s %s", width ? "," : "",
                               ferry_printable(variable->name));
  }
  if (unnamed)
    fprintf(page->out, " and %zu more", unnamed);
  Word count = waste == WASTE_ALLOCATION
                   ? ferry_spell_noun(sum.count, "allocation", "allocations")
                   : ferry_spell_noun(sum.count, "copy", "copies");
  fprintf(page->out, " (%s, %s", count.text, ferry_spell_bytes(sum.bytes).text);
  if (source && waste <= WASTE_ROUND_TRIP)
    fprintf(page->out, ", on a round trip from %s",
            ferry_printable(ferry_construct_place(source)));
  fputs(")\n", page->out);
}

static void write_kind(const Page *page, Waste waste, Places places,
                       size_t most) {
  const Advice *advice = &ferry_advice[waste];
  size_t shown =
      page->is_whole || places.count <= most + 1 ? places.count : most;
  fprintf(page->out, "\n%s [%s]\n", advice->finding, advice->name);
  for (size_t i = 0; i < shown; ++i)
    write_place(page, places.items[i], waste);
  if (shown < places.count)
    fprintf(page->out, "  and %zu more constructs; see --all\n",
            places.count - shown);
  fprintf(page->out, "  %s\n", advice->cure);
}

static void write_waste(const Page *page) {
  const Profile *profile = page->profile;
  Places places[WASTES];
  size_t kinds = 0;
  for (Waste waste = 0; waste < WASTES; ++waste) {
    places[waste] = find_places(profile, waste);
    kinds += places[waste].count != 0;
  }
  for (Waste waste = 0; waste < WASTES; ++waste) {
    if (kinds && places[waste].count)
      write_kind(page, waste, places[waste], MOST_PLACES / kinds);
    free(places[waste].items);
  }
  if (!kinds && profile->has_searched && !profile->has_other_tool)
    fputs("\nNo waste was found.\n", page->out);
}

static void write_warnings(const Page *page) {
  if (page->profile->has_other_tool)
    fputs("ferry: warning: launches and copies are missing, because the "
          "runtime did not take the profiler as its OMPT tool\n",
          page->out);
  if (page->profile->is_cut_short)
    fputs("ferry: warning: the profile is incomplete, because a log could not "
          "be written; set TMPDIR to a folder with room\n",
          page->out);
}

void ferry_write_text(FILE *out, const Profile *profile, bool is_whole) {
  enum { TOTALS_LINES = 2 };
  Page page = {out, profile, is_whole, false};
  if (!profile->construct_count) {
    write_warnings(&page);
    if (!profile->is_cut_short)
      fprintf(out, "ferry profile: '%s' %s\n",
              ferry_printable(*profile->command),
              profile->log_count
                  ? "has offload code, but this run reached none of it"
                  : "ran no offload code; build with -fopenmp and "
                    "--offload-arch or -fopenmp-targets");
    return;
  }
  for (size_t i = 0; i < profile->construct_count; ++i)
    page.names_devices |=
        profile->constructs[i]->device != profile->constructs[0]->device;

  char *tail = NULL;
  size_t size = 0, lines = SCREEN - TOTALS_LINES;
  Page end = page;
  end.out = open_memstream(&tail, &size);
  if (!end.out)
    ferry_fail("out of memory");
  write_waste(&end);
  write_warnings(&end);
  fclose(end.out);
  for (size_t i = 0; i < size; ++i)
    lines -= lines && tail[i] == '\n';

  write_totals(&page);
  write_table(&page, lines);
  fputs(tail, out);
  free(tail);
}
