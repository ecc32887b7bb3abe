/* The repairs of the code that runs on a device. Those that see the whole
 * module touch no target's clauses, so they may ask which job they are in. */
#ifndef FERRY_FLANG_REPAIRS_KERNELS_H
#define FERRY_FLANG_REPAIRS_KERNELS_H

#include "translation/flang/repairs/device_code.h"
#include "translation/flang/repairs/targets.h"

Repair ferry_declare_outer_variables;
Repair ferry_call_internal_procedures;
Repair ferry_warn_of_module_variables;
Repair ferry_hide_host_results;
Repair ferry_mark_named_procedures;
Repair ferry_list_addresses;
Repair ferry_adopt_host_addresses;
Repair ferry_mark_described_arrays;
Repair ferry_tag_described_arrays;
Repair ferry_tag_components;

/* addresses.c: ferry_list_addresses, for a module that no repair is given. */
void ferry_list_addresses_of(MlirOperation module);

/* bindings.c: around flang's first pipeline, in every job. */
typedef struct {
  MlirOperation module;
  Arena arena;
  FERRY_LIST(MlirOperation) tables, declarations;
} Bindings;

Bindings ferry_take_out_bindings(MlirOperation module);
void ferry_put_back_bindings(Bindings *bindings);

/* addresses.c and lookups.c: once the module is in the LLVM dialect. */
void ferry_register_addresses(MlirOperation module);
bool ferry_lists_procedures(MlirOperation module);
void ferry_define_lookups(MlirOperation module);

/* snippets.c */
/* Parses ops, and adds them to the module. Of a symbol that the module has, the
 * text holds a declaration, which is dropped. `symbols` are the module's. */
void ferry_add_snippet(MlirOperation module, MlirSymbolTable symbols,
                       const char *text);
/* The name of a symbol, ending in a null character; "" for any other op. */
const char *ferry_symbol_name(MlirOperation op);

#endif
