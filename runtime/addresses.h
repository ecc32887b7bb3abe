/* The symbols by which device code finds its own types and procedures for the
 * host's. translation/flang/repairs/kernels makes them, and tools/link reads
 * from them what a GPU's image must keep. */
#ifndef FERRY_RUNTIME_ADDRESSES_H
#define FERRY_RUNTIME_ADDRESSES_H

/* Of the variables that each hold one address. */
#define FERRY_TYPE_PREFIX "__ferry_type"
#define FERRY_PROCEDURE_PREFIX "__ferry_procedure"

#define FERRY_ADOPT_TYPE "__ferry_adopt_type"
#define FERRY_ADOPT_PROCEDURE "__ferry_adopt_procedure"
#define FERRY_CHECK_BINDING "__ferry_check_binding"

#endif
