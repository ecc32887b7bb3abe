/* A record is printed as !fir.type<name{field:type,...}>. Within itself it is
 * printed by its name alone, which parses to the same type. */
#include "translation/flang/repairs/maps/records.h"
#include "translation/flang/repairs/map_ops.h"

#include <string.h>

/* The length of the type at the start of a text. */
static size_t type_length(const char *text) {
  size_t depth = 0, i = 0;
  for (; text[i]; ++i) {
    bool is_arrow = text[i] == '>' && i && text[i - 1] == '-';
    bool closes = strchr(">)}", text[i]) && !is_arrow;
    if (!depth && (closes || text[i] == ','))
      break;
    depth += strchr("<({", text[i]) != NULL;
    depth -= closes;
  }
  return i;
}

static void classify(Arena *arena, RecordField *field) {
  const char *text = field->type;
  field->data = field->type;
  if (ferry_skip(&text, "!fir.class<") || ferry_skip(&text, "!fir.box<")) {
    field->kind =
        ferry_skip(&text, "!fir.heap<") ? FIELD_ALLOCATABLE : FIELD_POINTER;
    ferry_skip(&text, "!fir.ptr<");
    field->data = ferry_copy_text(arena, text, type_length(text));
  }
  field->is_array = ferry_skip(&text, "!fir.array<");
}

static void read_fields(Arena *arena, RecordType *record) {
  MlirContext context = mlirTypeGetContext(record->type);
  const char *text = strchr(ferry_type_text(arena, record->type), '{');
  while (text && (*text == '{' || *text == ',')) {
    const char *colon = strchr(++text, ':');
    if (!colon)
      break;
    RecordField *field = FERRY_PUSH(arena, record->fields);
    size_t length = type_length(colon + 1);
    field->name = ferry_copy_text(arena, text, (size_t)(colon - text));
    field->type = ferry_copy_text(arena, colon + 1, length);
    classify(arena, field);
    text = colon + 1 + length;
  }
  for (size_t i = 0; i < record->fields.count; ++i) {
    const RecordField *field = &record->fields.items[i];
    MlirAttribute name =
        mlirStringAttrGet(context, mlirStringRefCreateFromCString(field->name));
    ferry_table_set(arena, &record->by_name, name.ptr, field);
  }
}

const RecordType *ferry_record_in(Records *records, const char *type) {
  Arena *arena = records->site->arena;
  while (ferry_skip(&type, "!fir.ref<") || ferry_skip(&type, "!fir.heap<") ||
         ferry_skip(&type, "!fir.ptr<") || ferry_skip(&type, "!fir.array<"))
    type += strspn(type, "0123456789?x*:");
  if (!ferry_skip(&type, "!fir.type<"))
    return NULL;
  const char *name = ferry_copy_text(arena, type, strcspn(type, ",({<>"));
  MlirType parsed = ferry_type_from_text(
      records->site->op, ferry_format(arena, "!fir.type<%s>", name));
  if (!parsed.ptr)
    return NULL;
  RecordType *record = ferry_table_get(&records->known, parsed.ptr);
  if (record)
    return record;
  record = FERRY_NEW(arena, RecordType, 1);
  *record = (RecordType){.name = name, .type = parsed};
  read_fields(arena, record);
  ferry_table_set(arena, &records->known, parsed.ptr, record);
  return record;
}

MlirType ferry_reference_to(const Records *records, const RecordType *record) {
  return ferry_type_from_text(
      records->site->op, ferry_format(records->site->arena,
                                      "!fir.ref<!fir.type<%s>>", record->name));
}
