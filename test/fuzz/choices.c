/* Choosing, and writing the pieces that all ops have. */
#include "test/fuzz/generator.h"

#include "translation/support/arena.h"

#include <stdarg.h>
#include <string.h>

static Arena chosen;

unsigned pick(Generator *g, unsigned count) {
  if (!g->left)
    return 0;
  --g->left;
  return *g->bytes++ % count;
}

bool one_in(Generator *g, unsigned count) {
  return pick(g, count) == count - 1;
}

const char *one_of(Generator *g, const char *alternatives) {
  unsigned count = 1;
  for (const char *at = alternatives; *at; ++at)
    count += *at == '|';
  for (unsigned skip = pick(g, count); skip; --skip)
    alternatives += strcspn(alternatives, "|") + 1;
  return ferry_copy_text(&chosen, alternatives, strcspn(alternatives, "|"));
}

void forget_choices(void) {
  ferry_free_arena(&chosen);
  chosen = (Arena){0};
}

void say(Generator *g, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(g->out, format, arguments);
  va_end(arguments);
}

Ssa define(Generator *g, const char *type) {
  say(g, "%%v%d = ", ++g->last_value);
  return (Ssa){g->last_value, type};
}

void remember(Values *values, Ssa value) {
  if (values->count < MOST_VALUES)
    values->items[values->count++] = value;
}

Ssa any(Generator *g, const Values *values) {
  return values->items[pick(g, (unsigned)values->count)];
}

static void say_types(Generator *g, const Values *values) {
  for (int i = 0; i < values->count; ++i)
    say(g, "%s %s", i ? "," : " :", values->items[i].type);
  say(g, ")");
}

void say_operands(Generator *g, const char *clause, const Values *values) {
  if (!values->count)
    return;
  say(g, " %s(", clause);
  for (int i = 0; i < values->count; ++i)
    say(g, "%s%%v%d", i ? ", " : "", values->items[i].number);
  say_types(g, values);
}

void say_bindings(Generator *g, const char *clause, const Values *values,
                  Values *arguments) {
  if (!values->count)
    return;
  say(g, " %s(", clause);
  for (int i = 0; i < values->count; ++i) {
    Ssa argument = {++g->last_value, values->items[i].type};
    say(g, "%s%%v%d -> %%v%d", i ? ", " : "", values->items[i].number,
        argument.number);
    remember(arguments, argument);
  }
  say_types(g, values);
}

void say_location(Generator *g) {
  if (!g->has_debug_info && one_in(g, 8))
    say(g, " loc(%s)",
        one_of(g, "unknown|\"a;b \\22\\C3\\A9.f90\":3:1|\"\":0:0|\"name\"|"
                  "\"name\"(\"x.c\":7:2)|fused[\"a.f90\":3:1, \"b.f90\":9:1]|"
                  "callsite(\"a.f90\":1:1 at unknown)|\".\":1:1|"
                  "\"x.c\":4294967295:1 to 9:9|\"a\\00b\":1:1"));
}
