/* Faults that the processor finds: the host touching a device address, and a
 * kernel dividing by zero or following a wild pointer in unified memory. Any
 * other signal goes to whoever had it before. */
#include "runtime/simulator/machine.h"

#include <signal.h>

static struct sigaction previous[NSIG];

static void pass_on(int number, siginfo_t *info, void *context) {
  const struct sigaction *action = &previous[number];
  if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
    sigaction(number, action, NULL);
    raise(number);
  } else if (action->sa_flags & SA_SIGINFO) {
    action->sa_sigaction(number, info, context);
  } else {
    action->sa_handler(number);
  }
}

/* These signals come from the faulting instruction itself, and the process
 * ends here, so it does no harm that printing is not reentrant. */
static void on_signal(int number, siginfo_t *info, void *context) {
  bool is_fault = info->si_code > 0;
  uint64_t address = (uintptr_t)info->si_addr;
  const Thread *thread = ferry_running;
  if (is_fault && thread && thread->frame) {
    if (number == SIGFPE)
      ferry_stop_thread(thread->frame->site,
                        "integer division by zero, or one that overflows");
    ferry_stop_thread(thread->frame->site,
                      "access to an address at which the host has no such "
                      "memory");
  }
  if (is_fault && number == SIGSEGV && ferry_is_device_address(address))
    ferry_stop_host("the host touched device memory at %p, which is %s",
                    info->si_addr, ferry_describe(address).text);
  pass_on(number, info, context);
}

void ferry_catch_signals(void) {
  struct sigaction action = {.sa_sigaction = on_signal,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGSEGV, &action, &previous[SIGSEGV]);
  sigaction(SIGFPE, &action, &previous[SIGFPE]);
}
