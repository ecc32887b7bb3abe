/* What flang's runtime does with its arguments. It does whole-array work
 * through descriptors. An entry point that is not listed may write its
 * arguments, their data, and what the components of those lead to. */
#include "translation/flang/entry_points.h"
#include "translation/flang/flang.h"

#include <string.h>

static const char prefix[] = FERRY_ENTRY_PREFIX;

bool ferry_is_flang_runtime(MlirOperation function) {
  return ferry_has_attribute(function, "fir.runtime") ||
         ferry_text_begins(ferry_string_attribute(function, "sym_name"),
                           prefix);
}

static const Shape *shape_of(Reader *reader, MlirOperation call, intptr_t i) {
  return ferry_variable_shape(reader, mlirOperationGetOperand(call, i));
}

static bool is_temporary_of_rank(Reader *reader, MlirOperation call, intptr_t i,
                                 int most) {
  int rank = ferry_descriptor_rank(shape_of(reader, call, i));
  return ferry_is_temporary(mlirOperationGetOperand(call, i)) && rank >= 0 &&
         rank <= most;
}

/* The descriptor of a derived type has a second pointer, to the type. Assigning
 * an array to an allocatable variable may allocate it anew. */
static unsigned use_as_output(Reader *reader, MlirOperation call,
                              const char *name, intptr_t argument) {
  const Shape *shape = shape_of(reader, call, argument);
  unsigned use = RUNTIME_WRITES_DATA;
  if (!shape->type || shape->pointers > 1)
    use |= RUNTIME_WRITES_COMPONENTS;
  if (argument || ferry_entry_kind(name) != ENTRY_ASSIGNS ||
      mlirOperationGetNumOperands(call) < 2)
    return use | RUNTIME_WRITES;
  if (!is_temporary_of_rank(reader, call, 0, DESCRIPTOR_HIGHEST_RANK) &&
      !is_temporary_of_rank(reader, call, 1, 0))
    use |= RUNTIME_WRITES;
  return use | RUNTIME_FILLS_DATA;
}

unsigned ferry_runtime_use(Reader *reader, MlirOperation call,
                           const char *callee, intptr_t argument) {
  if (strncmp(callee, prefix, strlen(prefix)) != 0)
    return 0;
  const char *name = callee + strlen(prefix);
  bool has_result = mlirOperationGetNumResults(call) > 0;
  EntryKind kind = ferry_entry_kind(name);
  if (kind == ENTRY_INQUIRES || kind == ENTRY_WRITES_TEXT ||
      kind == ENTRY_COMPARES_TEXT)
    return RUNTIME_READS;
  if (strstr(name, "Namelist"))
    return RUNTIME_REACHES_FURTHER;
  bool reads = kind == ENTRY_OUTPUTS || kind == ENTRY_ASSIGNS ||
               kind == ENTRY_REDUCES || kind == ENTRY_SEARCHES ||
               kind == ENTRY_COMBINES || kind == ENTRY_REARRANGES;
  unsigned use = reads && (argument || has_result)
                     ? RUNTIME_READS_DATA
                     : use_as_output(reader, call, name, argument);
  if (shape_of(reader, call, argument)->pointers > 1 ||
      ferry_begins_with_any(name, "Destroy Finalize Initialize "))
    use |= RUNTIME_USES_TYPE;
  if (!argument && strstr(name, "Allocate"))
    use |= RUNTIME_ALLOCATES;
  if (argument && strstr(name, "AssociateScalar"))
    return use | RUNTIME_IS_SHARED;
  if (ferry_begins_with_any(name, "PointerAssociate MoveAlloc CopyIn CopyOut "))
    return use | RUNTIME_SHARES_DATA;
  if ((!ferry_begins_with_any(name, "io ") && !has_result) ||
      strstr(name, "Source"))
    use |= RUNTIME_COPIES_DATA;
  return use;
}
