/* Follows a variable through the ops that name it or its parts, and into the
 * routines of the same file. Any other use may touch all that lies in the part
 * that it is given. */
#include "translation/flang/repairs/maps/reach.h"
#include "translation/flang/repairs/targets.h"

/* Each region has its routines searched anew, so only this much of them. */
enum { USES_IN_ROUTINES = 4096 };

typedef struct {
  MlirValue value;
  Reach *part;
  bool is_in_routine;
} Name;

typedef struct {
  Records *records;
  Arena *arena;
  FERRY_LIST(Name) names;
  Table parameters; /* to the part that each was first given */
  size_t budget;
} Search;

static Reach *new_reach(Arena *arena, const RecordType *record) {
  Reach *reach = FERRY_NEW(arena, Reach, 1);
  reach->record = record;
  reach->is_whole = !record;
  if (record)
    reach->fields = FERRY_NEW(arena, Reach *, record->fields.count);
  return reach;
}

/* What a pointer component points to is no part of its record. */
static Reach *new_field(Records *records, const RecordField *field,
                        bool follows_pointer) {
  bool is_left = field->kind == FIELD_POINTER && !follows_pointer;
  Reach *reach =
      new_reach(records->site->arena,
                is_left ? NULL : ferry_record_in(records, field->data));
  reach->is_followed = field->kind != FIELD_INLINE && !is_left;
  return reach;
}

/* Null if the name is not the record's: it is seen as another type there. */
static Reach *select_component(Search *s, Reach *part, MlirAttribute name) {
  const RecordField *field = ferry_table_get(&part->record->by_name, name.ptr);
  if (!field)
    return NULL;
  Reach **reach = &part->fields[field - part->record->fields.items];
  if (!*reach)
    *reach = new_field(s->records, field, s->records->follows_pointers);
  return *reach;
}

static bool follow_call(Search *s, Name name, OperandUse use) {
  MlirAttribute callee = ferry_attribute(use.op, "callee");
  if (!callee.ptr)
    return false;
  MlirOperation function = ferry_named_op(s->records->site->symbols, callee);
  MlirBlock body = ferry_op_is(function, "func.func")
                       ? ferry_entry_block(function, 0)
                       : (MlirBlock){0};
  intptr_t position = use.operand;
  if (!body.ptr || position >= mlirBlockGetNumArguments(body))
    return false;
  MlirValue parameter = mlirBlockGetArgument(body, position);
  const Reach *earlier = ferry_table_get(&s->parameters, parameter.ptr);
  if (earlier)
    return earlier == name.part;
  ferry_table_set(s->arena, &s->parameters, parameter.ptr, name.part);
  *FERRY_PUSH(s->arena, s->names) = (Name){parameter, name.part, true};
  return true;
}

/* False if the use may touch anything in the part. */
static bool follow(Search *s, Name name, OperandUse use) {
  static const char *const inquiries[] = {"fir.box_dims", "fir.box_elesize",
                                          "fir.is_present", "arith.cmpi", NULL};
  static const char *const renamings[] = {
      "hlfir.declare", "hlfir.designate", "fir.load",    "fir.box_addr",
      "fir.embox",     "fir.rebox",       "fir.convert", NULL};
  MlirOperation op = use.op;
  if (ferry_op_is_among(op, inquiries))
    return true;
  if (name.is_in_routine && !s->budget)
    return false;
  s->budget -= name.is_in_routine;
  if (ferry_op_is(op, "fir.call"))
    return follow_call(s, name, use);
  if (!ferry_op_is_among(op, renamings) || use.operand != 0)
    return false;
  MlirAttribute component = ferry_attribute(op, "component");
  if (component.ptr)
    name.part = select_component(s, name.part, component);
  for (intptr_t i = 0; name.part && i < mlirOperationGetNumResults(op); ++i) {
    name.value = mlirOperationGetResult(op, i);
    *FERRY_PUSH(s->arena, s->names) = name;
  }
  return name.part != NULL;
}

const Reach *ferry_find_reach(Records *records, MlirValue variable,
                              const RecordType *record) {
  Search s = {.records = records,
              .arena = records->site->arena,
              .budget = USES_IN_ROUTINES};
  Reach *reach = new_reach(s.arena, record);
  *FERRY_PUSH(s.arena, s.names) = (Name){variable, reach, false};
  OperandUses before = ferry_uses_before_region(s.arena, variable);
  for (size_t i = 0; i < before.count; ++i)
    reach->is_whole |= !follow(&s, (Name){.part = reach}, before.items[i]);
  while (s.names.count) {
    Name name = s.names.items[--s.names.count];
    for (MlirOpOperand use = mlirValueGetFirstUse(name.value);
         !mlirOpOperandIsNull(use) && !name.part->is_whole;
         use = mlirOpOperandGetNextUse(use))
      if (!follow(&s, name,
                  (OperandUse){mlirOpOperandGetOwner(use),
                               mlirOpOperandGetOperandNumber(use)}))
        name.part->is_whole = true;
  }
  return reach;
}

const Reach *ferry_reach_of_field(Records *records, const Reach *reach,
                                  size_t index) {
  if (!reach->is_whole)
    return reach->fields[index];
  Reach *whole = new_field(records, &reach->record->fields.items[index], false);
  whole->is_whole = true;
  return whole;
}
