/* The constructs that stand within a kernel, with random clauses. */
#include "test/fuzz/generator.h"

#include <string.h>

static void say_copies(Generator *g, Scope *scope, bool can_reduce) {
  static const char *const forms[] = {
      " private(@%s %%v%d -> %%v%d : !llvm.ptr)",
      " reduction(@%s %%v%d -> %%v%d : !llvm.ptr)"};
  const Values outside = scope->pointers;
  for (int reduces = 0; reduces <= can_reduce; ++reduces) {
    Ssa variable = any(g, &outside);
    if (strcmp(variable.type, "!llvm.ptr") != 0 || !one_in(g, 2))
      continue;
    Ssa own = {++g->last_value, variable.type};
    say(g, forms[reduces], reduces ? "add" : one_of(g, "plain|copied|molded"),
        variable.number, own.number);
    remember(&scope->pointers, own);
  }
}

static void write_inside(Generator *g, Scope scope, const char *terminator) {
  ++scope.depth;
  write_accesses(g, &scope.pointers);
  write_directives(g, &scope);
  say(g, "omp.%s\n}", terminator);
}

static void write_loop(Generator *g, Scope scope) {
  Ssa bound = define(g, one_of(g, "i32|i64|i8|i128"));
  say(g, "llvm.mlir.constant(%s : %s) : %s\n", one_of(g, "1|7|0|-3"),
      bound.type, bound.type);
  bool is_shared = !one_in(g, 3), is_simd = !is_shared || one_in(g, 3);
  if (is_shared) {
    say(g, "omp.wsloop %s", one_of(g, "||nowait|ordered(0)"));
    if (one_in(g, 2))
      say(g, " schedule(%s = %%v%d : %s)", one_of(g, "static|dynamic|guided"),
          bound.number, bound.type);
    say_copies(g, &scope, true);
    say(g, " {\n");
  }
  if (is_simd) {
    say(g, "omp.simd %s", one_of(g, "|simdlen(4)|safelen(2)"));
    say_copies(g, &scope, true);
    say(g, " {\n");
  }
  int b = bound.number, i = ++g->last_value, j = ++g->last_value;
  say(g,
      "omp.loop_nest (%%v%d, %%v%d) : %s = (%%v%d, %%v%d) to (%%v%d, %%v%d) "
      "inclusive step (%%v%d, %%v%d) %s {\n",
      i, j, bound.type, b, b, b, b, b, b,
      one_of(g, "|collapse(2)|tiles(2)|collapse(2) tiles(2, 3)"));
  write_inside(g, scope, "yield");
  for (int n = is_shared + is_simd; n; --n)
    say(g, "\n}%s", is_shared && is_simd ? " {omp.composite}" : "");
}

void write_directives(Generator *g, const Scope *outer) {
  for (int count = 0; count < 3 && outer->depth < 4 && one_in(g, 2); ++count) {
    Scope scope = *outer;
    switch (pick(g, 6)) {
    case 0:
      say(g, "omp.parallel");
      if (one_in(g, 3))
        say(g, " if(%%v%d)", scope.condition.number);
      say_copies(g, &scope, true);
      say(g, " {\n");
      write_inside(g, scope, "terminator");
      break;
    case 1:
      say(g, "omp.single %s", one_of(g, "|nowait"));
      say_copies(g, &scope, false);
      say(g, " {\n");
      write_inside(g, scope, "terminator");
      break;
    case 2:
      say(g, "omp.sections {\nomp.section {\n");
      write_inside(g, scope, "terminator");
      say(g, "\nomp.terminator\n}");
      break;
    case 3:
      say(g, "omp.%s {\n",
          one_of(g, g->is_gpu ? "critical|master|task|taskgroup"
                              : "critical|master"));
      write_inside(g, scope, "terminator");
      break;
    case 4:
      say(g, "omp.barrier");
      break;
    default:
      write_loop(g, scope);
    }
    say(g, "\n");
  }
}
