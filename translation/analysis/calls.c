/* The uses that hand an address to other code: a function, or the recipe of a
 * private variable or a reduction. Code that is in the module is summarised
 * once for each of its arguments. */
#include "translation/analysis/parts.h"

#include "mlir-c/Dialect/LLVM.h"

#include <string.h>

static bool starts_with(MlirStringRef text, const char *prefix) {
  size_t length = strlen(prefix);
  return text.length >= length && memcmp(text.data, prefix, length) == 0;
}

bool ferry_is_runtime_function(MlirStringRef name) {
  static const char *const prefixes[] = {"_FortranA", "omp_get_", "omp_set_",
                                         "omp_is_", "omp_in_"};
  static const char *const names[] = {"malloc", "free", "printf", "puts"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; ++i)
    if (starts_with(name, prefixes[i]))
      return true;
  for (size_t i = 0; i < sizeof names / sizeof *names; ++i)
    if (ferry_text_is(name, names[i]))
      return true;
  return false;
}

/* Whether Fortran's runtime takes this argument as intent(in). */
static bool is_input(MlirStringRef name, intptr_t argument) {
  static const char *const readers[] = {
      "_FortranASumReal",     "_FortranASumInteger",
      "_FortranAMaxvalReal",  "_FortranAMaxvalInteger",
      "_FortranAMinvalReal",  "_FortranAMinvalInteger",
      "_FortranAProductReal", "_FortranAProductInteger",
      "_FortranADotProduct",  "_FortranANorm2_",
      "_FortranASize",        "_FortranAPointerIsAssociated"};
  for (size_t i = 0; i < sizeof readers / sizeof *readers; ++i)
    if (starts_with(name, readers[i]))
      return true;
  return argument == 1 && (starts_with(name, "_FortranAAssign") ||
                           starts_with(name, "_FortranAioOutput"));
}

/* An input may be a descriptor, whose data is then read as well. */
static void use_in_runtime(Use use, MlirStringRef name) {
  Moment moment = ferry_moment(use.flow->analysis, use.op);
  Reference argument = use.reference;
  /* An assignment fills the data that its first descriptor describes. */
  if (use.operand == 0 && ferry_text_is(name, "_FortranAAssign")) {
    Reference assigned = ferry_follow(use.flow, argument);
    if (assigned.usage)
      ferry_note_write(assigned, EVERYWHERE, moment);
  }
  moment.is_certain = false;
  ferry_note_read(argument, EVERYWHERE, moment);
  if (!is_input(name, use.operand)) {
    ferry_note_write(argument, EVERYWHERE, moment);
    ferry_note_leak(argument, EVERYWHERE);
    return;
  }
  int64_t past = (int64_t)argument.usage->pointer_size;
  ferry_note_leak(argument,
                  ferry_span(ferry_shift(argument, past, past), INT64_MAX));
  Reference data = ferry_follow(use.flow, argument);
  if (data.usage) {
    ferry_note_read(data, EVERYWHERE, moment);
    ferry_note_leak(data, EVERYWHERE);
  }
}

/* Whether the body in sight is the one that runs, on the device too. */
static bool is_final(Reader *reader, MlirOperation function) {
  MlirContext context = mlirOperationGetContext(function);
  const void *linkage = ferry_attribute(function, "linkage").ptr;
  return linkage != mlirLLVMLinkageAttrGet(context, MlirLLVMLinkageWeak).ptr &&
         linkage !=
             mlirLLVMLinkageAttrGet(context, MlirLLVMLinkageLinkonce).ptr &&
         !(ferry_read_declare_target(reader, function) &
           (DECLARED_HOST | DECLARED_NOHOST));
}

/* Whether the callee gets a copy of the object, in place of its address. */
static bool is_by_value(MlirOperation function, intptr_t argument) {
  MlirAttribute all = ferry_attribute(function, "arg_attrs");
  return all.ptr && argument < mlirArrayAttrGetNumElements(all) &&
         mlirDictionaryAttrGetElementByName(
             mlirArrayAttrGetElement(all, argument),
             mlirStringRefCreateFromCString("llvm.byval"))
             .ptr;
}

void ferry_use_in_call(Use use) {
  Analysis *analysis = use.flow->analysis;
  MlirAttribute symbol = ferry_attribute(use.op, "callee");
  MlirOperation callee = symbol.ptr
                             ? ferry_find_symbol(analysis->reader, symbol)
                             : (MlirOperation){0};
  if (!ferry_op_is(callee, "llvm.func")) {
    ferry_note_escape(use.reference);
    return;
  }
  MlirBlock body = ferry_entry_block(callee, 0);
  MlirStringRef name = ferry_string_attribute(callee, "sym_name");
  if (!body.ptr && ferry_is_runtime_function(name)) {
    use_in_runtime(use, name);
  } else if (body.ptr && use.operand < mlirBlockGetNumArguments(body) &&
             is_final(analysis->reader, callee)) {
    use.reference.is_sure &= !is_by_value(callee, use.operand);
    ferry_apply_summary(use.flow,
                        ferry_analyze_address(
                            analysis, mlirBlockGetArgument(body, use.operand)),
                        use.reference, ferry_moment(analysis, use.op));
  } else {
    ferry_note_escape(use.reference);
  }
}

void ferry_use_as_mold(Flow *flow, MlirOperation recipe, Reference reference,
                       Moment moment) {
  if (!ferry_op_is(recipe, "omp.private")) {
    ferry_note_escape(reference);
    return;
  }
  for (int region = RECIPE_INIT; region <= RECIPE_COPY; ++region) {
    MlirBlock body = ferry_entry_block(recipe, region);
    if (body.ptr)
      ferry_apply_summary(
          flow,
          ferry_analyze_address(flow->analysis, mlirBlockGetArgument(body, 0)),
          reference, moment);
  }
}

/* The original is combined with the partial results. One that is reduced by
 * reference may be a descriptor, of which any part may be. */
static void use_in_reduction(Use use, intptr_t index) {
  Moment moment = ferry_moment(use.flow->analysis, use.op);
  MlirAttribute by_reference = ferry_attribute(use.op, "reduction_byref");
  if (by_reference.ptr && index < mlirDenseArrayGetNumElements(by_reference) &&
      mlirDenseBoolArrayGetElement(by_reference, index))
    moment.is_certain = false;
  Extent bytes = ferry_span(use.reference, INT64_MAX);
  ferry_note_read(use.reference, bytes, moment);
  ferry_note_leak(use.reference, bytes);
  ++moment.number;
  ferry_note_write(use.reference, bytes, moment);
}

void ferry_use_in_clause(Use use) {
  /* The group of operands that holds the private variables. The reductions
   * come right after it. */
  static const struct {
    const char *op;
    size_t group;
    bool has_reductions;
  } constructs[] = {
      {"omp.teams", 5, true},       {"omp.parallel", 4, true},
      {"omp.wsloop", 4, true},      {"omp.simd", 5, true},
      {"omp.sections", 2, true},    {"omp.taskloop", 8, true},
      {"omp.distribute", 3, false}, {"omp.single", 3, false},
      {"omp.task", 7, false},
  };
  enum { MAX_GROUPS = 10 };
  Analysis *analysis = use.flow->analysis;
  for (size_t i = 0; i < sizeof constructs / sizeof *constructs; ++i) {
    if (!ferry_op_is(use.op, constructs[i].op))
      continue;
    Operands groups[MAX_GROUPS] = {0};
    size_t group = constructs[i].group;
    ferry_operand_groups(use.op, groups,
                         group + 1 + constructs[i].has_reductions);
    intptr_t index = use.operand - groups[group].first;
    intptr_t privates = (intptr_t)groups[group].count;
    MlirAttribute recipes = ferry_attribute(use.op, "private_syms");
    if (index >= 0 && index < privates && recipes.ptr &&
        index < mlirArrayAttrGetNumElements(recipes)) {
      MlirAttribute recipe = mlirArrayAttrGetElement(recipes, index);
      ferry_use_as_mold(use.flow, ferry_find_symbol(analysis->reader, recipe),
                        use.reference, ferry_moment(analysis, use.op));
      return;
    }
    if (index >= privates &&
        index - privates < (intptr_t)groups[group + 1].count) {
      use_in_reduction(use, index - privates);
      return;
    }
  }
  ferry_note_escape(use.reference);
}
