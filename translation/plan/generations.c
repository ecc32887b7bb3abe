/* See generations.h. */
#include "translation/plan/generations.h"

const Generation ferry_generations[2] = {{.attaches_pointees = true},
                                         {.asks_through_record = true,
                                          .moves_holders_whole = true,
                                          .spans_holders = true,
                                          .attaches_holders = true,
                                          .rebases_members = true,
                                          .pads_empty_arrays = true,
                                          .reserves_argument = true}};
