/* Offload constructs, with the host and device constructs around and within
 * them. The latter are always well formed, since upstream translates
 * some. */
#include "test/fuzz/generator.h"

#include <string.h>

#define ANY_DIRECTION "tofrom|to|from|storage|tofrom|to"

static void say_one(Generator *g, const char *clause, Ssa value) {
  say_operands(g, clause, &(Values){{value}, 1});
}

static void say_common_clauses(Generator *g, const Scope *scope, bool is_task) {
  if (is_task && one_in(g, 6)) {
    Ssa address = any(g, &scope->pointers);
    say(g, " depend(taskdepend%s -> %%v%d : %s)",
        one_of(g, "in|out|inout|mutexinoutset|inoutset"), address.number,
        address.type);
  }
  if (one_in(g, 6))
    say_one(g, "device", any(g, &scope->integers));
  if (one_in(g, 5))
    say(g, " if(%%v%d)", scope->condition.number);
}

/* In a pattern, P is the pointer, T its type and Q what it holds. A and B are
 * new values. */
static void write_access(Generator *g, Ssa pointer) {
  const char *pattern = one_of(
      g,
      "|llvm.store Q, P : !llvm.ptr, T|llvm.store Q, Q : !llvm.ptr, !llvm.ptr|"
      "llvm.call @callee(Q) : (!llvm.ptr) -> ()|"
      "A = llvm.mlir.constant(24 : i64) : i64\n\"llvm.intr.memcpy\"(Q, P, A)"
      " <{isVolatile = false}> : (!llvm.ptr, T, i64) -> ()|"
      "A = llvm.load Q : !llvm.ptr -> i8\n\"llvm.intr.memset\"(P, A, A)"
      " <{isVolatile = false}> : (T, i8, i8) -> ()|"
      "A = llvm.ptrtoint P : T to i64\n"
      "B = llvm.atomicrmw add P, A monotonic : T, i64|"
      "A = llvm.load P : T -> !box1\n"
      "B = llvm.insertvalue Q, A[0] : !box1\nllvm.store B, P : !box1, T|"
      "A = llvm.load P : T -> !box1\nB = llvm.extractvalue A[0] : !box1\n"
      "llvm.store Q, B : !llvm.ptr, !llvm.ptr|"
      "A = llvm.load Q : !llvm.ptr -> i1\nB = llvm.select A, P, P : i1, T\n"
      "llvm.store A, B : i1, T|"
      "A = llvm.addrspacecast P : T to !llvm.ptr<7>\n"
      "B = llvm.load A : !llvm.ptr<7> -> i32");
  Ssa held = define(g, "!llvm.ptr");
  say(g, "llvm.load %%v%d : %s -> !llvm.ptr\n", pointer.number, pointer.type);
  g->last_value += 2;
  for (const char *at = pattern; *at; ++at) {
    if (*at == 'T')
      say(g, "%s", pointer.type);
    else if (*at == 'P' || *at == 'Q')
      say(g, "%%v%d", *at == 'P' ? pointer.number : held.number);
    else if (*at == 'A' || *at == 'B')
      say(g, "%%v%d", held.number + 1 + (*at == 'B'));
    else
      say(g, "%c", *at);
  }
  say(g, "\n");
}

void write_accesses(Generator *g, const Values *pointers) {
  for (int i = 0; i < pointers->count; ++i)
    if (!one_in(g, 4))
      write_access(g, pointers->items[i]);
}

static void write_body(Generator *g, Scope scope) {
  ++scope.depth;
  if (one_in(g, 6)) {
    int label = ++g->last_value;
    say(g, "llvm.cond_br %%v%d, ^yes%d, ^no%d\n^no%d:\n%s\n^yes%d:\n",
        scope.condition.number, label, label, label,
        one_of(g, "omp.terminator|llvm.unreachable"), label);
  }
  write_accesses(g, &scope.pointers);
  if (scope.in_target)
    write_directives(g, &scope);
  if (scope.depth < 3 && one_in(g, scope.in_target ? 12 : 2))
    write_constructs(g, &scope);
  say(g, "omp.terminator\n}");
}

/* The nests that decide a kernel's mode. `limits` are host_eval arguments. */
static void write_nest(Generator *g, const Scope *scope, const Values *limits) {
  enum { TEAMS = 1, PARALLEL = 2, LOOP = 4 };
  unsigned parts = pick(g, 8);
  bool has_teams = parts & TEAMS, has_threads = parts & PARALLEL;
  bool is_loop = (parts & LOOP) && (has_teams || has_threads);
  Ssa own = define(g, "i32");
  say(g, "llvm.mlir.constant(%s : i32) : i32\n", one_of(g, "1|8|0|-1|4096"));
  Ssa limit = limits->count ? any(g, limits) : own;
  bool is_index = !strcmp(limit.type, "i32") || !strcmp(limit.type, "i64");
  Ssa bound = is_index && (has_teams || g->is_new) ? limit : own;
  Ssa sum = any(g, &scope->pointers);
  if (has_teams) {
    say(g, "omp.teams");
    if (one_in(g, 2))
      say(g, " num_teams(to %%v%d : %s)", limit.number, limit.type);
    if (one_in(g, 2))
      say_one(g, "thread_limit", limit);
    if (!strcmp(sum.type, "!llvm.ptr") && one_in(g, 5))
      say(g, " reduction(@add %%v%d -> %%v%d : !llvm.ptr)", sum.number,
          ++g->last_value);
    say(g, " {\n");
  }
  if (has_threads) {
    say(g, "omp.parallel");
    if (one_in(g, 3))
      say_one(g, "num_threads", is_loop ? bound : own);
    say(g, " {\n");
  }
  const char *composite =
      is_loop && has_teams && has_threads ? " {omp.composite}" : "";
  if (is_loop) {
    say(g, "%s", has_teams ? "omp.distribute {\n" : "");
    if (has_threads)
      say(g, "omp.wsloop %s {\n",
          one_of(g, "||schedule(static)|schedule(dynamic)|nowait"));
    say(g,
        "omp.loop_nest (%%v%d) : %s = (%%v%d) to (%%v%d) %s step (%%v%d) {\n",
        ++g->last_value, bound.type, bound.number, bound.number,
        one_of(g, "|inclusive"), bound.number);
  }
  write_accesses(g, &scope->pointers);
  write_directives(g, scope);
  if (is_loop)
    say(g, "omp.yield\n}\n");
  for (int n = is_loop ? has_teams + has_threads : 0; n; --n)
    say(g, "}%s\n", composite);
  if (has_threads)
    say(g, "omp.terminator\n}%s\n", composite);
  say(g, "%somp.terminator\n}", has_teams ? "omp.terminator\n}\n" : "");
}

static void say_private(Generator *g, const Scope *scope, const Values *maps,
                        Scope *inner) {
  Ssa variable = any(g, &scope->pointers);
  Ssa argument = {++g->last_value, variable.type};
  say(g, " private(@%s %%v%d -> %%v%d", one_of(g, "plain|copied|molded"),
      variable.number, argument.number);
  if (one_in(g, 2))
    say(g, " [map_idx=%u]", pick(g, (unsigned)maps->count + 1));
  say(g, " : %s)", variable.type);
  remember(&inner->pointers, argument);
}

static void write_target(Generator *g, Scope *scope) {
  Values maps = {0}, resident = {0}, hosted = {0}, limits = {0};
  Scope inner = {.depth = scope->depth, .in_target = true};
  if (!one_in(g, 12))
    maps = write_maps(g, scope, ANY_DIRECTION);
  if (one_in(g, 6))
    resident = write_maps(g, scope, "to|always, to|to, is_device_ptr");
  while (hosted.count < 3 && one_in(g, 3))
    remember(&hosted, any(g, &scope->integers));
  Ssa variable = any(g, &scope->pointers);

  say(g, "omp.target");
  if (g->is_new != one_in(g, 12))
    say(g, " kernel_type(%s)",
        one_of(g, "generic|generic|generic|spmd|spmd_no_loop|bare"));
  if (one_in(g, 12)) {
    Ssa allocator = any(g, &scope->integers);
    say(g, " allocate(%%v%d : %s -> %%v%d : %s)", allocator.number,
        allocator.type, variable.number, variable.type);
  }
  say_common_clauses(g, scope, true);
  if (one_in(g, 12))
    say_one(g, "is_device_ptr", variable);
  say(g, "%s", one_in(g, 5) ? " nowait" : "");
  say(g, "%s", one_in(g, 40) ? " ompx_bare" : "");
  if (one_in(g, 6))
    say_one(g, "thread_limit", any(g, &scope->integers));
  say_bindings(g, "has_device_addr", &resident, &inner.pointers);
  say_bindings(g, "host_eval", &hosted, &limits);
  if (one_in(g, 12)) {
    say(g, " in_reduction(%s@add %%v%d", one_of(g, "|||byref "),
        variable.number);
    if (!g->is_new)
      say(g, " -> %%v%d", ++g->last_value);
    say(g, " : %s)", variable.type);
  }
  say_bindings(g, "map_entries", &maps, &inner.pointers);
  if (one_in(g, 5))
    say_private(g, scope, &maps, &inner);
  say(g, " {\n");
  fill_scope(g, &inner);
  if (one_in(g, 3))
    write_nest(g, &inner, &limits);
  else
    write_body(g, inner);
  if (one_in(g, 4))
    say(g, " {%s}",
        one_of(g, "ferry.pass_host_eval|omp.combined|ferry.pass_host_eval|"
                  "ferry.compact|ferry.no_copy_back = array<i32: 0>|"
                  "ferry.private_descriptors = array<i32: 0>|"
                  "ferry.private_descriptors = array<i32: 1, -1>|"
                  "ferry.no_copy_back = 1|ferry.private_descriptors = [0]|"
                  "ferry.pass_host_eval = \"no\""));
  if (!g->has_debug_info)
    say_location(g);
  else if (one_in(g, 2))
    say(g,
        " loc(fused<#llvm.di_subprogram<id = distinct[%d]<>, compileUnit = "
        "#unit, scope = #file, name = \"k\", file = #file, subprogramFlags "
        "= Definition, type = #signature>>[\"a.f90\":9:1])",
        ++g->last_value + 9);
}

static void write_data(Generator *g, Scope *scope) {
  Values maps = {0}, addresses = {0}, pointers = {0};
  if (one_in(g, 3))
    addresses = write_maps(g, scope, "return_param|tofrom|storage");
  if (one_in(g, 3))
    pointers = write_maps(g, scope, "return_param|tofrom|storage");
  if (!(addresses.count + pointers.count) || !one_in(g, 3))
    maps = write_maps(g, scope, ANY_DIRECTION);
  Scope inner = *scope;
  say(g, "omp.target_data");
  say_common_clauses(g, scope, false);
  say_operands(g, "map_entries", &maps);
  say_bindings(g, "use_device_addr", &addresses, &inner.pointers);
  say_bindings(g, "use_device_ptr", &pointers, &inner.pointers);
  say(g, " {\n");
  write_body(g, inner);
}

static void write_motion(Generator *g, Scope *scope, const char *op,
                         const char *words) {
  Scope own = *scope;
  own.maps.count = one_in(g, 8) ? own.maps.count : 0;
  Values maps = write_maps(g, &own, words);
  say(g, "omp.target_%s", op);
  say_common_clauses(g, scope, true);
  say_operands(g, "map_entries", &maps);
  say(g, "%s", one_in(g, 4) ? " nowait" : "");
}

void write_constructs(Generator *g, Scope *scope) {
  int count = 0, loop = one_in(g, 5) ? ++g->last_value : 0;
  if (loop)
    say(g, "llvm.br ^turn%d\n^turn%d:\n", loop, loop);
  do {
    switch (pick(g, 10)) {
    case 1:
    case 2:
      write_data(g, scope);
      break;
    case 3:
      write_motion(g, scope, "enter_data", "to|storage");
      break;
    case 4:
      write_motion(g, scope, "exit_data", "from|delete|storage");
      break;
    case 5:
      write_motion(g, scope, "update", one_of(g, "to|from"));
      break;
    case 6:
      say(g, "omp.%s {\n",
          scope->in_target || !g->has_tasks
              ? "parallel"
              : one_of(g, "parallel|task|single|taskgroup"));
      write_body(g, *scope);
      break;
    default:
      write_target(g, scope);
    }
    say(g, "\n");
    if (one_in(g, 3))
      write_accesses(g, &scope->pointers);
  } while (++count < 3 && one_in(g, 3));
  if (loop)
    say(g, "llvm.cond_br %%v%d, ^turn%d, ^after%d\n^after%d:\n",
        scope->condition.number, loop, loop, loop);
}
