/* The repairs of maps. */
#ifndef FERRY_FLANG_REPAIRS_MAPS_H
#define FERRY_FLANG_REPAIRS_MAPS_H

#include "translation/flang/repairs/targets.h"

Repair ferry_map_characters;
Repair ferry_measure_character_arrays;
Repair ferry_forget_constant_shapes;
Repair ferry_flatten_update;
Repair ferry_mend_subscripts;
Repair ferry_list_record_members;
Repair ferry_hide_member_descriptors;
Repair ferry_spare_holders;
Repair ferry_stop_at_pointers;
Repair ferry_name_components;
Repair ferry_map_nested_allocatables;
Repair ferry_copy_assumed_rank_descriptors;
Repair ferry_note_mappers;
Repair ferry_restore_mappers;
Repair ferry_name_descriptors;
Repair ferry_keep_absent;
Repair ferry_wait_before_repointing;
Repair ferry_mark_required;
Repair ferry_check_sections;
Repair ferry_warn_of_module_scalars;

#endif
