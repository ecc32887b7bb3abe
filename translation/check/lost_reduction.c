/* A reduction into a kernel's own copy of a variable, which nothing then reads.
 * A scalar with no map is such a copy, unless the reduction is on a construct
 * that is combined with the target. One walk over the kernel keeps, for each
 * copy, the last reduction that no use has followed. */
#include "translation/check/checker.h"

#include "translation/ir/directive.h"

typedef struct {
  const char *name;
  bool is_implicit;
  bool is_given_away;   /* so it may be read at any time */
  size_t read_until;    /* the last run of a loop that reads it */
  MlirOperation unread; /* the reduction */
} Copy;

typedef struct {
  Program *p;
  Arena arena;
  Table by_argument;
  FERRY_LIST(Copy *) all;
} Copies;

static void add_copy(Copies *copies, Handle argument, const char *name,
                     bool is_implicit) {
  Copy *copy = FERRY_NEW(&copies->arena, Copy, 1);
  *copy = (Copy){.name = name, .is_implicit = is_implicit};
  ferry_table_set(&copies->arena, &copies->by_argument, argument, copy);
  *FERRY_PUSH(&copies->arena, copies->all) = copy;
}

static void note_use(Program *p, Copy *copy, MlirOperation op, size_t operand) {
  if (ferry_op_is(op, "llvm.getelementptr") ||
      ferry_op_is(op, "llvm.addrspacecast") ||
      ferry_op_begins(op, "llvm.intr.dbg") ||
      (ferry_op_is(op, "llvm.store") && operand == 1))
    return;
  const Event *load = ferry_table_get(&p->loads, op.ptr);
  if (load) {
    copy->unread.ptr = NULL;
    if (load->run->outermost)
      copy->read_until = load->run->outermost->latch->index;
    return;
  }
  Directive directive = ferry_directive(op);
  size_t index = 0;
  const Run *run = ferry_table_get(&p->blocks, mlirOperationGetBlock(op).ptr);
  if (!run ||
      ferry_clause_of_operand(&directive, operand, &index) != CLAUSE_REDUCTION)
    copy->is_given_away = true;
  else if (run->index > copy->read_until && !copy->unread.ptr)
    copy->unread = op;
}

static MlirWalkResult visit(MlirOperation op, void *data) {
  Copies *copies = data;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i) {
    MlirValue operand = mlirOperationGetOperand(op, i);
    Copy *copy = ferry_table_get(
        &copies->by_argument,
        ferry_trace_address(&copies->p->reader, operand).root.ptr);
    if (copy)
      note_use(copies->p, copy, op, (size_t)i);
  }
  return MlirWalkResultAdvance;
}

static void find_copies(Copies *copies, const Site *site) {
  Program *p = copies->p;
  const Construct *c = site->construct;
  for (size_t i = 0; i < c->mapped.count; ++i) {
    const Map *map = c->mapped.items[i];
    MlirValue argument = mlirBlockGetArgument(
        site->kernel->block, (intptr_t)(c->first_map_argument + i));
    /* A reduction over a copied pointer or descriptor reaches shared data. */
    if (map->passing == PASS_COPY && map->type.handle &&
        !ferry_shape(&p->reader, ferry_as_type(map->type.handle))->pointers)
      add_copy(copies, argument.ptr, ferry_name_map(p, map),
               map->flags & MAP_IMPLICIT);
  }
  for (size_t i = 0; i < c->private_count; ++i) {
    const Private *private = &c->privates[i];
    const char *name =
        private->is_first ? ferry_name_private(p, private) : NULL;
    if (name && private->type.handle &&
        !ferry_shape(&p->reader, ferry_as_type(private->type.handle))->pointers)
      add_copy(copies, private->argument, name, false);
  }
}

void ferry_check_reductions(Checker *checker, const Site *site) {
  Copies copies = {.p = &checker->program};
  find_copies(&copies, site);
  if (copies.all.count)
    mlirOperationWalk(site->kernel->op, visit, &copies, MlirWalkPreOrder);
  for (size_t i = 0; i < copies.all.count; ++i) {
    const Copy *copy = copies.all.items[i];
    if (copy->unread.ptr && !copy->is_given_away)
      ferry_warn(checker, WARNING_LOST_REDUCTION,
                 "the result of the reduction into '%s' %s is lost, because "
                 "the kernel has its own copy of '%s'; %s",
                 copy->name,
                 ferry_line_of(checker, copy->unread.ptr, "in the kernel"),
                 copy->name,
                 ferry_format(copies.p->arena,
                              copy->is_implicit
                                  ? "add 'map(tofrom: %s)' to the target"
                                  : "give the target 'map(tofrom: %s)' instead",
                              copy->name));
  }
  ferry_free_arena(&copies.arena);
}
