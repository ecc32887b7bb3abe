/* Stopping the program with a message. */
#ifndef FERRY_SIMULATOR_REPORT_H
#define FERRY_SIMULATOR_REPORT_H

#include <stdint.h>

typedef struct Thread Thread;

#define PRINTS(position)                                                       \
  __attribute__((format(printf, position, (position) + 1)))

/* For a fault of the host, or of the simulator's setting. */
PRINTS(1) _Noreturn void ferry_stop_host(const char *format, ...);

/* For a fault of the running thread. */
PRINTS(2)
_Noreturn void ferry_stop_thread(uint32_t site, const char *format, ...);

/* A fault that involves several threads is one error, notes, and an end. */
PRINTS(3)
void ferry_report_error(const Thread *thread, uint32_t site, const char *format,
                        ...);
PRINTS(3)
void ferry_report_note(const Thread *thread, uint32_t site, const char *format,
                       ...);
_Noreturn void ferry_end_report(const Thread *thread);

void ferry_catch_signals(void);

#endif
