/* The steps of ferry-legalize that only it takes. */
#ifndef FERRY_LOWER_STEPS_H
#define FERRY_LOWER_STEPS_H

#include "translation/memref/memref.h"

/* rewrites.c */

/* It may replace the op. */
void ferry_rewrite(MlirOperation op);

/* conversions.c */

void ferry_define_conversions(MlirOperation module);

#endif
