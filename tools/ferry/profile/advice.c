/* Which of the counted waste is worth a word, and what cures it.
 *
 * A copy that is needed can happen to change nothing, as in a halo that no wave
 * has reached yet. So advice is given only where waste is the rule. */
#include "tools/ferry/profile/profile.h"

#include <string.h>

const Advice ferry_advice[WASTES] = {
    [WASTE_NO_REGION] = {"missing-data-region",
                         "The device gives these data up, and is then sent the "
                         "same bytes again",
                         "Put 'target data' around the loop or the constructs, "
                         "and 'target update' where the host needs it."},
    [WASTE_ROUND_TRIP] = {"round-trip",
                          "These data come from the device, and go back "
                          "unchanged although it still has them",
                          "Remove the copy to the device, and the one from it "
                          "too if the host does not read the data."},
    [WASTE_SENT_UNCHANGED] = {"sent-unchanged",
                              "These data are sent again unchanged, although "
                              "the device still has them",
                              "Move the copy out of the loop, or make it only "
                              "when the host has changed the data."},
    [WASTE_RETURNED_UNCHANGED] =
        {"returned-unchanged", "These data always come back as they were sent",
         "If the device only reads them, map them with 'to' and do not copy "
         "them back."},
    [WASTE_ALLOCATION] =
        {"repeated-allocation",
         "These data are allocated on the device and freed, over and over",
         "Map them with 'alloc' around the loop, and move them with 'target "
         "update' or 'always'."},
};

/* Nine tenths of the bytes that had been copied before. */
static bool is_the_rule(const TallyCounts *counts, Waste waste) {
  uint64_t resent = counts->bytes_resent;
  return counts->wastes[waste].bytes >= resent - resent / 10;
}

bool ferry_deserves_advice(const Variable *variable, Waste waste) {
  const TallyCounts *counts = &variable->counts;
  Traffic found = counts->wastes[waste];
  /* That is Ferry's name for a copy that the compiler has made, as of a
   * firstprivate array. No directive can name it. */
  if (!found.count || strcmp(variable->name, "temporary") == 0)
    return false;
  switch (waste) {
  case WASTE_NO_REGION:
  case WASTE_ROUND_TRIP:
  case WASTE_SENT_UNCHANGED:
    /* One repeat may be another variable at the same address, with the same
     * first values. What the device has made is no such accident. */
    return is_the_rule(counts, waste) && (found.count > 1 || variable->source);
  /* A data region cures the others too. */
  case WASTE_RETURNED_UNCHANGED:
    return found.count == counts->flows[FLOW_FROM_DEVICE].count &&
           !ferry_deserves_advice(variable, WASTE_NO_REGION);
  default:
    return found.count > 1 && !ferry_deserves_advice(variable, WASTE_NO_REGION);
  }
}
