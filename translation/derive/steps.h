/* The steps of preparing and deriving, and what they share. */

#ifndef FERRY_TRANSLATION_DERIVE_STEPS_H
#define FERRY_TRANSLATION_DERIVE_STEPS_H

#include "translation/ir/build.h"

#include "mlir-c/BuiltinTypes.h"
#include "mlir-c/Dialect/LLVM.h"

/* machine.c */

typedef struct {
  const char *triple;
  const char *layout;
  bool is_gpu;
  unsigned pointer_bytes;
  unsigned alloca_space, global_space;
} Machine;

/* Reports at the module if LLVM does not know the triple. */
bool ferry_find_machine(Arena *arena, MlirOperation module, const char *triple,
                        Machine *machine);
/* Whether two triples name one instruction set. */
bool ferry_same_architecture(const char *a, const char *b);
/* A string attribute's text, or NULL. */
const char *ferry_module_string(Arena *arena, MlirOperation module,
                                const char *name);

/* host.c */

/* Whether an omp.target has host_eval values that only the host can compute. */
bool ferry_needs_host_values(MlirOperation target);

/* line_tables.c */

/* Gives each function that has no debug scope, and each of its kernels, one. */
void ferry_add_line_tables(MlirOperation module);

/* reach.c */

/* Keeps the definitions that the device needs and the functions that hold
 * kernels. Whatever else these name becomes a declaration; the rest goes. */
bool ferry_keep_device_code(MlirOperation module);

/* address_spaces.c */

/* Moves stack and global variables to where the machine keeps them. */
void ferry_assign_address_spaces(MlirOperation module, const Machine *machine);

#endif
