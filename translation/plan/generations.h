/* Whose rules a map follows: LLVM 22's, or those of its successors. They differ
 * in one point of meaning. The rest are quirks of the newer upstream, which
 * change no result. Ferry copies them so that its lists of entries can be
 * compared with upstream's, and fit the runtimes that are made for those. */
#ifndef FERRY_PLAN_GENERATIONS_H
#define FERRY_PLAN_GENERATIONS_H

#include <stdbool.h>

typedef struct {
  /* The meaning: to map a pointee is to map its pointer and to attach that.
   * Otherwise only a separate attach map attaches. */
  bool attaches_pointees;

  /* `present` and the request for a device address go on the entry that
   * allocates a record, since newer runtimes answer for the record there. */
  bool asks_through_record;
  /* A record whose one member is a pointee, as a descriptor is, moves in one
   * entry: no other moves the pointer, so there is no gap to leave. So does
   * one with a mapper and one member, if that moves no wrong byte. */
  bool moves_holders_whole;
  /* A partial record that is mapped for a ref_ptee member gets room for all of
   * the member's descriptor, which a later attach map will fill. */
  bool spans_holders;
  /* An attach entry with ref_ptr or ref_ptee covers the whole descriptor, so
   * that the runtime refreshes the bounds along with the pointer. */
  bool attaches_holders;
  /* A ref_ptee member, and any in a mapper, is based on itself, not on its
   * record: upstream treats it as a variable of its own. */
  bool rebases_members;
  /* An array without elements maps one byte, so that there is something on the
   * device to attach its pointer to. */
  bool pads_empty_arrays;
  /* A launch ends with a spare argument, where newer runtimes put dyn_ptr. */
  bool reserves_argument;
} Generation;

extern const Generation ferry_generations[2];
#define GENERATION_22 (&ferry_generations[0])
#define GENERATION_23 (&ferry_generations[1])

#endif
