/* The way in to Ferry's lowering: the shim calls these as MLIR walks a module.
 * Failures have been reported when false or null comes back. */
#ifndef FERRY_TRANSLATION_H
#define FERRY_TRANSLATION_H

#include "dialect-registration/shim/shim.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Translation Translation;

Translation *ferry_translation_create(FerryShim *shim, MlirOperation module);
void ferry_translation_destroy(Translation *translation);

/* Translates one omp op, or has upstream do so. */
bool ferry_translation_convert(Translation *translation, MlirOperation op);
/* Acts on one omp attribute of a translated op. Clears `forward` if upstream
 * must not see the attribute. */
bool ferry_translation_amend(Translation *translation, MlirOperation op,
                             MlirStringRef name, bool *forward);

#ifdef __cplusplus
}
#endif

#endif
