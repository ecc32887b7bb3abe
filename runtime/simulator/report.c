/* Messages have a compiler's form, `file:line: error: ...`, so that editors and
 * CI systems link them to the source. The first fault ends the process. */
#include "runtime/simulator/report.h"

#include "runtime/simulator/machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_CALLERS_SHOWN = 8 };

static void begin_report(void) {
  /* It is never unlocked, so other cores that meet the fault stay silent. */
  static pthread_mutex_t reporting = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&reporting);
  fflush(stdout);
}

/* The exit handlers would wait for the kernel that has just been stopped. */
static _Noreturn void end_process(void) { _exit(1); }

/* The device runtime has no lines, so its faults go to the nearest caller that
 * has one. `frame` is that of the site, and is moved along with it. */
static const SimSite *nearest_line(const SimImage *image, uint32_t site,
                                   const SimFrame **frame) {
  const SimSite *found = &image->sites[site];
  while (!found->line && *frame && (*frame = (*frame)->caller))
    found = &image->sites[(*frame)->site];
  return found;
}

static void print_place(const SimImage *image, const SimSite *site) {
  if (site->line)
    fprintf(stderr, "%s:%u: ", image->names + site->file, site->line);
  else
    fputs("ferry: ", stderr);
}

static void print_error(const Thread *thread, uint32_t site, const char *format,
                        va_list arguments) {
  const Launch *launch = thread->team->launch;
  const SimImage *image = launch->module->image;
  const SimFrame *frame = thread->frame;
  const SimSite *place = nearest_line(image, site, &frame);
  begin_report();
  print_place(image, place);
  fprintf(stderr, "error: kernel %s, team %" PRIu64 ", thread %u: ",
          launch->kernel->name, thread->team->index, thread->index);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  if (!place->line) {
    fprintf(stderr, "ferry: note: in %s; compile with -g to see the line\n",
            image->names + image->sites[site].function);
    return;
  }
  for (int shown = 0; frame && shown < MOST_CALLERS_SHOWN;) {
    frame = frame->caller;
    if (frame && image->sites[frame->site].line) {
      print_place(image, &image->sites[frame->site]);
      fputs("note: called from here\n", stderr);
      shown++;
    }
  }
}

void ferry_report_error(const Thread *thread, uint32_t site, const char *format,
                        ...) {
  va_list arguments;
  va_start(arguments, format);
  print_error(thread, site, format, arguments);
  va_end(arguments);
}

void ferry_report_note(const Thread *thread, uint32_t site, const char *format,
                       ...) {
  const SimImage *image = thread->team->launch->module->image;
  const SimFrame *frame = thread->frame;
  print_place(image, nearest_line(image, site, &frame));
  fprintf(stderr, "note: thread %u ", thread->index);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
}

void ferry_end_report(const Thread *thread) {
  const Launch *launch = thread->team->launch;
  fprintf(stderr,
          "ferry: note: simulated GPU %u ran %" PRIu64 " team%s of %u thread%s "
          "with FERRY_SIMULATOR_SEED=%" PRIu64 "\n",
          launch->module->device->index, launch->team_count,
          launch->team_count == 1 ? "" : "s", launch->thread_count,
          launch->thread_count == 1 ? "" : "s", ferry_settings.seed);
  end_process();
}

void ferry_stop_thread(uint32_t site, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_error(ferry_running, site, format, arguments);
  va_end(arguments);
  ferry_end_report(ferry_running);
}

void ferry_stop_host(const char *format, ...) {
  begin_report();
  fputs("ferry: error: ", stderr);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  end_process();
}

void ferry_sim_stop(uint32_t site, SimStop why) {
  ferry_stop_thread(site, why == SIM_TRAP
                              ? "the kernel stopped itself with a trap"
                              : "reached code that the compiler took to be "
                                "unreachable");
}
