/* What a map's data are called on the other side of some calls: a dummy
 * argument gives way to the actual one, and keeps its components. */
#include "translation/check/checker.h"

static const char *name_of(Program *p, const Function *function) {
  return ferry_function_name(
      &p->reader, p->arena,
      ferry_string_attribute(function->op, "sym_name").data);
}

/* A pointer of the callee's own stands for what it was aimed at. */
static Designator past_local_pointer(Program *p, Designator name) {
  if (!ferry_op_is(ferry_defining_op(name.root), "llvm.alloca") ||
      ferry_is_allocatable(p, name.root))
    return name;
  MlirValue target =
      ferry_content(p, ferry_resolve(p, name.root),
                    (int64_t)p->reader.pointer_size, LOOK_EVERYWHERE)
          .value;
  return target.ptr && ferry_pool(p, target) && !ferry_is_allocation(target)
             ? ferry_designate(p, target, name)
             : name;
}

static bool is_local_to(Program *p, MlirValue root, const Function *function) {
  MlirOperation op = ferry_defining_op(root);
  if (!ferry_op_is(op, "llvm.mlir.addressof"))
    return (ferry_is_variable(root) || ferry_is_allocation(root)) &&
           ferry_is_within(op, function->op);
  return ferry_is_saved_in(ferry_variable_name(root), name_of(p, function));
}

OuterName ferry_name_outside(Checker *checker, const Map *map,
                             const Frame *frame) {
  Program *p = &checker->program;
  OuterName outer = {.text = ferry_name_map(p, map)};
  if (!frame)
    return outer;
  const char *whole = ferry_without_section(p->arena, outer.text);
  Handle address = ferry_slot_or_address(map);
  Designator name =
      ferry_designate(p, ferry_as_value(address),
                      (Designator){.path = "", .is_part = whole != outer.text});
  outer.text = whole;
  for (; frame; frame = frame->caller) {
    const Event *call = frame->call;
    name = past_local_pointer(p, name);
    if (is_local_to(p, name.root, call->callee))
      return (OuterName){outer.text, .local_to = name_of(p, call->callee)};
    if (ferry_parameter_owner(name.root).ptr != call->callee->op.ptr)
      continue;
    size_t index = (size_t)mlirBlockArgumentGetArgNumber(name.root);
    if (index >= call->argument_count)
      break;
    name = ferry_designate(p, call->arguments[index], name);
    const char *text = ferry_spell_designator(p, name);
    /* Other front ends name their maps, and seldom their variables. */
    if (text || p->reader.habits->names_its_variables)
      outer.text = text;
    outer.argument =
        ferry_format(p->arena, "argument %zu of the call %s", index + 1,
                     ferry_line_of(checker, call->op.ptr, "in the loop"));
  }
  const char *text = ferry_spell_designator(p, name);
  if (text && p->reader.habits->names_its_variables)
    outer.text = text;
  outer.is_part = name.is_part;
  return outer;
}
