#include "translation/flang/repairs/kernels/kernels.h"

const Step ferry_kernel_steps[] = {
    {STAGE_RAW, ON_TARGET, ferry_declare_outer_variables},
    {STAGE_RAW, ON_TARGET, ferry_call_internal_procedures},
    {STAGE_FINALIZED, ON_ROUTINE, ferry_hide_host_results},
    {STAGE_FINALIZED, ON_ROUTINE, ferry_warn_of_module_variables},
    {STAGE_RAW, ON_MODULE, ferry_mark_named_procedures},
    {STAGE_RAW, ON_MODULE, ferry_list_addresses},
    {STAGE_FINALIZED, ON_MODULE, ferry_adopt_host_addresses},
    {STAGE_SETTLED, ON_TARGET, ferry_mark_described_arrays},
    {STAGE_LOWERED, ON_TARGET, ferry_tag_described_arrays},
    {STAGE_LOWERED, ON_TARGET, ferry_tag_components},
    {0},
};
