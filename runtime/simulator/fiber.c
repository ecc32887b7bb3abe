/* Fibers for x86-64. A suspended fiber is a stack pointer, above which lie the
 * registers that a call preserves and the address to go on at. The C library's
 * swapcontext would make a system call for every switch. */
#include "runtime/simulator/machine.h"

#include <string.h>

enum { PRESERVED_REGISTERS = 6 };

#define PUSH_PRESERVED                                                         \
  "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"

void *ferry_create_fiber(char *top, void (*body)(void)) {
  /* The last word stands for the return address of `body`. */
  uintptr_t words[PRESERVED_REGISTERS + 2] = {[PRESERVED_REGISTERS] =
                                                  (uintptr_t)body};
  return memcpy(top - sizeof words, words, sizeof words);
}

// NOLINTBEGIN(misc-unused-parameters)

__attribute__((naked)) void ferry_switch_fiber(void **from, void *to) {
  __asm__(PUSH_PRESERVED
          "mov %rsp, (%rdi); mov %rsi, %rsp;"
          "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
}

/* The seventh word aligns the stack for the call. */
__attribute__((naked)) void ferry_save_registers_and_look(uint32_t site) {
  __asm__(PUSH_PRESERVED "push $0; mov %rsp, %rsi;"
                         "call ferry_look_at_loop; add $56, %rsp; ret");
}

// NOLINTEND(misc-unused-parameters)
