/* The arithmetic of addresses and of aggregates, without a look into memory.
 * analysis/addresses.c goes on from where this stops. */
#ifndef FERRY_IR_ADDRESS_H
#define FERRY_IR_ADDRESS_H

#include "translation/ir/range.h"
#include "translation/ir/reader.h"

/* An address, followed back through offsets and casts. The address of a global
 * is known by its symbol, since it is a new value wherever it is taken. */
typedef struct {
  const void *base; /* the address is this plus `offset` */
  int64_t offset;
  const void *object; /* the address is this plus `reach` */
  Range reach;
  MlirValue root; /* the value that gave `object` */
  bool in_record; /* the way leads into a struct that has a name */
} Trace;

/* What a caller knows of subscripts that are no constants. */
typedef Range Subscript(void *context, MlirValue value);

Trace ferry_trace_with(Reader *reader, MlirValue address, Subscript *subscript,
                       void *context);

static inline Trace ferry_trace_address(Reader *reader, MlirValue address) {
  return ferry_trace_with(reader, address, NULL, NULL);
}

/* Where the field lies that an llvm.insertvalue or llvm.extractvalue names. */
Range ferry_field_offset(Reader *reader, MlirOperation op);

/* Whether a value is the address of an llvm.alloca or of a symbol. */
bool ferry_is_variable(MlirValue root);
/* Whether it is the result of malloc or the like. */
bool ferry_is_allocation(MlirValue root);
/* The llvm.mlir.global that a value is the address of, or a null op. */
MlirOperation ferry_global_of(Reader *reader, MlirValue root);
/* The type of the llvm.alloca or the global that a value is the address of. */
const Shape *ferry_variable_shape(Reader *reader, MlirValue root);

#endif
