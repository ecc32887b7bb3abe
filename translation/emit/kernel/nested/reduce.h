/* What the files of reductions share. Each calls only those above it. */
#ifndef FERRY_EMIT_NESTED_REDUCE_H
#define FERRY_EMIT_NESTED_REDUCE_H

#include "translation/emit/kernel/nested/nested.h"

#define REDUCTION_LOCK "__ferry_reduction_lock"

/* originals.c */
/* Combines the object at `from` into that at `to`, heedless of other
 * threads. */
bool ferry_add(Unit *unit, const Copy *copy, LLVMValueRef to,
               LLVMValueRef from);
/* Adds a copy by value to its original, while other threads may do so too. Its
 * recipe must be one that can be atomic. */
bool ferry_add_atomically(Unit *unit, const Copy *copy);
/* Adds a copy to its original, by whatever means that needs on a GPU. */
bool ferry_add_to_original(const Nested *n, const Copy *copy);

/* fold.c */
/* A new cell that holds the value, and consists of whole, aligned i32. */
LLVMValueRef ferry_words_of(Unit *unit, LLVMValueRef value);
/* Leaves each warp's total of a copy by value in its first lane. Gives the warp
 * of that lane, and a number past all warps to the others. It gives `thread`
 * back where there are no shuffles for the copy, and a null number on
 * failure. */
Sharer ferry_fold_warps(Unit *unit, const Copy *copy, Sharer thread);
/* Leaves the team's total in its first thread. */
bool ferry_fold_team(const Nested *n, const Copy *copy, Sharer thread);

/* elements.c */
/* Adds the copies of a Fortran array to their original, element by element.
 * `thread` is null for a thread that is alone. */
bool ferry_reduce_elements(Unit *unit, const Copy *copy, const Sharer *thread);

#endif
