#include "translation/flang/repairs/concurrent/concurrent.h"

const Step ferry_concurrent_steps[] = {
    {STAGE_CONCURRENT, ON_ANY_MODULE, ferry_warn_of_host_loops},
    {STAGE_FINALIZED, ON_TARGET, ferry_guard_concurrent_optionals},
    {STAGE_FINALIZED, ON_TARGET, ferry_map_concurrent_reductions},
    /* The first must see the scalars before the second replaces them. */
    {STAGE_FINALIZED, ON_TARGET, ferry_warn_of_concurrent_scratch},
    {STAGE_FINALIZED, ON_TARGET, ferry_privatize_concurrent_scalars},
    {STAGE_FINALIZED, ON_TARGET, ferry_reset_concurrent_locals},
    {STAGE_SETTLED, ON_TARGET, ferry_arrange_concurrent_loops},
    {0},
};
