/* Two kinds of member mislead the flang pass that completes maps.
 *
 * An array whose lower bounds are not 1 is reached through a temporary
 * descriptor, which the pass would map as if it lay in the record. So the pass
 * is kept from seeing where the address comes from.
 *
 * For a record with allocatables, the pass looks at what a target does with the
 * block argument. A member has none yet, and the pass crashes. So such a member
 * gets its argument early. */
#include "translation/flang/repairs/maps/maps.h"

void ferry_list_record_members(const Site *site) {
  Arena *arena = site->arena;
  Operands maps = ferry_target_maps(site->op);
  Values added = {0};
  for (size_t i = 0; i < maps.count; ++i) {
    Operands members =
        ferry_group(ferry_defining_op(ferry_operand(maps, i)), PART_MEMBERS);
    for (size_t m = 0; m < members.count; ++m) {
      MlirValue member = ferry_operand(members, m);
      MlirStringRef type = ferry_type_of(arena, member);
      bool is_listed = !mlirOpOperandIsNull(
          mlirOpOperandGetNextUse(mlirValueGetFirstUse(member)));
      if (!is_listed && ferry_text_begins(type, "!fir.ref<!fir.type<") &&
          ferry_has_allocatable_components(type))
        *FERRY_PUSH(arena, added) = member;
    }
  }
  ferry_add_target_maps(arena, site->op, added);
}

void ferry_hide_member_descriptors(const Site *site) {
  MapOps maps = ferry_maps_of(site->arena, site->op);
  for (size_t i = 0; i < maps.count; ++i) {
    Operands members = ferry_group(maps.items[i], PART_MEMBERS);
    for (size_t m = 0; m < members.count; ++m) {
      MlirOperation member = ferry_defining_op(ferry_operand(members, m));
      MlirValue address = ferry_map_address(member);
      if (ferry_op_is(ferry_defining_op(address), "fir.box_addr"))
        mlirOperationSetOperand(member, 0,
                                ferry_insert_plain("fir.convert",
                                                   mlirValueGetType(address), 1,
                                                   &address, member));
    }
  }
}
