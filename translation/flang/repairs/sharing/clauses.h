/* Reading the data-sharing clauses of an op, and their variables. */
#ifndef FERRY_FLANG_REPAIRS_SHARING_CLAUSES_H
#define FERRY_FLANG_REPAIRS_SHARING_CLAUSES_H

#include "translation/flang/repairs/targets.h"

/* The regions of an omp.private. */
enum { RECIPE_INIT, RECIPE_COPY, RECIPE_DEALLOC, RECIPE_REGIONS };

/* The variables of an op's `reduction` clause. */
Operands ferry_reductions(MlirOperation op);
/* The region's argument for one of them. */
MlirValue ferry_reduction_argument(Operands reductions, size_t index);
/* An op of this name that has the value as that operand, or a null op. */
MlirOperation ferry_user_of(MlirValue value, const char *name,
                            unsigned operand);
/* The hlfir.declare that names an argument of a region, or a null op. */
MlirOperation ferry_declaration_of(MlirValue argument);
/* A key that all copies of that variable share; null if it is not declared. */
const void *ferry_unique_name(MlirValue argument);
/* The hlfir.declare of a clause's variable, or a null op. An array comes in a
 * descriptor that is made for the clause. */
MlirOperation ferry_original_of(MlirValue operand);
/* A declared variable's name in the source. */
const char *ferry_declared_name(MlirOperation declaration);

#endif
