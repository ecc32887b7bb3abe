/* Flang's types have no C API, so the repairs know them by their text. */
#ifndef FERRY_FLANG_REPAIRS_TYPES_H
#define FERRY_FLANG_REPAIRS_TYPES_H

#include "translation/ir/ir.h"

/* The text of a value's type, which ends in a null character. */
MlirStringRef ferry_type_of(Arena *arena, MlirValue value);
MlirType ferry_type_from_text(MlirOperation place, const char *text);
/* A box is a descriptor, polymorphic or not. */
bool ferry_is_box(MlirStringRef type);
bool ferry_is_box_address(MlirStringRef type);
/* Whether it is the type of a variable with the `pointer` attribute. */
bool ferry_is_pointer(MlirStringRef type);
/* Whether there is a box anywhere in it, as in a record's components. */
bool ferry_holds_descriptor(MlirStringRef type);
/* Whether it is, or leads to, a record with an allocatable at some depth. */
bool ferry_has_allocatable_components(MlirStringRef type);
/* The text after the shape of an array type; any other type's as it is. */
const char *ferry_after_shape(const char *type);
/* Whether it is an integer, real, complex or logical type. */
bool ferry_is_scalar(Arena *arena, MlirType type);
/* The bits of an integer, a real or a logical. */
unsigned ferry_scalar_width(Arena *arena, MlirType type);
/* Whether a type is the address of an assumed-rank descriptor. */
bool ferry_is_assumed_rank_reference(MlirStringRef type);

#endif
