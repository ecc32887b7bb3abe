/* Flang's record types, read from their text, and maps of their fields. */
#ifndef FERRY_FLANG_REPAIRS_MAPS_RECORDS_H
#define FERRY_FLANG_REPAIRS_MAPS_RECORDS_H

#include "translation/flang/repairs/repairs.h"
#include "translation/support/table.h"

typedef enum {
  FIELD_INLINE,
  FIELD_ALLOCATABLE,
  FIELD_POINTER,
} FieldKind;

typedef struct {
  const char *name;
  const char *type;
  const char *data; /* the type of its target if it has one, else its own */
  FieldKind kind;
  bool is_array;
} RecordField;

typedef struct {
  const char *name;
  MlirType type;
  FERRY_LIST(RecordField) fields;
  Table by_name; /* from a string attribute to a RecordField */
} RecordType;

/* The types that one repair has asked about. */
typedef struct {
  const Site *site;
  Table known;
  bool follows_pointers; /* to the targets of those that a region names */
} Records;

/* The record that a type is, or refers to, or has for its elements; else
 * null. */
const RecordType *ferry_record_in(Records *records, const char *type);
MlirType ferry_reference_to(const Records *records, const RecordType *record);

/* fields.c. Each puts its ops before `place`. A new map is an implicit `tofrom`
 * with no name and no bounds: those of an allocatable are in its descriptor. */
MlirValue ferry_insert_field(Records *records, MlirValue record, size_t index,
                             const RecordField *field, MlirOperation place);
MlirOperation ferry_insert_field_map(MlirValue address,
                                     const RecordField *field,
                                     MlirOperation place);
MlirOperation ferry_insert_data_map(Records *records, MlirValue descriptor,
                                    const RecordField *field,
                                    MlirOperation place);

#endif
