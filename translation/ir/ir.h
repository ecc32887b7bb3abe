/* Short forms of the questions that every phase asks MLIR's C API, and the
 * diagnostics that every phase reports. */
#ifndef FERRY_IR_IR_H
#define FERRY_IR_IR_H

#include "translation/support/arena.h"

#include "mlir-c/BuiltinAttributes.h"
#include "mlir-c/IR.h"

/* Each reports at `loc`. ferry_error returns false, for callers to pass on. */
bool ferry_error(MlirLocation loc, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void ferry_warning(MlirLocation loc, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void ferry_remark(MlirLocation loc, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool ferry_text_is(MlirStringRef text, const char *literal) {
  return text.length == __builtin_strlen(literal) &&
         __builtin_memcmp(text.data, literal, text.length) == 0;
}

static inline MlirStringRef ferry_op_name(MlirOperation op) {
  return mlirIdentifierStr(mlirOperationGetName(op));
}

/* False for a null op. */
static inline bool ferry_op_is(MlirOperation op, const char *name) {
  return op.ptr && ferry_text_is(ferry_op_name(op), name);
}

static inline bool ferry_text_begins(MlirStringRef text, const char *prefix) {
  size_t length = __builtin_strlen(prefix);
  return text.length >= length &&
         __builtin_memcmp(text.data, prefix, length) == 0;
}

/* Moves past a prefix, if the text begins with it. */
static inline bool ferry_skip(const char **text, const char *prefix) {
  size_t length = __builtin_strlen(prefix);
  bool begins = __builtin_strncmp(*text, prefix, length) == 0;
  *text += begins ? length : 0;
  return begins;
}

/* Whether its name begins so. False for a null op. */
static inline bool ferry_op_begins(MlirOperation op, const char *prefix) {
  return op.ptr && ferry_text_begins(ferry_op_name(op), prefix);
}

/* `names` ends with a null one. False for a null op. */
bool ferry_op_is_among(MlirOperation op, const char *const *names);
#define FERRY_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* On a map whose overlaps with others of its construct have been seen to. */
#define MAY_OVERLAP_ATTRIBUTE "ferry.may_overlap"

/* An inherent or discardable attribute, or a null one. */
static inline MlirAttribute ferry_attribute(MlirOperation op,
                                            const char *name) {
  return mlirOperationGetAttributeByName(
      op, mlirStringRefCreate(name, __builtin_strlen(name)));
}

static inline bool ferry_has_attribute(MlirOperation op, const char *name) {
  return ferry_attribute(op, name).ptr != NULL;
}

/* Whether a boolean attribute is there and true. */
bool ferry_flag_attribute(MlirOperation op, const char *name);
/* A string attribute's text; its data is null if there is none. */
MlirStringRef ferry_string_attribute(MlirOperation op, const char *name);
/* A type attribute's type, or a null one. */
MlirType ferry_type_attribute(MlirOperation op, const char *name);

void ferry_set_attribute(MlirOperation op, const char *name,
                         MlirAttribute value);
/* Sets an attribute from its source text: the C API builds few of omp's. */
void ferry_set_parsed(MlirOperation op, const char *name, const char *source);
void ferry_remove_attribute(MlirOperation op, const char *name);

/* The op that defines a value; null for a block argument. */
MlirOperation ferry_defining_op(MlirValue value);
/* The op whose region has a value as an argument; null for an op's result. */
MlirOperation ferry_argument_owner(MlirValue value);
/* Whichever of those two a value has. */
static inline MlirOperation ferry_owner_of(MlirValue value) {
  MlirOperation op = ferry_defining_op(value);
  return op.ptr ? op : ferry_argument_owner(value);
}
static inline bool ferry_is_used(MlirValue value) {
  return !mlirOpOperandIsNull(mlirValueGetFirstUse(value));
}
/* The value of an llvm.mlir.constant integer that fits in 64 bits. */
bool ferry_constant_integer(MlirValue value, int64_t *result);
/* The first block of one of an op's regions; null if the region is empty. */
MlirBlock ferry_entry_block(MlirOperation op, intptr_t region);
static inline MlirOperation ferry_first_in_module(MlirOperation module) {
  return mlirBlockGetFirstOperation(ferry_entry_block(module, 0));
}
/* The nearest ancestor with this name, or a null op. */
MlirOperation ferry_ancestor(MlirOperation op, const char *name);
/* Whether an op is `outer` or lies in it. False for a null `outer`. */
bool ferry_is_within(MlirOperation op, MlirOperation outer);

/* One group of an op's operands. */
typedef struct {
  MlirOperation op;
  intptr_t first;
  size_t count;
} Operands;

/* Splits the operands by operandSegmentSizes into its first `count` groups. */
void ferry_operand_groups(MlirOperation op, Operands *groups, size_t count);
/* A null value if the group is too short. */
MlirValue ferry_operand(Operands group, size_t index);

/* The function that a value is a parameter of, or a null op. */
MlirOperation ferry_parameter_owner(MlirValue value);
/* An attribute of a function's parameter; null for any other value. */
MlirAttribute ferry_parameter_attribute(MlirValue value, const char *name);

/* From the handles of plan/model.h. */
static inline MlirValue ferry_as_value(const void *handle) {
  return (MlirValue){handle};
}
static inline MlirType ferry_as_type(const void *handle) {
  return (MlirType){handle};
}
static inline MlirOperation ferry_as_op(const void *handle) {
  return (MlirOperation){(void *)handle};
}
static inline MlirLocation ferry_location(const void *op) {
  return mlirOperationGetLocation(ferry_as_op(op));
}

char *ferry_attribute_text(Arena *arena, MlirAttribute attribute);
char *ferry_type_text(Arena *arena, MlirType type);

#endif
