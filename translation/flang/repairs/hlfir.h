/* What the repairs share: reading and building the ops of flang's dialects,
 * which have no C API. */
#ifndef FERRY_FLANG_REPAIRS_HLFIR_H
#define FERRY_FLANG_REPAIRS_HLFIR_H

#include "translation/flang/repairs/repairs.h"
#include "translation/flang/repairs/types.h"
#include "translation/ir/build.h"

/* Puts a fir.if before `place`, and gives the terminator of its one branch. */
MlirOperation ferry_insert_branch(MlirValue condition, MlirOperation place);
MlirValue ferry_insert_is_present(MlirValue argument, MlirOperation place);
/* Chooses between two values by whether an optional argument is present. */
MlirValue ferry_select_if_present(MlirValue argument, MlirValue value,
                                  MlirValue otherwise, MlirOperation place);
/* Whether two integers are not equal. */
MlirValue ferry_insert_differs(MlirValue a, MlirValue b, MlirOperation place);
/* `address` is the type of a reference to `type`. */
MlirValue ferry_insert_alloca(MlirType type, MlirType address,
                              MlirOperation place);
MlirValue ferry_insert_load(MlirValue address, MlirType type,
                            MlirOperation place);
void ferry_insert_store(MlirValue value, MlirValue address,
                        MlirOperation place);

/* Whether an op's result lies in its first operand, or is read from it. */
bool ferry_leads_within(MlirOperation op);
/* Whether an op is the hlfir.declare of a variable with an attribute, which is
 * spelled as flang prints it: `optional`, `parameter` or `intent_in`. */
bool ferry_declares(Arena *arena, MlirOperation op, const char *attribute);
/* Whether an attribute's text has a word. False for a null attribute. */
bool ferry_has_word(Arena *arena, MlirAttribute attribute, const char *word);
/* The op that a symbol reference names. A null op for a null reference. */
MlirOperation ferry_named_op(MlirSymbolTable symbols, MlirAttribute reference);

#endif
