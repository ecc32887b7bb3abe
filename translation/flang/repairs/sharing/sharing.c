#include "translation/flang/repairs/sharing/sharing.h"

const Step ferry_sharing_steps[] = {
    {STAGE_RAW, ON_ANY_MODULE, ferry_separate_reduction_recipes},
    {STAGE_RAW, ON_ANY_MODULE, ferry_keep_local_recipe_calls},
    {STAGE_RAW, ON_TARGET, ferry_merge_section_maps},
    {STAGE_RAW, ON_TARGET, ferry_hoist_loop_reductions},
    /* The first knows a teams loop by the op that the second replaces. */
    {STAGE_RAW, ON_TARGET, ferry_privatize_loop_indices},
    {STAGE_RAW, ON_TARGET, ferry_spread_teams_loops},
    {STAGE_RAW, ON_TARGET, ferry_warn_of_task_copies},
    {STAGE_RAW, ON_TARGET, ferry_unmap_private_originals},
    {STAGE_RAW, ON_TARGET | ON_MODULE, ferry_free_private_components},
    {STAGE_RAW, ON_TARGET, ferry_copy_firstprivate_arrays},
    {STAGE_RAW, ON_MODULE, ferry_keep_recipe_calls},
    {STAGE_RAW, ON_MODULE, ferry_settle_section_lists},
    {STAGE_RAW, ON_MODULE, ferry_chain_simd_reductions},
    {STAGE_RAW, ON_MODULE, ferry_combine_only_sections},
    {STAGE_FINALIZED, ON_TARGET, ferry_trim_private_maps},
    {STAGE_FINALIZED, ON_TARGET, ferry_copy_private_descriptors},
    {STAGE_FINALIZED, ON_MODULE, ferry_guard_optional_copies},
    {STAGE_SETTLED, ON_TARGET, ferry_share_unchanged_copies},
    {0},
};
