/* The repairs of data-sharing: private variables and reductions. */
#ifndef FERRY_FLANG_REPAIRS_SHARING_H
#define FERRY_FLANG_REPAIRS_SHARING_H

#include "translation/flang/repairs/device_code.h"
#include "translation/flang/repairs/sharing/clauses.h"

Repair ferry_separate_reduction_recipes;
Repair ferry_keep_local_recipe_calls;
Repair ferry_merge_section_maps;
Repair ferry_hoist_loop_reductions;
Repair ferry_spread_teams_loops;
Repair ferry_settle_section_lists;
Repair ferry_chain_simd_reductions;
Repair ferry_combine_only_sections;
Repair ferry_warn_of_task_copies;
Repair ferry_privatize_loop_indices;
Repair ferry_unmap_private_originals;
Repair ferry_free_private_components;
Repair ferry_copy_firstprivate_arrays;
Repair ferry_keep_recipe_calls;
Repair ferry_trim_private_maps;
Repair ferry_copy_private_descriptors;
Repair ferry_guard_optional_copies;
Repair ferry_share_unchanged_copies;

/* Whether a target's region does nothing with one of its arguments but make
 * private copies of it. */
bool ferry_is_only_private(const Site *site, MlirValue variable);
/* Whether the host makes the copy of a target's firstprivate array that has
 * this recipe. */
bool ferry_is_copied_on_host(MlirOperation recipe);
/* Whether a private copy depends on more of its original than the shape. */
bool ferry_private_reads_contents(MlirStringRef type);

#endif
